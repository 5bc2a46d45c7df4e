import { Column } from '../../base/bytes';

/** Records beside their encoded keys: what one thread sorts at a time. Reused from task to task. */
export class Batch {
  readonly records = new Column();
  /** The keys' own storage, which stays idle while the records are their own keys. */
  readonly encodedKeys = new Column();
  keys = this.encodedKeys;
  /** The records with an unreadable key, in order. */
  readonly unreadable: number[] = [];

  /** Where repeats are counted: how many records each one stands for. */
  counts?: Float64Array;
  /** How many bytes of input lie before the records' own. A shuffle draws their keys from their places. */
  offset = 0;

  clear(): void {
    this.records.clear();
    this.encodedKeys.clear();
    this.unreadable.length = 0;
  }

  /** Makes room for the counts of so many records, and keeps those that it has. */
  reserveCounts(count: number): Float64Array {
    const { counts = new Float64Array(0) } = this;
    if (counts.length >= count) return (this.counts = counts);
    (this.counts = new Float64Array(2 * count)).set(counts);
    return this.counts;
  }

  countOnce(): void {
    this.reserveCounts(this.records.count).fill(1, 0, this.records.count);
  }

  /** Drops all other records. The numbers rise, and `unreadable` and `counts` no longer hold. */
  keepOnly(ids: Int32Array): void {
    const { records, keys } = this;
    for (const column of keys === records ? [records] : [records, keys]) {
      const { start, end } = column;
      for (let i = 0; i < ids.length; i++) {
        start[i] = start[ids[i]];
        end[i] = end[ids[i]];
      }
      column.count = ids.length;
    }
  }

  /** Adds a copy of one record. */
  add(record: Uint8Array): void {
    const { bytes } = this.records;
    bytes.append(record);
    this.records.push(bytes.length - record.length, bytes.length);
  }
}
