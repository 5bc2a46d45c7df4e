import type { Column } from '../../base/bytes';
import type { Batch } from './batch';
import { startingOrder } from './byte-sort';
import { areEqual, bytesBefore, hashOf, mix } from './compare';

const MAX_SLOT_BITS = 16;
/** Three words hold a key's first bytes and its length, and the fourth its record's number, plus one. */
const SLOT_WORDS = 4;
const HELD_BYTES = 11;
/** After a batch that kept more than this share, looking did not pay, and the next few pass as they are. */
const POOR_SHARE = 0.7;
const RESTING_BATCHES = 7;

/** Whether the second of two records with equal keys can be folded into the first. */
export type Folds = (earlier: number, later: number) => boolean;

/**
 * Takes most repeats out of a batch that is not sorted yet, to make its sort shorter. It remembers one key for each hash,
 * and what slips past that is left to the reducer.
 */
export class Combiner {
  private readonly slots = new Int32Array(SLOT_WORDS << MAX_SLOT_BITS);
  private resting = 0;

  constructor(private readonly keepsLast: boolean) {}

  /** `prepare` is called only if the batch is searched. It gives nothing if equal keys are enough. */
  combine(batch: Batch, prepare: () => Folds | undefined): void {
    if (this.resting-- > 0) return;
    const { count } = batch.records;
    const bits = Math.min(MAX_SLOT_BITS, 33 - Math.clz32(count));
    this.slots.fill(0, 0, SLOT_WORDS << bits);
    const order = startingOrder(count);
    if (this.keepsLast) order.reverse();
    const kept = order.subarray(0, this.keepFirsts(batch.keys, batch.counts, order, 32 - bits, prepare()));
    batch.keepOnly(this.keepsLast ? kept.reverse() : kept);
    this.resting = kept.length > POOR_SHARE * count ? RESTING_BATCHES : 0;
  }

  private keepFirsts(keys: Column, counts: Batch['counts'], order: Int32Array, shift: number, folds?: Folds): number {
    const { slots } = this;
    const { start, end } = keys;
    const { view } = keys.bytes;
    let kept = 0;
    for (let i = 0; i < order.length; i++) {
      const id = order[i];
      const from = start[id];
      const to = end[id];
      const held = Math.min(to - from, HELD_BYTES + 1);
      const a = view.getInt32(from, true) & bytesBefore(held);
      const b = view.getInt32(from + 4, true) & bytesBefore(held - 4);
      const c = (view.getInt32(from + 8, true) & bytesBefore(held - 8) & 0xffffff) | (held << 24);
      const slot = (hashOf(view, from + HELD_BYTES, to, mix(mix(mix(0, a), b), c)) >>> shift) * SLOT_WORDS;
      const earlier = slots[slot + 3] - 1;
      if (
        ((slots[slot] ^ a) | (slots[slot + 1] ^ b) | (slots[slot + 2] ^ c) | (earlier >> 31)) === 0 &&
        (held <= HELD_BYTES || areEqual(view, start[earlier], end[earlier], from, to)) &&
        (!folds || folds(earlier, id))
      ) {
        if (counts) counts[earlier] += counts[id];
        continue;
      }
      slots[slot] = a;
      slots[slot + 1] = b;
      slots[slot + 2] = c;
      slots[slot + 3] = id + 1;
      order[kept++] = id;
    }
    return kept;
  }
}
