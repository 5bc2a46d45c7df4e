import { type Bytes, type Column, copyBytes } from '../bytes';

/** From here on, a native copy repays the cost of calling it. */
const LONG_ENTRY_BYTES = 1024;

/** Up to four bytes that follow each record, as a little-endian word. */
export interface Ending {
  word: number;
  length: number;
}

export const NO_ENDING: Ending = { word: 0, length: 0 };

export function endingOf(text: string): Ending {
  return { word: Buffer.from(text.padEnd(4, '\0')).readInt32LE(), length: text.length };
}

/**
 * Appends a column's entries to `out` in the given order, each followed by `ending`. With `offsets`, it notes there
 * where each entry ends, counted from the first one's start. Entries must not overlap.
 */
export function gather(column: Column, order: Int32Array, ending: Ending, out: Bytes, offsets?: Int32Array): void {
  out.reserve(column.bytes.length + order.length * ending.length);
  const { start, end } = column;
  const source = column.bytes.view;
  const target = out.view;
  const { word, length: endingLength } = ending;
  const base = out.length;
  let at = base;
  for (let i = 0; i < order.length; i++) {
    const from = start[order[i]];
    const length = end[order[i]] - from;
    if (length >= LONG_ENTRY_BYTES) copyBytes(column.bytes.buffer, from, from + length, out.buffer, at);
    else copyShort(source, from, length, target, at);
    at += length;
    target.setInt32(at, word, true);
    at += endingLength;
    if (offsets !== undefined) offsets[i + 1] = at - base;
  }
  out.length = at;
}

/** Copies sixteen bytes, then 32 at a time, so up to 31 too many. */
function copyShort(source: DataView, from: number, length: number, target: DataView, at: number): void {
  copySixteen(source, from, target, at);
  for (let done = 16; done < length; done += 32) {
    copySixteen(source, (from + done) | 0, target, (at + done) | 0);
    copySixteen(source, (from + done + 16) | 0, target, (at + done + 16) | 0);
  }
}

function copySixteen(source: DataView, from: number, target: DataView, at: number): void {
  const low = source.getFloat64(from, true);
  const high = source.getFloat64((from + 8) | 0, true);
  // Doubles are the widest plain load, and exact unless their bytes spell a NaN, which V8 may rewrite.
  if (low === low && high === high) {
    target.setFloat64(at, low, true);
    target.setFloat64((at + 8) | 0, high, true);
  } else {
    copyExactly(source, from, target, at);
  }
}

function copyExactly(source: DataView, from: number, target: DataView, at: number): void {
  for (let i = 0; i < 16; i += 4) target.setInt32(at + i, source.getInt32(from + i, true), true);
}
