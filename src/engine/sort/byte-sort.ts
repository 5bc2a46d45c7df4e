import type { Column } from '../bytes';
import { type RadixSorter, radixSorterFor } from './radix';

/** Record numbers from 0, or in the order of their `ordinals`. The array is reused by the thread's next sort. */
export function startingOrder(count: number, ordinals?: Float64Array): Int32Array {
  const sorter = radixSorterFor(count);
  const { words, ids } = sorter;
  numberInOrder(ids, count);
  if (ordinals) {
    for (const unit of [1, 2 ** 32]) {
      for (let i = 0; i < count; i++) words[i] = ordinals[ids[i]] / unit;
      sorter.sort(0, count);
    }
  }
  return ids.subarray(0, count);
}

function numberInOrder(ids: Int32Array, count: number): void {
  count |= 0;
  for (let i = 0; i < count; i++) ids[i] = i;
}

let current: { sorter: RadixSorter; sort: (keys: Column, flip: number) => void } | undefined;

/**
 * Orders records by their keys' bytes. `flip` is -1 to reverse the order and else 0.
 * Equal keys keep their `startingOrder`.
 */
export function sortByBytes(keys: Column, flip: number, ordinals?: Float64Array): Int32Array {
  const order = startingOrder(keys.count, ordinals);
  const sorter = radixSorterFor(keys.count);
  if (current?.sorter !== sorter) current = { sorter, sort: createByteSort(sorter) };
  if (keys.count > 1) current.sort(keys, flip);
  return order;
}

/** Sorts on four bytes of each key, then loads the next four only for the records that tie. */
function createByteSort(sorter: RadixSorter): (keys: Column, flip: number) => void {
  const { words, ids, sort: sortWords } = sorter;
  /** Stretches that tie so far, as (from, to, depth). A stack of our own, since long keys would overflow the call stack. */
  const ties = new Int32Array(3 * (sorter.capacity >> 1));

  function sort(keys: Column, flip: number): void {
    for (let top = sortTied(keys, flip, 0, keys.count, 0, 0); top > 0;) {
      top -= 3;
      top = sortTied(keys, flip, ties[top], ties[top + 1], ties[top + 2], top);
    }
  }

  /** Sorts a stretch on its next word, pushes what still ties, and returns the stack's new top. */
  function sortTied(keys: Column, flip: number, from: number, to: number, tiedDepth: number, top: number): number {
    const depth = firstDifference(keys, from, to, tiedDepth);
    if (depth < 0) return top;
    // A key that has ended reads as zeros, and so do NUL bytes. When nothing else is left, length decides.
    const byLength = loadWords(keys, flip, from, to, depth) === 0;
    if (byLength) loadLengths(keys, flip, from, to, depth + 4);
    sortWords(from, to);
    if (!byLength) return pushTies(from, to, depth + 4, top);
    // Only the keys that go on past this word can still differ, and they lie at one end.
    const unfinished = (depth + 4) ^ flip;
    while (from < to && words[from] !== unfinished) from++;
    while (from < to && words[to - 1] !== unfinished) to--;
    return pushTies(from, to, depth + 4, top);
  }

  function pushTies(from: number, to: number, depth: number, top: number): number {
    const loaded = words;
    to |= 0;
    top |= 0;
    for (let i = (from + 1) | 0; i < to; i++) {
      const word = loaded[i];
      if (word !== loaded[i - 1]) continue;
      ties[top] = i - 1;
      while (i < to && loaded[i] === word) i++;
      ties[top + 1] = i;
      ties[top + 2] = depth;
      top += 3;
    }
    return top;
  }

  /** The depth at which some two of these keys differ or one ends, at least `depth`. -1 if all are equal. */
  function firstDifference({ start, end, bytes }: Column, from: number, to: number, depth: number): number {
    const { view } = bytes;
    const order = ids;
    from |= 0;
    depth |= 0;
    const model = start[order[from]];
    const modelLength = (end[order[from]] - model) | 0;
    let shared = modelLength;
    let lengthsDiffer = 0;
    // From the far end, which in a merge comes from another run and so differs soonest.
    for (let i = (to - 1) | 0; i > from; i--) {
      const key = start[order[i]];
      const length = (end[order[i]] - key) | 0;
      lengthsDiffer |= length ^ modelLength;
      shared = Math.min(shared, length);
      for (let at = depth; at < shared; at += 4) {
        const difference = view.getInt32((key + at) | 0) ^ view.getInt32((model + at) | 0);
        if (difference !== 0) shared = Math.min(shared, at + (Math.clz32(difference) >> 3));
      }
      if (shared <= depth && (lengthsDiffer !== 0 || shared < modelLength)) return depth;
    }
    return lengthsDiffer === 0 && shared === modelLength ? -1 : shared;
  }

  /** Loads each key's four bytes at `depth`. Returns 0 if all were zeros. */
  function loadWords({ start, end, bytes }: Column, flip: number, from: number, to: number, depth: number): number {
    const { view } = bytes;
    const order = ids;
    const loaded = words;
    let anyBits = 0;
    to |= 0;
    depth |= 0;
    flip |= 0;
    for (let i = from | 0; i < to; i++) {
      const id = order[i];
      const at = (start[id] + depth) | 0;
      const left = (end[id] - at) | 0;
      // Without a branch on the length, which short keys would make unpredictable.
      const pastEnd = (-1 >>> (left << 3)) & ((left - 4) >> 31);
      const word = view.getInt32((at + (left & (left >> 31))) | 0) & ~pastEnd & ((0 - left) >> 31);
      loaded[i] = word ^ flip;
      anyBits |= word;
    }
    return anyBits;
  }

  function loadLengths({ start, end }: Column, flip: number, from: number, to: number, cap: number): void {
    for (let i = from; i < to; i++) words[i] = Math.min(end[ids[i]] - start[ids[i]], cap) ^ flip;
  }

  return sort;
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
  const shared = Math.min(aEnd - aStart, bEnd - bStart) | 0;
  let at = 0;
  for (; at + 4 <= shared; at += 4) {
    const one = a.getInt32((aStart + at) | 0);
    const other = b.getInt32((bStart + at) | 0);
    if (one !== other) return one >>> 0 < other >>> 0 ? -1 : 1;
  }
  for (; at < shared; at++) {
    const difference = a.getUint8(aStart + at) - b.getUint8(bStart + at);
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}
