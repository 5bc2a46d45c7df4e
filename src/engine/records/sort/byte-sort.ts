import type { Column } from '../../base/bytes';
import { boundToColumn } from './bound';
import { compareBytes, sharedLength } from './compare';
import { type RadixSorter, radixSorterFor } from './radix';
import { filterOf } from './up-to';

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

const byteSortOf = boundToColumn(createByteSort);

/**
 * Orders records by their keys' bytes. `flip` is -1 to reverse the order and else 0.
 * Equal keys keep their `startingOrder`.
 */
export function sortByBytes(keys: Column, flip: number, ordinals?: Float64Array): Int32Array {
  const order = startingOrder(keys.count, ordinals);
  if (isInOrder(keys, order, flip, 0)) return order;
  if (isInOrder(keys, order, ~flip, -1)) return order.reverse();
  byteSortOf(keys, radixSorterFor(keys.count))(keys.count, flip);
  return order;
}

/** Whether each key compares to the next as `most` or less: 0 allows equal keys, and -1 does not. */
function isInOrder({ start, end, bytes: { view } }: Column, order: Int32Array, flip: number, most: number): boolean {
  const count = order.length | 0;
  for (let i = 1; i < count; i++) {
    const a = order[(i - 1) | 0];
    const b = order[i];
    if ((compareBytes(view, start[a], end[a], view, start[b], end[b]) ^ flip) - flip > most) return false;
  }
  return true;
}

/** Sorts on four bytes of each key, then loads the next four only for the records that tie. */
function createByteSort(
  starts: Int32Array,
  ends: Int32Array,
  keys: DataView,
  sorter: RadixSorter,
): (count: number, flip: number) => void {
  const { words, ids, sort: sortWords } = sorter;
  const loadWords = createWordLoader(starts, ends, keys, sorter);
  /** Stretches that tie so far, as (from, to, depth). A stack of our own, since long keys would overflow the call stack. */
  const ties = new Int32Array(3 * (starts.length >> 1));

  function sort(count: number, flip: number): void {
    for (let top = sortTied(flip, 0, count, 0, 0); top > 0;) {
      top -= 3;
      top = sortTied(flip, ties[top], ties[top + 1], ties[top + 2], top);
    }
  }

  /** Sorts a stretch on its next word, pushes what still ties, and returns the stack's new top. */
  function sortTied(flip: number, from: number, to: number, tiedDepth: number, top: number): number {
    const depth = firstDifference(from, to, tiedDepth);
    if (depth < 0) return top;
    // A key that has ended reads as zeros, and so do NUL bytes. When nothing else is left, length decides.
    const byLength = loadWords(flip, from, to, depth) === 0;
    if (byLength) loadLengths(flip, from, to, depth + 4);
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
  function firstDifference(from: number, to: number, depth: number): number {
    const model = starts[ids[from]];
    const modelLength = ends[ids[from]] - model;
    let shared = modelLength;
    let allEqual = true;
    // From the far end, which in a merge comes from another run and so differs soonest.
    for (let i = to - 1; i > from && (allEqual || shared > depth); i--) {
      const key = starts[ids[i]];
      const length = ends[ids[i]] - key;
      shared = sharedLength(keys, model, key, depth, Math.min(shared, length));
      allEqual &&= shared === modelLength && length === modelLength;
    }
    return allEqual ? -1 : Math.max(shared, depth);
  }

  function loadLengths(flip: number, from: number, to: number, cap: number): void {
    for (let i = from; i < to; i++) words[i] = Math.min(ends[ids[i]] - starts[ids[i]], cap) ^ flip;
  }

  return sort;
}

/** The loader gives each key's word its four bytes at `depth`, and returns 0 if all were zeros. */
function createWordLoader(
  start: Int32Array,
  end: Int32Array,
  view: DataView,
  { words, ids }: RadixSorter,
): (flip: number, from: number, to: number, depth: number) => number {
  return (flip, from, to, depth) => {
    let anyBits = 0;
    to |= 0;
    depth |= 0;
    flip |= 0;
    for (let i = from | 0; i < to; i++) {
      const id = ids[i];
      const at = (start[id] + depth) | 0;
      const left = (end[id] - at) | 0;
      // Without a branch on the length, which short keys would make unpredictable.
      const pastEnd = (-1 >>> (left << 3)) & ((left - 4) >> 31);
      const word = view.getInt32((at + (left & (left >> 31))) | 0) & ~pastEnd & ((0 - left) >> 31);
      words[i] = word ^ flip;
      anyBits |= word;
    }
    return anyBits;
  };
}

/** The order of encoded keys. Two keys are equal only if their bytes are. */
export interface KeyOrder {
  /** The record numbers in order. Ties keep their order, or that of `ordinals`. Valid until the thread's next sort. */
  sort(keys: Column, ordinals?: Float64Array): Int32Array;
  /** The numbers of the keys that do not follow `limit`, and perhaps of a few that do. Valid as long as a sort's. */
  upTo(keys: Column, limit: Uint8Array): Int32Array;
  compare(a: DataView, aStart: number, aEnd: number, b: DataView, bStart: number, bEnd: number): number;
}

export const BYTE_ORDER: KeyOrder = {
  sort: (keys, ordinals) => sortByBytes(keys, 0, ordinals),
  upTo: (keys, limit) => filterOf(keys, radixSorterFor(keys.count))(keys.count, limit, 0),
  compare: compareBytes,
};

/** For records that are their own keys, and so cannot be inverted. */
export const REVERSE_BYTE_ORDER: KeyOrder = {
  sort: (keys, ordinals) => sortByBytes(keys, -1, ordinals),
  upTo: (keys, limit) => filterOf(keys, radixSorterFor(keys.count))(keys.count, limit, -1),
  compare: (a, aStart, aEnd, b, bStart, bEnd) => compareBytes(b, bStart, bEnd, a, aStart, aEnd),
};
