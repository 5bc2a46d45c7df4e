import type { Batch } from './batch';
import { areEqual, bytesBefore } from './compare';
import { hashOf, mix } from './hash';
import { isSpared } from './repeats';

const SLOT_BITS = 16;
const SLOT_WORDS = 4;
/** A shorter key fits its slot, and so is still known in later batches. */
const HELD_BYTES = 12;
/** After a batch that kept more than this share, looking did not pay, and the next few pass as they are. */
const POOR_SHARE = 0.8;
const RESTING_BATCHES = 7;

/**
 * Drops most of the records whose key repeats an earlier one's, so that they need not be sorted. Keys that share a hash
 * let some through, for `dropRepeats` to find in the merge. It must be given batches in input order, and all that it keeps
 * must reach the merge.
 */
export class RepeatFilter {
  /** For each hash, the last key kept: its first three words, then the complement of its length or, if long, its number. */
  private readonly slots = new Int32Array(SLOT_WORDS << SLOT_BITS);
  private resting = 0;

  /** `flagged` keys end in a byte that may spare them. */
  constructor(private readonly flagged: boolean) {}

  thin(batch: Batch): void {
    if (this.resting-- > 0) return;
    const { count } = batch.records;
    batch.records.count = batch.keys.count = this.keepFirsts(batch);
    this.resting = batch.records.count > POOR_SHARE * count ? RESTING_BATCHES : 0;
  }

  private keepFirsts({ records, keys }: Batch): number {
    const { slots, flagged } = this;
    const { start, end } = keys;
    const { view } = keys.bytes;
    const count = keys.count | 0;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const from = start[i];
      const to = end[i];
      const length = (to - from) | 0;
      const a = view.getInt32(from, true) & bytesBefore(length);
      const b = view.getInt32((from + 4) | 0, true) & bytesBefore((length - 4) | 0);
      const c = view.getInt32((from + 8) | 0, true) & bytesBefore((length - 8) | 0);
      const hash = hashOf(view, (from + HELD_BYTES) | 0, to, mix(mix(mix(0, a), b), c));
      const slot = (hash >>> (32 - SLOT_BITS)) * SLOT_WORDS;
      const mark = length < HELD_BYTES ? ~length : kept;
      const earlier = slots[slot + 3];
      if (((slots[slot] ^ a) | (slots[slot + 1] ^ b) | (slots[slot + 2] ^ c)) === 0) {
        // A number from an earlier batch points at some other key, which is as good a witness if it is equal.
        const repeats =
          mark < 0 ? earlier === mark : earlier >>> 0 < kept && areEqual(view, start[earlier], end[earlier], from, to);
        if (repeats && !(flagged && isSpared(view, to))) continue;
      }
      slots[slot] = a;
      slots[slot + 1] = b;
      slots[slot + 2] = c;
      slots[slot + 3] = mark;
      start[kept] = from;
      end[kept] = to;
      records.start[kept] = records.start[i];
      records.end[kept++] = records.end[i];
    }
    return kept;
  }
}
