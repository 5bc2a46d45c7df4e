import type { Bytes, Column } from '../../base/bytes';
import { boundToColumn, copyExactly, type Ending, LONG_ENTRY_BYTES } from './bound';
import { bytesBefore } from './compare';
import { isWorthScattering, scatter } from './scatter';

/** Entries are copied this many at a time, and at one go if they already lie as they are wanted. */
const ROUND = 64;

const copierOf = boundToColumn(createCopier);

/**
 * Appends a column's entries to `out` in the given order, each followed by `ending`. With `offsets`, it notes there
 * where each entry ends, counted from the first one's start. Entries must not overlap.
 */
export function gather(column: Column, order: Int32Array, ending: Ending, out: Bytes, offsets?: Int32Array): void {
  out.reserve(column.bytes.length + order.length * ending.length);
  if (ending.length > 4) return gatherPlainly(column, order, ending, out, offsets);
  if (isWorthScattering(column, order)) return scatter(column, order, ending, out, offsets);
  const copyEach = copierOf(column, out.view);
  const base = out.length;
  for (let from = 0, to; from < order.length; from = to) {
    const roundEnd = Math.min(from + ROUND, order.length);
    to = endOfNeighbours(column, order, from, ending);
    if (to >= roundEnd) {
      const start = column.start[order[from]];
      if (offsets) noteEnds(column.end, order, from, to, out.length - base - start + ending.length, offsets);
      out.append(column.bytes.buffer, start, column.end[order[to - 1]] + ending.length);
      continue;
    }
    for (to = from; (to = copyEach(order, to, roundEnd, ending, out, offsets, base)) < roundEnd; to++) {
      appendExactly(column, order[to], ending, out);
      if (offsets) offsets[to + 1] = out.length - base;
    }
  }
}

/** For an ending that is longer than a word, as the comma and the indentation between a JSON array's elements are. */
function gatherPlainly(column: Column, order: Int32Array, ending: Ending, out: Bytes, offsets?: Int32Array): void {
  const { start, end, bytes } = column;
  const { view, buffer, length: base } = out;
  let at = base;
  for (let i = 0; i < order.length; i++) {
    const from = start[order[i]];
    const length = end[order[i]] - from;
    for (let done = 0; done < length; done += 4) view.setInt32(at + done, bytes.view.getInt32(from + done, true), true);
    at += length;
    for (let byte = 0; byte < ending.length; byte++) buffer[at++] = ending.bytes[byte];
    if (offsets) offsets[i + 1] = at - base;
  }
  out.length = at;
}

function appendExactly({ start, end, bytes }: Column, id: number, ending: Ending, out: Bytes): void {
  copyExactly(bytes, start[id], end[id] - start[id], out, out.length);
  out.length += end[id] - start[id];
  out.view.setInt32(out.length, ending.word, true);
  out.length += ending.length;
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

type Copier = (
  order: Int32Array,
  first: number,
  to: number,
  ending: Ending,
  out: Bytes,
  offsets: Int32Array | undefined,
  base: number,
) => number;

/**
 * Doubles are the widest plain load, and exact unless their bytes spell a NaN, which V8 may rewrite. So the copier stops at
 * an entry that does, or is long, and returns its place in the order.
 */
function createCopier(starts: Int32Array, ends: Int32Array, entries: DataView, view: DataView): Copier {
  return function copyEach(order, first, to, ending, out, offsets, base) {
    const start = starts;
    const end = ends;
    const source = entries;
    const target = view;
    const word = ending.word | 0;
    const endingLength = ending.length | 0;
    let at = out.length | 0;
    let i = first | 0;
    entries: for (to |= 0, base |= 0; i < to; i = (i + 1) | 0) {
      const id = order[i];
      const from = start[id];
      const length = (end[id] - from) | 0;
      if (length >= LONG_ENTRY_BYTES) break;
      let done = 0;
      do {
        const a = source.getFloat64((from + done) | 0, true);
        const b = source.getFloat64((from + done + 8) | 0, true);
        if (a !== a || b !== b) break entries;
        target.setFloat64((at + done) | 0, a, true);
        target.setFloat64((at + done + 8) | 0, b, true);
        done = (done + 16) | 0;
      } while (done < length);
      target.setInt32((at + length) | 0, word, true);
      at = (at + length + endingLength) | 0;
      if (offsets !== undefined) offsets[(i + 1) | 0] = at - base;
    }
    out.length = at;
    return i;
  };
}
