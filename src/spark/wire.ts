// The ASCII lines that pass between Spark and the tasks. No byte of a record travels as text, so none is changed.
//
//   to a map or sample task   BLOCK LINE                  a block's number, and one line of it in base64
//   from a map task           PART KEY ORDINAL RECORD     Spark sorts by what follows PART, as plain text
//   from a reduce task        TEXT                        a stretch of a part, less the line end that Spark adds
//   from any task             #NOTE or !FAILURE!          JSON in base64
import type { Failure } from '../engine';
import { type Bytes, LF } from '../engine/stages';

const STANDARD = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

export const BASE64 = Buffer.from(STANDARD);
/** Base64 whose text sorts as its bytes do. */
export const SORTABLE = Buffer.from([...STANDARD].sort().join(''));

const VALUES = new Int8Array(256).fill(-1);
BASE64.forEach((character, value) => (VALUES[character] = value));

export const PART_DIGITS = 4;
/** A block's number in four bytes, and a record's number in that block in five. */
export const ORDINAL_BYTES = 9;
export const ORDINAL_CHARACTERS = (ORDINAL_BYTES / 3) * 4;

/** Writes `source[start, end)` at `target[at]`, unpadded, and returns where it ends. */
export function encode(
  alphabet: Buffer,
  source: Uint8Array,
  start: number,
  end: number,
  target: Buffer,
  at: number,
): number {
  let i = start;
  for (; i + 3 <= end; i += 3) {
    const bits = (source[i] << 16) | (source[i + 1] << 8) | source[i + 2];
    target[at++] = alphabet[bits >> 18];
    target[at++] = alphabet[(bits >> 12) & 63];
    target[at++] = alphabet[(bits >> 6) & 63];
    target[at++] = alphabet[bits & 63];
  }
  if (i === end) return at;
  const bits = (source[i] << 16) | (i + 1 < end ? source[i + 1] << 8 : 0);
  target[at++] = alphabet[bits >> 18];
  target[at++] = alphabet[(bits >> 12) & 63];
  if (i + 1 < end) target[at++] = alphabet[(bits >> 6) & 63];
  return at;
}

/** Appends the base64 that starts at `line[at]` to `out`, which must have room. Returns where the base64 ends. */
export function decode(line: Buffer, at: number, out: Bytes): number {
  const { buffer } = out;
  let { length } = out;
  for (let bits = 0, held = 0, value; (value = VALUES[line[at]]) >= 0; at++) {
    bits = (bits << 6) | value;
    held += 6;
    if (held >= 8) buffer[length++] = bits >> (held -= 8);
  }
  out.length = length;
  return at;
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
