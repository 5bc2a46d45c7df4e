import type { Bytes } from '../base/bytes';
import type { BatchReader, InputRange } from '../input/batch-reader';
import { recordEndOf } from '../records/formats/create-format';
import type { ByteRange } from '../records/formats/format';
import type { KeyEncoder } from '../records/keys/key-encoder';
import type { Batch } from '../records/sort/batch';
import { endingOf } from '../records/sort/bound';
import { startingOrder } from '../records/sort/byte-sort';
import { gather } from '../records/sort/gather';
import type { Reducer } from '../records/sort/reducer';
import { TAGGED } from './page';
import { recordsIn } from './run';
import type { PageRange } from './slice';
import type { SliceOptions, SortedBatch, SortedSplit, Sorter } from './sorter';
import type { Stores } from './stores';
import { TextPages } from './text-pages';

/** Each record costs some 40 bytes of indexes while it is sorted. */
const FITTING_RECORDS = 2 ** 16;

/** Sorts records of any kind, beside their encoded keys. */
export class TextSorter implements Sorter {
  readonly pages: TextPages;
  private ordinals = new Float64Array(0);

  constructor(
    private readonly stores: Stores,
    readonly reader: BatchReader,
    readonly encoder: KeyEncoder,
    readonly reducer?: Reducer,
    /** Puts each record's partition in front of its key. */
    private readonly assign?: (batch: Batch) => void,
  ) {
    this.pages = new TextPages(stores, endingOf(recordEndOf(encoder.reading)));
  }

  /** With `only`, it reads just those parts of the ranges. */
  sortSplit(split: Bytes, ranges: readonly InputRange[], only?: readonly ByteRange[]): SortedSplit {
    const { reader, encoder } = this;
    const { batch } = reader;
    batch.clear();
    batch.records.bytes.append(split.buffer, 0, split.length);
    const lineEnds = reader.scan(ranges, only);
    reader.placing(() => {
      encoder.encode(batch);
      this.assign?.(batch);
    });
    return {
      records: batch.records.count,
      batches: [this.sorted(encoder.order.sort(batch.keys), true)],
      lineEnds,
      fittingRecords: FITTING_RECORDS,
      hasValue: (key) => encoder.hasValue(key),
    };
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
    if (!ordered || reducing || ranges.some((range) => pagesOf(range) !== this.pages)) return sort();
    return {
      count: recordsIn(ranges),
      toPage: (out) => sort().toPage(out),
      toText: (out) => this.copyText(ranges, out),
    };
  }

  private sorted(all: Int32Array, reducing: boolean, ordinals?: Float64Array): SortedBatch {
    const { pages, reducer } = this;
    const { batch } = this.reader;
    const order = reducing && reducer ? reducer.reduce(batch, all) : all;
    return {
      count: order.length,
      toPage: (out) => pages.write(batch, order, ordinals, out),
      toText(out) {
        gather(batch.records, order, pages.ending, out);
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
