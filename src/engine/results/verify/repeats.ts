import type { Column } from '../../base/bytes';
import type { KeyEncoder } from '../../records/keys/key-encoder';
import type { Batch } from '../../records/sort/batch';
import { Reducer } from '../../records/sort/reducer';
import { Fingerprint } from './fingerprint';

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
