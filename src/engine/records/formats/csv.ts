import { BACKSLASH, QUOTE, SPACE } from '../../base/ascii';
import { type Bytes, type Column, indexOfByte } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import type { Field } from '../../base/key';
import { afterLastLine, findByte, findEither, isBlank, type Newline, skipBlanks, textEnd } from '../../base/search';
import { Delimiter } from './delimiter';
import { appendUnescaped, isEscaped } from './escapes';
import { type FieldLocator, type Format, prepareValues, wholeRecord } from './format';
import { lines, scanFilledLines } from './lines';

export type Dialect = Pick<InputSchema, 'delimiter' | 'quote' | 'blankRows'>;

/**
 * RFC 4180, as loosely as people keep to it: cells may be padded, rows may be ragged, and a quote opens a quoted cell
 * only as the first thing in it. Inside one a quote is doubled or, if `quote` is `backslash`, may follow a backslash.
 * Blank lines are rows only with `blankRows`, for a table of one column.
 */
export class Csv implements Format {
  readonly blankLineBetween = false;
  readonly delimiter: Delimiter;
  private readonly blankRows: boolean;
  private readonly quotes: boolean;
  /** The byte that makes the next one text inside quotes. Where that is the quote itself, the next is one too. */
  private readonly escape: number;

  constructor({ delimiter = ',', quote, blankRows = false }: Dialect) {
    this.delimiter = new Delimiter(delimiter);
    this.blankRows = blankRows;
    this.quotes = quote !== 'none';
    this.escape = quote === 'backslash' ? BACKSLASH : QUOTE;
  }

  cut(bytes: Bytes, from: number, to: number, newline: Newline): number {
    let limit = afterLastLine(bytes, from, to, newline);
    if (!this.quotes) return limit;
    while (limit > from) {
      const outside = this.lastPlaceOutsideQuotes(bytes, from, limit, newline);
      let cut = from;
      for (let at = outside; at < limit; at++) {
        at = findEither(bytes.view, at, limit, QUOTE, newline);
        if (at === limit) break;
        if (bytes.buffer[at] === newline) cut = at + 1;
        else if (this.startsCell(bytes.buffer, from, at, newline)) at = this.closingQuote(bytes, at, limit);
      }
      if (cut > from) return cut;
      limit = afterLastLine(bytes, from, outside, newline);
    }
    return from;
  }

  scan(records: Column, from: number, to: number, newline: Newline): number {
    const hasQuotes = this.quotes && indexOfByte(records.bytes.buffer.subarray(from, to), QUOTE) >= 0;
    if (hasQuotes) return this.scanQuoted(records, from, to, newline);
    if (this.blankRows) return lines.scan(records, from, to, newline);
    return scanFilledLines(records, from, to, newline, this.delimiter.length === 1 ? this.delimiter.first : -1);
  }

  private scanQuoted(records: Column, from: number, to: number, newline: Newline): number {
    const { bytes } = records;
    const { buffer, view } = bytes;
    let lineEnds = 0;
    for (let start = from; start < to;) {
      let at = findEither(view, start, to, QUOTE, newline);
      while (at < to && buffer[at] === QUOTE) {
        if (this.startsCell(buffer, start, at, newline)) {
          const open = at;
          const lineEndsBefore = lineEnds;
          for (;;) {
            at = findEither(view, at + 1, to, QUOTE, newline);
            if (at === to) throw unclosedQuote(open);
            if (buffer[at] === newline) lineEnds++;
            else if (this.escape === BACKSLASH && isEscaped(buffer, open, at)) continue;
            else if (at + 1 < to && buffer[at + 1] === QUOTE) at++;
            else break;
          }
          // A quote that a later row's quote seems to close would swallow the rows between them.
          if (lineEnds > lineEndsBefore && !this.endsCell(buffer, at + 1, to, newline)) throw unclosedQuote(open);
        }
        at = findEither(view, at + 1, to, QUOTE, newline);
      }
      if (this.blankRows || this.skipPadding(buffer, start, at) < at) records.push(start, textEnd(buffer, start, at));
      if (at < to) lineEnds++;
      start = at + 1;
    }
    return lineEnds;
  }

