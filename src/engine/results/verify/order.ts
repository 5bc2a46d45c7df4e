import { decodeUtf8 } from '../../base/bytes';
import { type Place, quote } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import { KeyEncoder } from '../../records/keys/key-encoder';
import { idOf, Repeats } from './fingerprint';
import { mayFollow } from './log-order';
import { type Block, Fault, type Reader } from './reader';

/** Repeats are looked for among so many records of one key. The check against the inputs finds any others. */
const MAX_TIE = 2 ** 20;

export function quoteKey(encoder: KeyEncoder, record: Uint8Array): string {
  return [encoder.textOf(record)].flat().map(quote).join(', ');
}

/** Follows the order through one part after another. */
export class OrderCheck {
  /** Whether some neighbours had equal keys, and could have stood the other way round. */
  sawTies = false;
  /** Whether some of a log's stamps are in order only if they mean more than they say. */
  sawOpenStamps = false;
  private readonly encoder: KeyEncoder;
  private readonly repeats?: Repeats;
  /** In a `unique` job, the hashes of the last record and of those before it that have its key. */
  private lastHash = 0;
  private readonly tie = new Set<number>();
  private last?: { record: Uint8Array; key: Uint8Array; place: Place };
  private pardons: number;

  /**
   * Each of a log's `banners` sorted with the entry below it, and reads back as the tail of the entry above. That alters
   * two records, though not their stamps, so where more than the stamp counts they may seem misplaced or repeated.
   */
  constructor(
    private readonly reader: Reader,
    private readonly reading: InputSchema,
    unique: boolean,
    banners: number,
  ) {
    // Only our own jobs go on to the whole row.
    this.encoder = new KeyEncoder(reading, { flagged: unique, untied: reader.folder.listing.report !== undefined });
    if (unique) this.repeats = new Repeats(this.encoder);
    const onlyStampsCount = !(unique && reading.keyless) && reading.keys.every(({ field }) => field.path);
    this.pardons = onlyStampsCount ? 0 : 2 * banners;
  }

  /** Returns the number of records in the part. Unless it `followsOn`, it may start anywhere in the order. */
  async checkPart(name: string, followsOn: boolean): Promise<number> {
    if (!followsOn) this.last = undefined;
    let records = 0;
    const visit = (block: Block): void => {
      if (!this.reader.folder.listing.report?.options.shuffle) this.checkBlock(block);
      records += block.batch.records.count;
    };
    await this.reader.readParts(this.reading, visit, [name]);
    return records;
  }

  private checkBlock(block: Block): void {
    const { batch } = block;
    const { encoder, repeats, last } = this;
    encoder.encode(batch);
    repeats?.load(batch);
    const { records, keys } = batch;
    const { start, end, count } = keys;
    const { view } = keys.bytes;
    const { order } = encoder;
    let tied = false;
    let sign = last ? encoder.compare(last.key, keys.at(0)) : -1;
    for (let i = 0; i < count; i++) {
      if (i > 0) sign = order.compare(view, start[i - 1], end[i - 1], view, start[i], end[i]);
      tied ||= sign === 0;
      if ((repeats && this.isRepeat(repeats, i, sign === 0)) || sign > 0) this.blame(sign, block, i);
    }
    this.sawTies ||= tied && !encoder.recordIsKey && !encoder.untied;
    this.last = {
      record: new Uint8Array(records.at(count - 1)),
      key: new Uint8Array(keys.at(count - 1)),
      place: block.placeOf(records.start[count - 1]),
    };
  }

  private isRepeat(repeats: Repeats, index: number, tiesWithLast: boolean): boolean {
    const { tie } = this;
    if (!tiesWithLast && tie.size > 0) tie.clear();
    if (tiesWithLast && tie.size < MAX_TIE) tie.add(this.lastHash);
    const mayRepeat = repeats.take(index);
    this.lastHash = idOf(repeats.fingerprint);
    return tiesWithLast && mayRepeat && tie.has(this.lastHash);
  }

  /** Record `index` sorts before the one above it, or with `sign` 0, is a repeat. */
  private blame(sign: number, block: Block, index: number): void {
    const { records } = block.batch;
    const last = index === 0 ? this.last : undefined;
    const previous = last?.record ?? records.at(index - 1);
    if (sign > 0 && mayFollow(this.reading, previous, records.at(index))) {
      this.sawOpenStamps = true;
      return;
    }
    if (this.pardons-- > 0) return;
    const shown = quoteKey(this.encoder, records.at(index));
    const place = block.placeOf(records.start[index]);
    if (sign === 0) throw new Fault(`The key ${shown} repeats, though the job is unique.`, place);
    const where = last && last.place.input !== place.input ? `, which ends ${last.place.input}` : '';
    // Rows that have one key are told apart by the rest.
    const [one, other] =
      shown === quoteKey(this.encoder, previous)
        ? [records.at(index), previous].map((row) => quote(decodeUtf8(row)))
        : [shown, quoteKey(this.encoder, previous)];
    throw new Fault(`Out of order: ${one} comes after ${other}${where}.`, place);
  }
}
