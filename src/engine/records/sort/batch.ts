import { Column } from '../../base/bytes';

/** Records beside their encoded keys: what one thread sorts at a time. Reused from task to task. */
export class Batch {
  readonly records = new Column();
  /** The keys' own storage, which stays idle while the records are their own keys. */
  readonly encodedKeys = new Column();
  keys = this.encodedKeys;
  /** The records with an unreadable key, in order. */
  readonly unreadable: number[] = [];

  clear(): void {
    this.records.clear();
    this.encodedKeys.clear();
    this.unreadable.length = 0;
  }

  /** Adds a copy of one record. */
  add(record: Uint8Array): void {
    const { bytes } = this.records;
    bytes.append(record);
    this.records.push(bytes.length - record.length, bytes.length);
  }
}
