import type { Bytes } from '../base/bytes';
import type { Reduction } from '../base/reduction';
import type { BatchReader } from '../input/batch-reader';
import { CountWriter } from '../records/count-writer';
import { recordEndOf } from '../records/formats/create-format';
import type { ByteRange } from '../records/formats/format';
import type { KeyEncoder } from '../records/keys/key-encoder';
import type { Batch } from '../records/sort/batch';
import { endingOf } from '../records/sort/bound';
import { startingOrder } from '../records/sort/byte-sort';
import { gather } from '../records/sort/gather';
import { Reducer } from '../records/sort/reducer';
import { TAGGED } from './page';
import { recordsIn } from './run';
import type { PageRange } from './slice';
import type { SliceOptions, SortedBatch, SortedSplit, Sorter, SplitOptions } from './sorter';
import type { Stores } from './stores';
import { TextPages } from './text-pages';

/** Each record costs some 40 bytes of indexes while it is sorted. */
const FITTING_RECORDS = 2 ** 16;

/** Sorts records of any kind, beside their encoded keys. */
export class TextSorter implements Sorter {
  readonly pages: TextPages;
  readonly reducer?: Reducer;
  private readonly countWriter?: CountWriter;
  private ordinals = new Float64Array(0);
  private valued: boolean[];

  constructor(
    private readonly stores: Stores,
    private readonly reader: BatchReader,
    readonly encoder: KeyEncoder,
    readonly reduction: Reduction,
    /** Puts each record's partition in front of its key. */
    private readonly assign?: (batch: Batch) => void,
  ) {
    const { reading } = encoder;
    this.pages = new TextPages(stores, endingOf(recordEndOf(reading)));
    this.reducer = reduction.repeats && new Reducer(encoder, reduction.repeats);
    if (reduction.repeats === 'count') this.countWriter = new CountWriter(reading);
    this.valued = reading.keys.map(() => false);
  }

  get split(): Bytes {
    return this.reader.batch.records.bytes;
  }

  /** With `only`, it reads just those parts of the ranges. */
  sortSplit({ ranges, offset, badRecords, limit }: SplitOptions, only?: readonly ByteRange[]): SortedSplit {
    const { reader, encoder } = this;
    const { batch } = reader;
    batch.clear();
    batch.offset = offset;
    this.split.length = ranges[ranges.length - 1].to;
    const lineEnds = reader.scan(ranges, only);
    reader.placing(() => {
      encoder.encode(batch);
      this.assign?.(batch);
    });
    const valued = (this.valued = this.valued.map((known, key) => known || encoder.hasValue(key)));
    const counts = {
      records: batch.records.count,
      unreadable: batch.unreadable.length,
      valued,
      badRecords: reader.badRecords(badRecords),
    };
    if (limit) batch.keepOnly(encoder.order.upTo(batch.keys, limit.key));
    this.reducer?.combine(batch);
    // Only the records that are left have to be sorted in the cache.
    const fittingRecords = (FITTING_RECORDS * counts.records) / Math.max(batch.records.count, 1);
    return { ...counts, batches: [this.sorted(encoder.order.sort(batch.keys), true)], lineEnds, fittingRecords };
  }

  /** `pagesOf` gives what loads a range. */
  sortSlice(
    ranges: readonly PageRange[],
    options: SliceOptions,
    pagesOf: (range: PageRange) => Pick<TextPages, 'load'> = () => this.pages,
  ): SortedBatch {
    const { ordered, reducing, tagged } = options;
    const { batch } = this.reader;
    const sort = (): SortedBatch => {
      batch.clear();
      for (const range of ranges) pagesOf(range).load(range, batch);
      batch.keys = batch.encodedKeys.count > 0 ? batch.encodedKeys : batch.records;
      const byOrdinal = !ordered && ranges.some(({ flags }) => flags & TAGGED);
      const ordinals = byOrdinal || tagged ? this.loadOrdinals(ranges) : undefined;
      const order = ordered
        ? startingOrder(batch.records.count)
        : this.encoder.order.sort(batch.keys, byOrdinal ? ordinals : undefined);
      return this.sorted(order, reducing, tagged ? ordinals : undefined);
    };
    if (!ordered || reducing || this.countWriter || ranges.some((range) => pagesOf(range) !== this.pages))
      return sort();
    return {
      count: recordsIn(ranges),
      toPage: (out) => sort().toPage(out),
      toText: (out) => this.copyText(ranges, out),
    };
  }

  private sorted(all: Int32Array, reducing: boolean, ordinals?: Float64Array): SortedBatch {
    const { pages, reducer, countWriter } = this;
    const { batch } = this.reader;
    const order = (reducing && reducer ? reducer.reduce(batch, all) : all).subarray(0, this.reduction.top);
    return {
      count: order.length,
      toPage: (out) => pages.write(batch, order, ordinals, out),
      toText(out) {
        if (countWriter) countWriter.write(batch, order, out);
        else gather(batch.records, order, pages.ending, out);
        return [batch.records.at(order[0]), batch.records.at(order[order.length - 1])];
      },
    };
  }

  /** Ranges that are in order are the output as they lie. */
  private copyText(ranges: readonly PageRange[], out: Bytes): [Uint8Array, Uint8Array] {
    const { pages } = this;
    const start = out.length;
    for (const range of ranges) pages.appendText(range, out);
    const [head, tail] = [ranges[0], ranges[ranges.length - 1]];
    return [
      out.buffer.subarray(start, start + pages.textBytes(head, head.from, head.from + 1) - pages.ending.length),
      out.buffer.subarray(out.length - pages.textBytes(tail, tail.to - 1, tail.to), out.length - pages.ending.length),
    ];
  }

  private loadOrdinals(ranges: readonly PageRange[]): Float64Array {
    const count = recordsIn(ranges);
    if (count > this.ordinals.length) this.ordinals = new Float64Array(count + (count >> 2));
    const { ordinals } = this;
    const target = new Uint8Array(ordinals.buffer);
    let at = 0;
    for (const { flags, store, position, from, to, origin } of ranges) {
      if (flags & TAGGED) this.stores.copy(store, position + 8 * from, 8 * (to - from), target, 8 * at);
      else for (let i = from; i < to; i++) ordinals[at + i - from] = origin + i;
      at += to - from;
    }
    return ordinals;
  }
}
