import { type Place, quote } from '../../errors';
import { Keyer } from '../../keys/keyer';
import type { Reading } from '../../reading';
import { Fault } from './fault';
import { fileInputs, type Reader, type Stretch } from './reader';

/** What makes two records duplicates in a `unique` job. */
export type Identity = 'key' | 'record';

export function quoteKey(keyer: Keyer, record: Buffer): string {
  return [keyer.textOf(record)].flat().map(quote).join(', ');
}

/** Follows the order through one part after another. */
export class OrderCheck {
  /** Whether some neighbours had equal keys, and could have stood the other way round. */
  sawTies = false;
  private readonly keyer: Keyer;
  private last?: { record: Buffer; key: Uint8Array; place: Place };
  private pardons: number;

  /**
   * Each of a log's `banners` sorted with the entry below it, and reads back as the tail of the entry above. That alters
   * two records, though not their stamps, so where more than the stamp counts they may seem misplaced or repeated.
   */
  constructor(
    private readonly reading: Reading,
    private readonly unique: Identity | undefined,
    banners: number,
  ) {
    this.keyer = new Keyer(reading);
    const onlyStampsCount = unique !== 'record' && reading.keys.every(({ field }) => field.path);
    this.pardons = onlyStampsCount ? 0 : 2 * banners;
  }

  /** Returns the number of records in the part. Unless it `followsOn`, it may start anywhere in the order. */
  async checkPart(name: string, followsOn: boolean, reader: Reader): Promise<number> {
    if (!followsOn) this.last = undefined;
    let records = 0;
    await reader.read(fileInputs([name]), this.reading, (stretch) => {
      this.checkStretch(stretch);
      records += stretch.batch.records.count;
    });
    return records;
  }

  private checkStretch(stretch: Stretch): void {
    const { batch } = stretch;
    this.keyer.encode(batch);
    const { records, keys } = batch;
    const { start, end, count } = keys;
    const { view } = keys.bytes;
    const { order } = this.keyer;
    // Equal keys need a closer look only in a `unique` job.
    const suspect = this.unique ? 0 : 1;
    const unreadable = new Set(this.unique ? batch.unreadable : []);
    let tied = false;

    if (this.last) {
      const sign = this.keyer.compare(this.last.key, keys.at(0));
      tied = sign === 0;
      if (sign >= suspect) this.judge(sign, stretch, 0, unreadable);
    }
    for (let i = 1; i < count; i++) {
      const sign = order.compare(view, start[i - 1], end[i - 1], view, start[i], end[i]);
      tied ||= sign === 0;
      if (sign >= suspect) this.judge(sign, stretch, i, unreadable);
    }
    this.sawTies ||= tied && !this.keyer.recordIsKey;
    this.last = {
      record: Buffer.from(records.at(count - 1)),
      key: Buffer.from(keys.at(count - 1)),
      place: stretch.placeOf(records.start[count - 1]),
    };
  }

  /** Record `index` sorts before the one above it, or with `sign` 0, level with it. */
  private judge(sign: number, stretch: Stretch, index: number, unreadable: Set<number>): void {
    const { records } = stretch.batch;
    const record = records.at(index);
    const last = index === 0 ? this.last : undefined;
    const previous = last?.record ?? records.at(index - 1);
    if (sign === 0 && (unreadable.has(index) || (this.unique === 'record' && !record.equals(previous)))) return;
    if (this.pardons-- > 0) return;

    const show = (bytes: Buffer): string => quoteKey(this.keyer, bytes);
    const place = stretch.placeOf(records.start[index]);
    if (sign === 0) throw new Fault(`The key ${show(record)} repeats, though the job is unique.`, place);
    const where = last && last.place.input !== place.input ? `, which ends ${last.place.input}` : '';
    throw new Fault(`Out of order: ${show(record)} comes after ${show(previous)}${where}.`, place);
  }
}