  locator({ position }: Field): FieldLocator {
    if (position === undefined) return wholeRecord;
    if (this.delimiter.length === 1) return (records, values) => this.locate(records, values, position);
    return (records, values) => this.locateByCells(records, values, position);
  }

  /** The values of all the cells in row `index`. It makes strings: for headers and samples. */
  cells(records: Column, index: number, values: Column): string[] {
    const { bytes } = records;
    const end = records.end[index];
    const cells: string[] = [];
    values.bytes = bytes;
    for (let at = records.start[index]; at <= end; at = this.cellEnd(bytes, at, end) + this.delimiter.length) {
      this.setValue(values, 0, at, end);
      cells.push(values.text(0));
    }
    return cells;
  }

  /** The number of cells in a row. */
  width(bytes: Bytes, start: number, end: number): number {
    let cells = 1;
    for (let at = start; (at = this.cellEnd(bytes, at, end)) < end; at += this.delimiter.length) cells++;
    return cells;
  }

  /** What the quotes in a line come to: each a part of a well-quoted cell, some of them text, or one left open. */
  quotesIn(bytes: Bytes, start: number, end: number): 'cells' | 'text' | 'open' {
    let found: 'cells' | 'text' = 'cells';
    for (let at = start, cellEnd; at <= end; at = cellEnd + this.delimiter.length) {
      cellEnd = this.cellEnd(bytes, at, end);
      at = this.skipPadding(bytes.buffer, at, end);
      if (at < end && bytes.buffer[at] === QUOTE) {
        at = this.closingQuote(bytes, at, end);
        if (at === end) return 'open';
        if (skipBlanks(bytes.buffer, at + 1, cellEnd) < cellEnd) found = 'text';
      } else if (findByte(bytes.view, at, cellEnd, QUOTE) < cellEnd) {
        found = 'text';
      }
    }
    return found;
  }

  private locateByCells(records: Column, values: Column, position: number): void {
    prepareValues(records, values);
    for (let i = 0; i < records.count; i++) {
      const end = records.end[i];
      let start = records.start[i];
      for (let cell = 1; cell < position && start < end; cell++) {
        start = Math.min(this.cellEnd(records.bytes, start, end) + this.delimiter.length, end);
      }
      this.setValue(values, i, start, end);
    }
  }

  private locate(records: Column, values: Column, position: number): void {
    prepareValues(records, values);
    const { bytes, start: rowStarts, end: rowEnds } = records;
    const { start: starts, end: ends } = values;
    // Undoubling may replace the buffer, but the rows stay the same in this one.
    const { view } = bytes;
    const delimiter = this.delimiter.first | 0;
    const count = records.count | 0;
    position |= 0;
    for (let i = 0; i < count; i++) {
      const rowEnd = rowEnds[i];
      let start = 0;
      let end = (rowStarts[i] - 1) | 0;
      let plain = false;
      for (let ahead = position; ahead > 0; ahead--) {
        start = Math.min((end + 1) | 0, rowEnd);
        // Padding and the quote lie below all else that is common in a cell.
        plain = view.getUint8(start) > QUOTE;
        end =
          (plain ? findByte(view, start, rowEnd, delimiter) : ahead > 1 ? this.cellEnd(bytes, start, rowEnd) : 0) | 0;
      }
      starts[i] = start;
      ends[i] = end;
      if (!plain || (start < end && view.getUint8((end - 1) | 0) <= SPACE)) this.setValue(values, i, start, rowEnd);
    }
  }

