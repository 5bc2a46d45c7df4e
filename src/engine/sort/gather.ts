import { type Bytes, type Column, copyBytes } from '../bytes';

/** From here on, a native copy repays the cost of calling it. */
const LONG_ENTRY_BYTES = 512;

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
  const word = ending.word | 0;
  const endingLength = ending.length | 0;
  const count = order.length | 0;
  const base = out.length | 0;
  let at = base;
  for (let i = 0; i < count; i++) {
    const id = order[i];
    const from = start[id];
    const length = (end[id] - from) | 0;
    if (length <= 16) copySixteen(source, from, target, at);
    else if (length >= LONG_ENTRY_BYTES) copyBytes(column.bytes.buffer, from, from + length, out.buffer, at);
    else
      for (let done = 0; done < length; done += 32) copyThirtyTwo(source, (from + done) | 0, target, (at + done) | 0);
    at = (at + length) | 0;
    if (endingLength > 0) target.setInt32(at, word, true);
    at = (at + endingLength) | 0;
    if (offsets !== undefined) offsets[i + 1] = at - base;
  }
  out.length = at;
}

// Doubles are the widest plain load, and exact unless their bytes spell a NaN, which V8 may rewrite. Loads come before
// stores, since V8 checks a view again after each store.

function copySixteen(source: DataView, from: number, target: DataView, at: number): void {
  const a = source.getFloat64(from, true);
  const b = source.getFloat64((from + 8) | 0, true);
  if (a !== a || b !== b) return copyExactly(source, from, target, at, 16);
  target.setFloat64(at, a, true);
  target.setFloat64((at + 8) | 0, b, true);
}

function copyThirtyTwo(source: DataView, from: number, target: DataView, at: number): void {
  const a = source.getFloat64(from, true);
  const b = source.getFloat64((from + 8) | 0, true);
  const c = source.getFloat64((from + 16) | 0, true);
  const d = source.getFloat64((from + 24) | 0, true);
  if (a !== a || b !== b || c !== c || d !== d) return copyExactly(source, from, target, at, 32);
  target.setFloat64(at, a, true);
  target.setFloat64((at + 8) | 0, b, true);
  target.setFloat64((at + 16) | 0, c, true);
  target.setFloat64((at + 24) | 0, d, true);
}

function copyExactly(source: DataView, from: number, target: DataView, at: number, length: number): void {
  for (let i = 0; i < length; i += 4) target.setInt32(at + i, source.getInt32(from + i, true), true);
}
