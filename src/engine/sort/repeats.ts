import type { Column } from '../bytes';
import type { Batch } from './batch';
import { bytesBefore } from './compare';

/** Keeps the first of equal keys in a sorted `order`, and if keys are `flagged`, all whose last byte marks them unreadable. */
export function dropRepeats({ bytes, start, end }: Column, order: Int32Array, flagged: boolean): Int32Array {
  const { view, buffer } = bytes;
  const count = order.length | 0;
  let kept = 0;
  for (let i = 0, keptFrom = 0, keptTo = 0; i < count; i++) {
    const id = order[i];
    const from = start[id];
    const to = end[id];
    if (i > 0 && areEqual(view, keptFrom, keptTo, from, to) && !isSpared(buffer, to, flagged)) continue;
    order[kept++] = id;
    keptFrom = from;
    keptTo = to;
  }
  return order.subarray(0, kept);
}

const SLOT_BITS = 16;
/** For each hash, one more than the last record kept with it. */
const LAST_KEPT = new Int32Array(1 << SLOT_BITS);

/**
 * Drops most of the records whose key repeats an earlier one's, so that they need not be sorted. Keys that share a hash
 * let some through, for `dropRepeats` to find in the merge.
 */
export function thinRepeats({ records, keys }: Batch, flagged: boolean): void {
  const { start, end } = keys;
  const { view, buffer } = keys.bytes;
  const lastKept = LAST_KEPT.fill(0);
  const count = keys.count | 0;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const from = start[i];
    const to = end[i];
    const slot = hash(view, from, to) >>> (32 - SLOT_BITS);
    const earlier = lastKept[slot] - 1;
    if (earlier >= 0 && areEqual(view, start[earlier], end[earlier], from, to) && !isSpared(buffer, to, flagged))
      continue;
    start[kept] = from;
    end[kept] = to;
    records.start[kept] = records.start[i];
    records.end[kept] = records.end[i];
    lastKept[slot] = ++kept;
  }
  records.count = keys.count = kept;
}

function isSpared(buffer: Uint8Array, keyEnd: number, flagged: boolean): boolean {
  return flagged && buffer[keyEnd - 1] === 1;
}

// These two take eight bytes a step, so that short keys of any length take the same branches.

function hash(view: DataView, at: number, end: number): number {
  let mixed = 0;
  for (; at < end; at = (at + 8) | 0) {
    const low = view.getInt32(at, true) & bytesBefore(end - at);
    const high = view.getInt32((at + 4) | 0, true) & bytesBefore(end - at - 4);
    mixed = (Math.imul(mixed ^ (mixed >>> 15) ^ low, 0x9e3779b1) + Math.imul(high, 0x85ebca6b)) | 0;
  }
  return mixed;
}

function areEqual(view: DataView, a: number, aEnd: number, b: number, bEnd: number): boolean {
  let difference = (aEnd - a) ^ (bEnd - b);
  for (; a < aEnd && difference === 0; a = (a + 8) | 0, b = (b + 8) | 0) {
    const low = view.getInt32(a, true) ^ view.getInt32(b, true);
    const high = view.getInt32((a + 4) | 0, true) ^ view.getInt32((b + 4) | 0, true);
    difference = (low & bytesBefore(aEnd - a)) | (high & bytesBefore(aEnd - a - 4));
  }
  return difference === 0;
}