  /** The delimiter after the cell at `start`, or `rowEnd`. */
  private cellEnd(bytes: Bytes, start: number, rowEnd: number): number {
    let at = this.skipPadding(bytes.buffer, start, rowEnd);
    if (at < rowEnd && bytes.buffer[at] === QUOTE && this.quotes) at = this.closingQuote(bytes, at, rowEnd);
    return this.delimiter.find(bytes, at, rowEnd);
  }

  /** Points entry `index` at the value of the cell at `start`: without its padding, its quotes or their doubling. */
  private setValue(values: Column, index: number, start: number, rowEnd: number): void {
    const { bytes } = values;
    const { buffer, view } = bytes;
    start = this.skipPadding(buffer, start, rowEnd);
    const quoted = start < rowEnd && buffer[start] === QUOTE && this.quotes;
    const close = quoted ? this.closingQuote(bytes, start, rowEnd) : start;
    let end = this.delimiter.find(bytes, close, rowEnd);
    while (end > start && isBlank(buffer[end - 1])) end--;
    if (quoted && close === end - 1) {
      start++;
      end--;
      if (findEither(view, start, end, QUOTE, this.escape) < end) {
        const copy = bytes.length;
        appendUnescaped(bytes, start, end, this.escape, QUOTE);
        start = copy;
        end = bytes.length;
      }
    }
    values.start[index] = start;
    values.end[index] = end;
  }

  private skipPadding(buffer: Uint8Array, at: number, end: number): number {
    while (at < end && isBlank(buffer[at]) && !this.delimiter.isAt(buffer, at, end)) at++;
    return at;
  }

  /** Whether only padding lies between the start of a cell and `at`, which is outside quotes. */
  private startsCell(buffer: Uint8Array, from: number, at: number, newline: Newline): boolean {
    for (; at > from; at--) {
      const byte = buffer[at - 1];
      const before = at - this.delimiter.length;
      if (byte === newline || (before >= from && this.delimiter.isAt(buffer, before, at))) return true;
      if (!isBlank(byte)) return false;
    }
    return true;
  }

  private endsCell(buffer: Uint8Array, at: number, to: number, newline: Newline): boolean {
    for (; at < to; at++) {
      const byte = buffer[at];
      if (byte === newline || this.delimiter.isAt(buffer, at, to)) return true;
      if (!isBlank(byte)) return false;
    }
    return true;
  }

  /**
   * A place near `limit` that is surely outside quotes, so that `cut` need not walk the whole split. An odd run of
   * quotes that cannot start a cell either closes one or is stray, and both ways what follows it is outside.
   */
  private lastPlaceOutsideQuotes({ buffer }: Bytes, from: number, limit: number, newline: Newline): number {
    const text = buffer.subarray(from, limit);
    if (indexOfByte(text, QUOTE) < 0) return limit - 1;
    if (this.escape === BACKSLASH) return from;
    const last = from + text.lastIndexOf(QUOTE);
    for (let at = last; at > from; at--) {
      if (buffer[at] !== QUOTE) continue;
      const after = at + 1;
      while (at > from && buffer[at - 1] === QUOTE) at--;
      if ((after - at) % 2 === 1 && !this.startsCell(buffer, from, at, newline))
        return after > last ? limit - 1 : after;
    }
    return from;
  }

  /** The quote that closes the one at `open`, or `end`. */
  private closingQuote({ buffer, view }: Bytes, open: number, end: number): number {
    for (let at = open; ;) {
      at = findByte(view, at + 1, end, QUOTE);
      if (at === end) return end;
      if (this.escape === BACKSLASH && isEscaped(buffer, open, at)) continue;
      if (at + 1 === end || buffer[at + 1] !== QUOTE) return at;
      at++;
    }
  }
}

function unclosedQuote(offset: number): SortError {
  const message = 'A quote opens a cell and is not closed. Close it, unless quotes are plain text here.';
  const choices = [{ value: 'none', label: 'take every line for a row' }];
  return new SortError('bad-input', message, { option: 'quote', choices, offset });
}
