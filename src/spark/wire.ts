// The ASCII lines that pass between Spark and the tasks. No byte of a record travels as text, so none is changed.
//
//   to a map or sample task   FIRST END                   the blocks to read, where tasks can open the files, or else
//                             BLOCK LINE                  a block's number, and one line of it in base64
//   from a map task           PART BLOCK ROW HEAD BYTES   see `Row`. Spark sorts the rows as plain text
//   from a reduce task        TEXT                        a stretch of a part that Spark is to write, less its line end
//   from any task             #NOTE or !FAILURE!          JSON in base64
import type { Failure } from '../engine';
import { LF, type PageShape, SPACE } from '../engine/stages';

/** What Spark shuffles: a sorted page, a title row, or a note. */
export interface Row {
  part: number;
  /** Of a page. */
  shape?: PageShape;
  bytes: Uint8Array;
}

const PART_DIGITS = 4;
const PLACE_DIGITS = 9;

/** `number` counts the rows of the block, so that a reducer gets its rows in input order. */
export function rowLine({ part, shape, bytes }: Row, block: number, number: number): string {
  const place = [block, number].map((value) => String(value).padStart(PLACE_DIGITS, '0'));
  return `${String(part).padStart(PART_DIGITS, '0')} ${place.join(' ')} ${JSON.stringify({ shape })} ${toBase64(bytes)}\n`;
}

export async function* readRows(input: AsyncIterable<Buffer>): AsyncGenerator<Row> {
  for await (const lines of wholeLines(input)) {
    for (let at = 0, end; at < lines.length; at = end + 1) {
      const headAt = at + PART_DIGITS + 2 * PLACE_DIGITS + 3;
      const headEnd = lines.indexOf(SPACE, headAt);
      end = lines.indexOf(LF, headEnd);
      yield {
        part: Number(lines.toString('latin1', at, at + PART_DIGITS)),
        ...(JSON.parse(lines.toString('latin1', headAt, headEnd)) as Pick<Row, 'shape'>),
        bytes: fromBase64(lines.toString('latin1', headEnd + 1, end)),
      };
    }
  }
}

export function toBase64({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString('base64');
}

export function fromBase64(text: string): Buffer {
  return Buffer.from(text, 'base64');
}

/** Regroups a stream into buffers that each end with a line feed. */
export async function* wholeLines(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  for await (const chunk of input) {
    const end = chunk.lastIndexOf(LF) + 1;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
    }
    held.push(chunk.subarray(end));
  }
}

export function noteLine(note: unknown): string {
  return `#${Buffer.from(JSON.stringify(note)).toString('base64')}\n`;
}

export function readNote<Note>(line: string): Note {
  return JSON.parse(Buffer.from(line.slice(1), 'base64').toString()) as Note;
}

/** With a `block`, the failure's place counts lines from that block's first. */
export interface TaskFailure {
  failure: Failure;
  block?: number;
}

export function failureLine(failure: TaskFailure): string {
  return `!total-sort${noteLine(failure).trim()}!\n`;
}

/** Finds a task's failure in the text of Spark's exception. */
export function findFailure(text: string): TaskFailure | undefined {
  const note = /!total-sort(#[\w+/=]+)!/.exec(text)?.[1];
  return note === undefined ? undefined : readNote(note);
}
