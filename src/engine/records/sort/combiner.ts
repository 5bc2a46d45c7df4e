import type { Column } from '../../base/bytes';
import type { Reduction } from '../../base/reduction';
import type { Batch } from './batch';
import { areEqual, bytesBefore, hashOf, mix } from './compare';

const MAX_SLOT_BITS = 16;
/** Three words hold a key's first bytes and its length, and the fourth its number among those kept, plus one. */
const SLOT_WORDS = 4;
const HELD_BYTES = 11;
/** A key lies within so many slots of its hash. Where all are taken, it gets the last. */
const PROBES = 4;
/** After a batch that kept more than this share, looking did not pay, and the next few pass as they are. */
const POOR_SHARE = 0.7;
const RESTING_BATCHES = 7;

/** Whether the second of two records with equal keys can be folded into the first. */
export type Folds = (earlier: number, later: number) => boolean;

/** Takes most repeats out of a batch that is not sorted yet, to make its sort shorter. The rest are left to the reducer. */
export class Combiner {
  private readonly slots = new Int32Array(SLOT_WORDS * ((1 << MAX_SLOT_BITS) + PROBES));
  /** The records that are kept, and how many each stands for. */
  private kept = new Int32Array(0);
  private tally = new Int32Array(0);
  private resting = 0;

  constructor(private readonly repeats: NonNullable<Reduction['repeats']>) {}

  /** Takes records as they were read. `prepare` is called only for a search, and gives nothing if equal keys are enough. */
  combine(batch: Batch, prepare: () => Folds | undefined): void {
    const { count } = batch.records;
    const counts = this.repeats === 'count';
    if (this.resting-- > 0) return counts ? batch.countOnce() : undefined;
    if (count > this.kept.length) [this.kept, this.tally] = [new Int32Array(2 * count), new Int32Array(2 * count)];
    const bits = Math.min(MAX_SLOT_BITS, 33 - Math.clz32(count));
    this.slots.fill(0, 0, SLOT_WORDS * ((1 << bits) + PROBES));
    const step = this.repeats === 'last' ? -1 : 1;
    const kept = this.kept.subarray(0, this.keepFirsts(batch.keys, step, 32 - bits, prepare()));
    batch.keepOnly(step < 0 ? kept.reverse() : kept);
    if (counts) batch.reserveCounts(kept.length).set(this.tally.subarray(0, kept.length));
    this.resting = kept.length > POOR_SHARE * count ? RESTING_BATCHES : 0;
  }

  private keepFirsts({ start, end, count, bytes }: Column, step: number, shift: number, folds?: Folds): number {
    const { slots, kept, tally } = this;
    const { view } = bytes;
    let length = 0;
    records: for (let left = count | 0, id = step < 0 ? count - 1 : 0; left > 0; left--, id = (id + step) | 0) {
      const from = start[id];
      const to = end[id];
      const held = Math.min(to - from, HELD_BYTES + 1);
      const a = view.getInt32(from, true) & bytesBefore(held);
      const b = view.getInt32(from + 4, true) & bytesBefore(held - 4);
      const c = (view.getInt32(from + 8, true) & bytesBefore(held - 8) & 0xffffff) | (held << 24);
      let slot = (hashOf(view, from + HELD_BYTES, to, mix(mix(mix(0, a), b), c)) >>> shift) * SLOT_WORDS;
      for (let probes = PROBES, known; (known = slots[slot + 3] - 1) >= 0; slot += SLOT_WORDS) {
        if (
          ((slots[slot] ^ a) | (slots[slot + 1] ^ b) | (slots[slot + 2] ^ c)) === 0 &&
          (held <= HELD_BYTES || areEqual(view, start[kept[known]], end[kept[known]], from, to)) &&
          (!folds || folds(kept[known], id))
        ) {
          tally[known]++;
          continue records;
        }
        if (--probes === 0) break;
      }
      slots[slot] = a;
      slots[slot + 1] = b;
      slots[slot + 2] = c;
      tally[length] = 1;
      kept[length] = id;
      slots[slot + 3] = ++length;
    }
    return length;
  }
}
