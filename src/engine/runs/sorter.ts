import type { Bytes } from '../base/bytes';
import type { BadRecord } from '../base/report';
import type { InputRange } from '../input/batch-reader';
import type { PageShape } from './page';
import type { PageRange } from './slice';

/** Records in order, without the repeats that `unique` drops. Valid until its sorter's next call. */
export interface SortedBatch {
  readonly count: number;
  /** Replaces the content of `out` with the records as a page. */
  toPage(out: Bytes): PageShape;
  /** Appends the records, each with its ending, and returns the first and the last. Counted ones are spelled as counts. */
  toText(out: Bytes): [first: Uint8Array, last: Uint8Array];
}

/** What the map counted. */
export interface MapCounts {
  /** Repeats included. */
  records: number;
  unreadable: number;
  /** The first few unreadable records. */
  badRecords: BadRecord[];
  /** For each key, whether some record has a value for it. */
  valued: boolean[];
}

export interface SplitOptions {
  ranges: readonly InputRange[];
  /** How many bytes of input lie before the split. */
  offset: number;
  /** How many of its unreadable records to place. */
  badRecords: number;
  /** Under `top`, a record and its key: whatever sorts after them cannot be among the first. */
  limit?: { record: Uint8Array; key: Uint8Array };
}

export interface SortedSplit extends MapCounts {
  /** No two of them have a key in common. */
  batches: SortedBatch[];
  /** The line ends in the split's last range. */
  lineEnds: number;
  /** How many such records a split should hold, to be sorted in the processor's cache. */
  fittingRecords: number;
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
  /** Sorts the records in the bytes of its reader's batch. */
  sortSplit(options: SplitOptions): SortedSplit;
  sortSlice(ranges: readonly PageRange[], options: SliceOptions): SortedBatch;
}
