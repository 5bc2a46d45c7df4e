import type { Bytes, Column } from '../../base/bytes';
import type { Field } from '../../base/key';
import { findBlank, type Newline, skipBlanks } from '../../base/search';
import type { LogContext } from './log-clock';

/** Whole records, in some bytes. */
export interface ByteRange {
  from: number;
  to: number;
  newline: Newline;
  log?: LogContext;
}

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
  scan(records: Column, from: number, to: number, newline: Newline, log?: LogContext): number;

  /**
   * Where the records end, given that `to` is the end of the input. The rest is its trailer, which ends each output file.
   * A format that has one never cuts past its last record.
   */
  recordsEnd?(bytes: Bytes, from: number, to: number, newline: Newline): number;

  locator(field: Field): FieldLocator;

  /** The number of cells in a record, where its fields are not words. */
  width?(bytes: Bytes, start: number, end: number): number;
}

/** Gives `values` one entry per record, for a locator to fill in. */
export function prepareValues(records: Column, values: Column): void {
  values.bytes = records.bytes;
  values.count = 0;
  values.reserve(records.count);
  values.count = records.count;
}

export const wholeRecord: FieldLocator = (records, values) => {
  prepareValues(records, values);
  values.start.set(records.start.subarray(0, records.count));
  values.end.set(records.end.subarray(0, records.count));
};

/** The locator of formats whose fields are the words between blanks. */
export function wordLocator({ position }: Field): FieldLocator {
  return position === undefined ? wholeRecord : (records, values) => locateWords(records, values, position);
}

function locateWords(records: Column, values: Column, position: number): void {
  prepareValues(records, values);
  const { buffer, view } = records.bytes;
  for (let i = 0; i < records.count; i++) {
    const end = records.end[i];
    let start = skipBlanks(buffer, records.start[i], end);
    for (let word = 1; word < position && start < end; word++) {
      start = skipBlanks(buffer, findBlank(view, start, end), end);
    }
    values.start[i] = start;
    values.end[i] = findBlank(view, start, end);
  }
}
