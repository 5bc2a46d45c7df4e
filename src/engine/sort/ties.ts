import type { Column } from '../bytes';
import type { Batch } from './batch';
import { areEqual } from './compare';
import { hashOf } from './hash';
import { isSpared } from './repeats';

// A tie is a stretch of a sorted order whose keys are equal. Identical records can only be found within one.

/** What a record costs in indexes while it is sorted. */
const INDEX_BYTES = 40;

/** What the largest tie would take to sort. */
export function largestTieBytes({ records, keys }: Batch, order: Int32Array): number {
  let largest = 0;
  for (let from = 0, to; from < order.length; from = to) {
    to = endOfTie(keys, order, from);
    let bytes = 0;
    for (let i = from; i < to; i++) bytes += records.end[order[i]] - records.start[order[i]] + INDEX_BYTES;
    if (bytes > largest) largest = bytes;
  }
  return largest;
}

/** Keeps the first of identical records in a sorted `order`, and all whose flagged key marks them unreadable. */
export function dropIdentical({ records, keys }: Batch, order: Int32Array): Int32Array {
  let kept = 0;
  for (let from = 0, to; from < order.length; from = to) {
    to = endOfTie(keys, order, from);
    if (to - from > 1 && !isSpared(keys.bytes.view, keys.end[order[from]])) {
      kept = keepDistinct(records, order, from, to, kept);
    } else {
      for (let i = from; i < to; i++) order[kept++] = order[i];
    }
  }
  return order.subarray(0, kept);
}

function endOfTie({ start, end, bytes: { view } }: Column, order: Int32Array, from: number): number {
  const model = order[from];
  let to = from + 1;
  while (to < order.length && areEqual(view, start[model], end[model], start[order[to]], end[order[to]])) to++;
  return to;
}

const EMPTY = -1;
/** So that no input can be made to collide. The result does not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;
let slots = new Int32Array(0);

/** Moves a tie's distinct records to `kept` and on, and returns where they end. */
function keepDistinct(records: Column, order: Int32Array, from: number, to: number, kept: number): number {
  const { start, end } = records;
  const { view } = records.bytes;
  const shift = Math.clz32(to - from) - 1;
  const mask = -1 >>> shift;
  if (slots.length <= mask) slots = new Int32Array(mask + 1);
  for (let slot = 0; slot <= mask; slot++) slots[slot] = EMPTY;
  for (let i = from; i < to; i++) {
    const id = order[i];
    let slot = hashOf(view, start[id], end[id], SEED ^ (end[id] - start[id])) >>> shift;
    for (let other; (other = slots[slot]) !== EMPTY; slot = (slot + 1) & mask)
      if (areEqual(view, start[other], end[other], start[id], end[id])) break;
    if (slots[slot] === EMPTY) slots[slot] = order[kept++] = id;
  }
  return kept;
}
