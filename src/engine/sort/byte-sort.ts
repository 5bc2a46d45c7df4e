import type { Column } from '../bytes';
import { WordSorter } from './radix';

const sorter = new WordSorter();

/** Stretches of `sorter.ids` that tie so far, as (from, to, depth). A stack, so that long keys cannot overflow ours. */
const ties: number[] = [];

/** Record numbers from 0, or in the order of their `ordinals`. The array is reused by the thread's next sort. */
export function startingOrder(count: number, ordinals?: Float64Array): Int32Array {
  sorter.reset(count);
  const { words, ids } = sorter;
  if (ordinals) {
    for (const unit of [1, 2 ** 32]) {
      for (let i = 0; i < count; i++) words[i] = ordinals[ids[i]] / unit;
      sorter.sort(0, count);
    }
  }
  return ids.subarray(0, count);
}

/**
 * Orders records by their keys' bytes, four at a time: it sorts on one word, then loads the next only for ties.
 * `flip` is -1 to reverse the order and else 0. Equal keys keep their `startingOrder`.
 */
export function sortByBytes(keys: Column, flip: number, ordinals?: Float64Array): Int32Array {
  const order = startingOrder(keys.count, ordinals);
  if (keys.count > 1) ties.push(0, keys.count, 0);
  while (ties.length > 0) {
    const depth = ties.pop()!;
    const to = ties.pop()!;
    sortTied(keys, flip, ties.pop()!, to, depth);
  }
  return order;
}

function sortTied(keys: Column, flip: number, from: number, to: number, tiedDepth: number): void {
  const depth = firstDifference(keys, from, to, tiedDepth);
  if (depth < 0) return;
  // A key that has ended reads as zeros, and so do NUL bytes. When nothing else is left, length decides.
  const byLength = loadWords(keys, flip, from, to, depth) === 0;
  if (byLength) loadLengths(keys, flip, from, to, depth + 4);
  sorter.sort(from, to);

  const { words } = sorter;
  const unfinished = (depth + 4) ^ flip;
  for (let first = from, next = from + 1; next <= to; next++) {
    if (next < to && words[next] === words[first]) continue;
    if (next - first > 1 && (!byLength || words[first] === unfinished)) ties.push(first, next, depth + 4);
    first = next;
  }
}

/** The depth at which some two of these keys differ or one ends, at least `depth`. -1 if all are equal. */
function firstDifference(keys: Column, from: number, to: number, depth: number): number {
  const { start, end } = keys;
  const { view } = keys.bytes;
  const { ids } = sorter;
  const model = start[ids[from]];
  const modelLength = end[ids[from]] - model;
  let shared = modelLength;
  let lengthsDiffer = 0;
  for (let i = from + 1; i < to; i++) {
    const key = start[ids[i]];
    const length = end[ids[i]] - key;
    lengthsDiffer |= length ^ modelLength;
    if (length < shared) shared = length;
    for (let at = depth; at < shared; at += 4) {
      const difference = view.getInt32(key + at) ^ view.getInt32(model + at);
      if (difference !== 0) shared = Math.min(shared, at + (Math.clz32(difference) >> 3));
    }
    if (shared <= depth && (lengthsDiffer !== 0 || shared < modelLength)) return depth;
  }
  return lengthsDiffer === 0 && shared === modelLength ? -1 : shared;
}

/** Loads each key's four bytes at `depth`. Returns 0 if all were zeros. */
function loadWords(keys: Column, flip: number, from: number, to: number, depth: number): number {
  const { start, end } = keys;
  const { view } = keys.bytes;
  const { words, ids } = sorter;
  let anyBits = 0;
  for (let i = from; i < to; i++) {
    const at = start[ids[i]] + depth;
    const left = end[ids[i]] - at;
    const word = left >= 4 ? view.getInt32(at) : left > 0 ? view.getInt32(at) & ~(-1 >>> (left << 3)) : 0;
    words[i] = word ^ flip;
    anyBits |= word;
  }
  return anyBits;
}

function loadLengths(keys: Column, flip: number, from: number, to: number, cap: number): void {
  const { words, ids } = sorter;
  for (let i = from; i < to; i++) words[i] = Math.min(keys.end[ids[i]] - keys.start[ids[i]], cap) ^ flip;
}

/** Negative, zero or positive, as `a[aStart, aEnd)` sorts before, with or after `b[bStart, bEnd)`. */
export function compareBytes(
  a: DataView,
  aStart: number,
  aEnd: number,
  b: DataView,
  bStart: number,
  bEnd: number,
): number {
  const shared = Math.min(aEnd - aStart, bEnd - bStart);
  let at = 0;
  while (at + 4 <= shared && a.getInt32(aStart + at, true) === b.getInt32(bStart + at, true)) at += 4;
  for (; at < shared; at++) {
    const difference = a.getUint8(aStart + at) - b.getUint8(bStart + at);
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}
