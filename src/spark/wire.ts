// The ASCII lines that pass between Spark and the tasks. No byte of a record travels as text, so none is changed.
//
//   to a map or sample task   FIRST END                   the blocks to read, where tasks can open the files, or else
//                             BLOCK LINE                  a block's number, and one line of it in base64
//   from a map task           PART BLOCK ROW HEAD BYTES   see `Row`. Spark sorts the rows as plain text
//   from a reduce task        TEXT                        a stretch of a part that Spark is to write, less its line end
//   from any task             #NOTE or !FAILURE!          JSON in base64
import type { Failure } from '../engine';
import { Bytes, LF, type PageShape } from '../engine/stages';

/** What Spark shuffles: a sorted page, a title row, or a note. */
export interface Row {
  part: number;
  /** Of a page. */
  shape?: PageShape;
  bytes: Uint8Array;
}

const PART_DIGITS = 4;
const PLACE_DIGITS = 9;
const HEAD_AT = PART_DIGITS + 2 * PLACE_DIGITS + 3;
/** A row is written and read in pieces, because each string as long as a page would be fresh memory from the system. */
const PIECE_BYTES = 3 * 2 ** 14;

/** Returns what writes a block's rows. It numbers them, so that a reducer gets its rows in input order. */
export function rowWriter(block: number, write: (text: string) => void): (row: Row) => void {
  let rows = 0;
  return ({ part, shape, bytes }) => {
    const place = [block, rows++].map((value) => String(value).padStart(PLACE_DIGITS, '0'));
    write(`${String(part).padStart(PART_DIGITS, '0')} ${place.join(' ')} ${JSON.stringify({ shape })} `);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) write(toBase64(bytes.subarray(at, at + PIECE_BYTES)));
    write('\n');
  };
}

/** A row's bytes are valid until the next is asked for. */
export async function* readRows(input: AsyncIterable<Buffer>): AsyncGenerator<Row> {
  const body = new Bytes();
  let head: Omit<Row, 'bytes'> | undefined;
  let text = '';
  for await (const chunk of input) {
    for (text += chunk.toString('latin1'); ; head = undefined) {
      if (!head) {
        const headEnd = text.indexOf(' ', HEAD_AT);
        if (headEnd < 0) break;
        const { shape } = JSON.parse(text.slice(HEAD_AT, headEnd)) as Pick<Row, 'shape'>;
        head = { part: Number(text.slice(0, PART_DIGITS)), shape };
        text = text.slice(headEnd + 1);
        body.length = 0;
      }
      const lineEnd = text.indexOf('\n');
      const end = lineEnd < 0 ? text.length - (text.length % 4) : lineEnd;
      appendBase64(text.slice(0, end), body);
      text = text.slice(lineEnd < 0 ? end : end + 1);
      if (lineEnd < 0) break;
      yield { ...head, bytes: body.content() };
    }
  }
}

/** Adds what some base64 stands for. */
export function appendBase64(text: string, to: Bytes): void {
  to.reserve(text.length);
  to.length += Buffer.from(to.buffer.buffer, to.length).write(text, 'base64');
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
