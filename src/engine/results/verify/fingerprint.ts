import type { Column } from '../../base/bytes';
import type { KeyEncoder } from '../../records/keys/key-encoder';
import type { Batch } from '../../records/sort/batch';
import { Fingerprint, scramble } from '../../records/sort/fingerprint';
import { Reducer } from '../../records/sort/reducer';

/** As many of its bits as a number holds. */
export function idOf({ high, low }: Fingerprint): number {
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Folds one more hash into a hash of a sequence, which depends on the order. */
export function chained(chain: number, hash: number): number {
  return scramble(chain) ^ hash;
}

export const NOT_HELD = -1;

/** A set of fingerprints, of fixed size. */
export class FingerprintSet {
  /** Each index is below this. */
  readonly size: number;
  /** Two numbers a fingerprint. The first is made odd, so that zero marks a free slot. */
  private readonly slots: Int32Array;
  private room: number;

  constructor(expected: number) {
    this.size = 2 ** Math.ceil(Math.log2(Math.max(1.5 * expected, 2 ** 16)));
    this.slots = new Int32Array(2 * this.size);
    this.room = 0.9 * this.size;
  }

  /** Whether the fingerprint is new. Once far more than expected have come, further ones always are. */
  add(fingerprint: Fingerprint): boolean {
    const { slots } = this;
    const at = this.slotOf(fingerprint);
    if (slots[at] !== 0) return false;
    if (this.room-- > 0) {
      slots[at] = fingerprint.high | 1;
      slots[at + 1] = fingerprint.low;
    }
    return true;
  }

  /** A number that stays the fingerprint's own, or `NOT_HELD`. */
  indexOf(fingerprint: Fingerprint): number {
    const at = this.slotOf(fingerprint);
    return this.slots[at] === 0 ? NOT_HELD : at >> 1;
  }

  /** The slot that holds it, or else the free one that would. */
  private slotOf({ high, low }: Fingerprint): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let at = (low << 1) & mask;
    while (slots[at] !== 0 && (slots[at] !== (high | 1) || slots[at + 1] !== low)) at = (at + 2) & mask;
    return at;
  }
}

/** Tells the repeats of a `unique` job by a fingerprint of all that they have in common. */
export class Repeats {
  readonly fingerprint = new Fingerprint();
  private readonly reducer: Reducer;
  private columns: Column[] = [];

  /** `encoder` is `flagged`. */
  constructor(private readonly encoder: KeyEncoder) {
    this.reducer = new Reducer(encoder);
  }

  /** Turns to a batch that the encoder has encoded. */
  load(batch: Batch): void {
    this.columns = [batch.keys, ...this.reducer.spellingsOf(batch)];
  }

  /** Takes a record's fingerprint. False if it is never a repeat. */
  take(index: number): boolean {
    const { fingerprint, columns } = this;
    fingerprint.high = fingerprint.low = 0;
    for (const { bytes, start, end } of columns) {
      const { high, low } = fingerprint;
      fingerprint.take(bytes.view, start[index], end[index], low);
      fingerprint.high ^= high;
    }
    const { bytes, start, end } = columns[0];
    return !this.encoder.isSpared(bytes.view, start[index], end[index]);
  }
}
