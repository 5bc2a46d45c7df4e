import type { Bytes } from '../base/bytes';
import type { SortPosition } from './sort-position';

/** The page holds words and nothing else: see `Packing`. */
export const PACKED = 1;
/** The page stores keys. Without this, its records are their own keys. */
export const KEYED = 2;
/** The page stores each record's ordinal, because its records come from runs that were not neighbours. */
export const TAGGED = 4;
/** The page stores how many records each of its own stands for. */
export const COUNTED = 8;

/** One sorted batch, laid out the same in memory and on disk. */
export interface PageShape {
  flags: number;
  count: number;
  recordBytes: number;
  /** The whole page, a multiple of 8. */
  size: number;
}

export interface Page extends PageShape {
  /** An id in `Stores`. */
  store: number;
  position: number;
}

export function locate({ flags, count, recordBytes, size }: PageShape, store: number, position: number): Page {
  return { flags, count, recordBytes, size, store, position };
}

/** Ends the page that `out` holds, and returns its size. */
export function endPage(out: Bytes): number {
  return (out.length = (out.length + 7) & ~7);
}

/** Random access to the pages of one kind. Records count from the start of their page. */
export interface PageReader {
  /** How much more a stored byte costs to sort and write than one of text. */
  readonly weight: number;
  /** What some records take as stored, with their keys and indexes. */
  bytes(page: Page, from: number, to: number): number;
  /** A copy of a record. */
  record(page: Page, at: number): Uint8Array;
  /** Sets a position to a record's. It is valid until the next call, or with `keep` for as long as the page. */
  read(page: Page, at: number, ordinal: number, position: SortPosition, keep: boolean): void;
}
