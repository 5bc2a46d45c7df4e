import type { Column } from '../../bytes';
import type { Keyer } from '../../keys/keyer';
import type { Batch } from '../../sort/batch';
import { Reducer } from '../../sort/reducer';
import { Fingerprint } from './fingerprint';

/** Tells the repeats of a `unique` job by a fingerprint of all that they have in common. */
export class Repeats {
  readonly fingerprint = new Fingerprint();
  private readonly reducer: Reducer;
  private columns: Column[] = [];

  /** `keyer` is `flagged`. */
  constructor(private readonly keyer: Keyer) {
    this.reducer = new Reducer(keyer);
  }

  /** Turns to a batch that the keyer has encoded. */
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
    return !this.keyer.isSpared(bytes.view, start[index], end[index]);
  }
}
