import type { Page } from './page';
import { forEachPage, type Segment } from './run';

/**
 * A range of the key space, as the ranges of pages that hold it: the unit of a merge's parallel work. It is a flat list
 * of numbers, because sending hundreds of objects to a worker would cost more than merging them.
 */
export type Slice = Float64Array;

const FIELDS = 9;

export interface PageRange extends Page {
  from: number;
  to: number;
  /** The ordinal of the page's first record, unless it is tagged. */
  origin: number;
}

export function sliceOf(segments: readonly Segment[]): Slice {
  const fields: number[] = [];
  for (const segment of segments) {
    forEachPage(segment, ({ flags, count, recordBytes, size, store, position }, from, to, origin) =>
      fields.push(flags, count, recordBytes, size, store, position, from, to, origin),
    );
  }
  return new Float64Array(fields);
}

export function rangesOf(slice: Slice): PageRange[] {
  // A double that got into the loops' arithmetic would have V8 compile them again. Only a large scratch file needs one.
  const field = (at: number): number => (slice[at] < 2 ** 31 ? slice[at] | 0 : slice[at]);
  const ranges: PageRange[] = [];
  for (let at = 0; at < slice.length; at += FIELDS) {
    ranges.push({
      flags: field(at),
      count: field(at + 1),
      recordBytes: field(at + 2),
      size: field(at + 3),
      store: field(at + 4),
      position: field(at + 5),
      from: field(at + 6),
      to: field(at + 7),
      origin: slice[at + 8],
    });
  }
  return ranges;
}
