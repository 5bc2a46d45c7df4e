import { sum } from 'd3-array';
import { CR, QUOTE } from '../base/ascii';
import { Bytes, indexOfByte } from '../base/bytes';
import { findByte, newlineOf } from '../base/search';
import type { ByteRange } from '../records/formats/format';
import { PackedBatch } from '../records/packed/packed-batch';
import type { Packing } from '../records/packed/packing';
import { PackedPages } from './packed-pages';
import { PACKED } from './page';
import { recordsIn } from './run';
import type { PageRange } from './slice';
import type { SliceOptions, SortedBatch, SortedSplit, Sorter, SplitOptions } from './sorter';
import type { Stores } from './stores';
import type { TextSorter } from './text-sorter';

const FITTING_RECORDS = 2 ** 17;
/** From this size on, a split of plain numbers leaves its few unreadable records in a batch of their own. */
const TWO_BATCH_BYTES = 2 ** 15;
/** Hardly a plain number is longer, with its ending, so longer text is not worth a copy. */
const MAX_PLAIN_BYTES = 32;

const NO_RECORDS = { records: 0, unreadable: 0, badRecords: [], batches: [] };

const isPacked = ({ flags }: PageRange): boolean => (flags & PACKED) !== 0;

/** Sorts plain numbers as bare words, and leaves whatever else it meets to the text sorter. */
export class PackedSorter implements Sorter {
  private readonly packed: PackedBatch;
  private readonly pages: PackedPages;
  private readonly spelled = new Bytes();

  constructor(
    stores: Stores,
    private readonly text: TextSorter,
    packing: Packing,
  ) {
    this.packed = new PackedBatch(packing);
    this.pages = new PackedPages(stores, text.encoder, packing);
  }

  sortSplit(options: SplitOptions): SortedSplit {
    const { packed, text } = this;
    const { split } = text;
    const others: ByteRange[] = [];
    const lineEnds = packed.scan(split, options.ranges, split.length >= TWO_BATCH_BYTES ? others : undefined);
    // The lines after a quote may lie within a cell, and so be no records.
    const isQuoted = ({ from, to }: ByteRange): boolean => findByte(split.view, from, to, QUOTE) < to;
    if (lineEnds === undefined || others.some(isQuoted)) return text.sortSplit(options);
    const { count } = packed;
    if (options.limit) packed.dropAfter(options.limit.record);
    packed.sort();
    const rest = others.length > 0 ? text.sortSplit(options, others) : NO_RECORDS;
    // A readable one may equal a packed one, as `007` does `7`, and two batches could not tell which came first.
    if (rest.records > rest.unreadable) return text.sortSplit(options);
    return {
      ...rest,
      records: count + rest.records,
      valued: [count > 0],
      batches: [this.sorted(true), ...rest.batches],
      lineEnds,
      fittingRecords: FITTING_RECORDS,
    };
  }

  sortSlice(ranges: readonly PageRange[], options: SliceOptions): SortedBatch {
    const { packed, pages, text } = this;
    const spelled = ranges.filter((range) => !isPacked(range));
    packed.reset(recordsIn(ranges));
    if (options.tagged || (spelled.length > 0 && !this.pack(spelled, recordsIn(ranges)))) {
      return text.sortSlice(ranges, options, (range) => (isPacked(range) ? pages : text.pages));
    }
    pages.loadWords(ranges.filter(isPacked), packed);
    let end = 0;
    if (spelled.length > 0) packed.sort();
    else if (!options.ordered) packed.sort(ranges.map(({ from, to }) => (end += to - from)));
    return this.sorted(options.reducing);
  }

  /**
   * Packs ranges of text, if it can, with room for `count` records in all. One record may leave its whole split as text, and
   * that must not slow every slice that its neighbours fall into.
   */
  private pack(ranges: readonly PageRange[], count: number): boolean {
    const { packed, spelled } = this;
    const { pages, encoder } = this.text;
    if (sum(ranges, (range) => pages.textBytes(range, range.from, range.to)) > MAX_PLAIN_BYTES * recordsIn(ranges))
      return false;
    spelled.length = 0;
    for (const range of ranges) pages.appendText(range, spelled);
    const { eol } = encoder.reading;
    // The scanner would take a record's own CR for part of its ending.
    if (eol === '\n' && indexOfByte(spelled.content(), CR) >= 0) return false;
    packed.reset(count + (spelled.length >> 1) + 1);
    const lineEnds = packed.scan(spelled, [{ from: 0, to: spelled.length, newline: newlineOf(encoder.reading) }]);
    return lineEnds !== undefined && packed.count === recordsIn(ranges);
  }

  private sorted(reducing: boolean): SortedBatch {
    const { packed, pages, text } = this;
    if (reducing && text.reducer) packed.dropRepeats();
    packed.count = Math.min(packed.count, text.reduction.top ?? Infinity);
    return {
      count: packed.count,
      toPage: (out) => pages.write(packed, out),
      toText(out) {
        packed.spell(text.pages.ending, out);
        return [packed.at(0), packed.at(packed.count - 1)];
      },
    };
  }
}
