import type { Bytes } from '../base/bytes';
import type { InputRange } from '../input/batch-reader';
import type { PageShape } from './page';
import type { PageRange } from './slice';

/** Records in order, without the repeats that `unique` drops. Valid until its sorter's next call. */
export interface SortedBatch {
  readonly count: number;
  /** Replaces the content of `out` with the records as a page. */
  toPage(out: Bytes): PageShape;
  /** Appends the records, each with its ending, and returns the first and the last. */
  toText(out: Bytes): [first: Uint8Array, last: Uint8Array];
}

export interface SortedSplit {
  /** No two of them have a key in common. */
  batches: SortedBatch[];
  /** Repeats included. */
  records: number;
  /** The line ends in the split's last range. */
  lineEnds: number;
  /** How many such records a split should hold, to be sorted in the processor's cache. */
  fittingRecords: number;
  /** Whether some record has a value for this key. */
  hasValue(key: number): boolean;
}

export interface SliceOptions {
  /** The ranges do not overlap, and are listed in order, so they need no sort. */
  ordered: boolean;
  /** They may hold repeats that are to be dropped. */
  reducing: boolean;
  /** The result keeps each record's ordinal. */
  tagged?: boolean;
}

/** Sorts one batch at a time, in buffers of its own. It hides whether the records are held as text or packed. */
export interface Sorter {
  /** The unreadable records are left in the `BatchReader`. */
  sortSplit(split: Bytes, ranges: readonly InputRange[]): SortedSplit;
  sortSlice(ranges: readonly PageRange[], options: SliceOptions): SortedBatch;
}
