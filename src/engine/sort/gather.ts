import { type Bytes, type Column, copyExactly, LONG_ENTRY_BYTES } from '../bytes';
import { bytesBefore } from './compare';
import type { Ending } from './ending';
import { isWorthScattering, scatter } from './scatter';

/** Entries are copied this many at a time, and at one go if they already lie as they are wanted. */
const ROUND = 64;

/**
 * Appends a column's entries to `out` in the given order, each followed by `ending`. With `offsets`, it notes there
 * where each entry ends, counted from the first one's start. Entries must not overlap.
 */
export function gather(column: Column, order: Int32Array, ending: Ending, out: Bytes, offsets?: Int32Array): void {
  out.reserve(column.bytes.length + order.length * ending.length);
  if (isWorthScattering(column, order)) return scatter(column, order, ending, out, offsets);
  const base = out.length;
  for (let from = 0, to; from < order.length; from = to) {
    const roundEnd = Math.min(from + ROUND, order.length);
    to = endOfNeighbours(column, order, from, ending);
    if (to < roundEnd) {
      copyEach(column, order, from, (to = roundEnd), ending, out, offsets, base);
      continue;
    }
    const start = column.start[order[from]];
    if (offsets) noteEnds(column.end, order, from, to, out.length - base - start + ending.length, offsets);
    out.append(column.bytes.buffer, start, column.end[order[to - 1]] + ending.length);
  }
}

/** How far the entries from `from` on follow each other in the column's bytes, each with `ending` after it. */
function endOfNeighbours({ start, end, bytes }: Column, order: Int32Array, from: number, ending: Ending): number {
  const { view } = bytes;
  const word = ending.word | 0;
  const endingLength = ending.length | 0;
  const mask = bytesBefore(endingLength);
  const count = order.length | 0;
  let i = from | 0;
  for (let next = start[order[i]]; i < count; i++) {
    const id = order[i];
    if (start[id] !== next || (view.getInt32(end[id], true) & mask) !== word) break;
    next = (end[id] + endingLength) | 0;
  }
  return i;
}

function noteEnds(
  end: Int32Array,
  order: Int32Array,
  from: number,
  to: number,
  shift: number,
  offsets: Int32Array,
): void {
  to |= 0;
  shift |= 0;
  for (let i = from | 0; i < to; i++) offsets[i + 1] = (end[order[i]] + shift) | 0;
}

/**
 * Doubles are the widest plain load, and exact unless their bytes spell a NaN, which V8 may rewrite. Loads come before
 * stores, since V8 checks a view again after each store. Written out, because V8 would not always inline helpers here.
 */
function copyEach(
  { start, end, bytes }: Column,
  order: Int32Array,
  first: number,
  to: number,
  ending: Ending,
  out: Bytes,
  offsets: Int32Array | undefined,
  base: number,
): void {
  const source = bytes.view;
  const target = out.view;
  const word = ending.word | 0;
  const endingLength = ending.length | 0;
  let at = out.length | 0;
  to |= 0;
  base |= 0;
  for (let i = first | 0; i < to; i++) {
    const id = order[i];
    const from = start[id];
    const length = (end[id] - from) | 0;
    let done = 0;
    if (length <= 16) {
      const a = source.getFloat64(from, true);
      const b = source.getFloat64((from + 8) | 0, true);
      target.setFloat64(at, a, true);
      target.setFloat64((at + 8) | 0, b, true);
      if (a === a && b === b) done = 16;
    } else if (length < LONG_ENTRY_BYTES) {
      for (; done < length; done = (done + 32) | 0) {
        const read = (from + done) | 0;
        const write = (at + done) | 0;
        const a = source.getFloat64(read, true);
        const b = source.getFloat64((read + 8) | 0, true);
        const c = source.getFloat64((read + 16) | 0, true);
        const d = source.getFloat64((read + 24) | 0, true);
        if (a !== a || b !== b || c !== c || d !== d) break;
        target.setFloat64(write, a, true);
        target.setFloat64((write + 8) | 0, b, true);
        target.setFloat64((write + 16) | 0, c, true);
        target.setFloat64((write + 24) | 0, d, true);
      }
    }
    if (done < length) copyExactly(bytes, from, length, out, at);
    at = (at + length) | 0;
    if (endingLength > 0) target.setInt32(at, word, true);
    at = (at + endingLength) | 0;
    if (offsets !== undefined) offsets[i + 1] = at - base;
  }
  out.length = at;
}
