import type { Bytes, Column } from '../bytes';
import type { Field } from '../reading';

/** The byte that ends an input's lines: LF (a CR before it belongs to the line end), or CR in a file without LF. */
export type Newline = 10 | 13;

/**
 * Finds one field in every record: it sets `values` to as many entries, in `records.bytes`. A missing field is empty.
 * A value that needs unescaping is appended to those bytes. Bad input throws a `SortError` with an `offset`.
 */
export type FieldLocator = (records: Column, values: Column) => void;

/** Turns bytes into records. Its methods are the per-record loops: no strings, objects or closures inside. */
export interface Format {
  /** Whether a blank line stands between records in the output. */
  readonly blankLineBetween: boolean;

  /** Where the last record that is surely whole ends, given that one starts at `from` and more bytes may follow `to`. Else `from`. */
  cut(bytes: Bytes, from: number, to: number, newline: Newline): number;

  /**
   * Adds the records in `records.bytes[from, to)` to `records`, without their last line end, and returns how many line
   * ends it passed. `to` is a cut or the end of the input. Bad input throws a `SortError` with an `offset`.
   */
  scan(records: Column, from: number, to: number, newline: Newline): number;

  locator(field: Field): FieldLocator;
}
