import { QUOTE, SPACE } from '../../base/ascii';
import { type Bytes, type Column, indexOfByte } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { Field } from '../../base/key';
import { afterLastLine, findByte, findEither, isBlank, type Newline, textEnd } from '../../base/search';
import { type FieldLocator, type Format, prepareValues, wholeRecord } from './format';
import { lines, scanFilledLines } from './lines';

/**
 * RFC 4180, as loosely as people keep to it: cells may be padded, rows may be ragged, and a quote opens a quoted cell
 * only as the first thing in it. Blank lines are rows only with `blankRows`, for a table of one column.
 */
export class Csv implements Format {
  readonly blankLineBetween = false;
  private readonly delimiter: number;

  constructor(
    delimiter = ',',
    private readonly blankRows = false,
  ) {
    this.delimiter = delimiter.charCodeAt(0);
  }

  cut(bytes: Bytes, from: number, to: number, newline: Newline): number {
    let limit = afterLastLine(bytes, from, to, newline);
    while (limit > from) {
      const outside = this.lastPlaceOutsideQuotes(bytes, from, limit, newline);
      let cut = from;
      for (let at = outside; at < limit; at++) {
        at = findEither(bytes.view, at, limit, QUOTE, newline);
        if (at === limit) break;
        if (bytes.buffer[at] === newline) cut = at + 1;
        else if (this.startsCell(bytes.buffer, from, at, newline)) at = closingQuote(bytes, at, limit);
      }
      if (cut > from) return cut;
      limit = afterLastLine(bytes, from, outside, newline);
    }
    return from;
  }

  scan(records: Column, from: number, to: number, newline: Newline): number {
    const hasQuotes = indexOfByte(records.bytes.buffer.subarray(from, to), QUOTE) >= 0;
    if (hasQuotes) return this.scanQuoted(records, from, to, newline);
    if (this.blankRows) return lines.scan(records, from, to, newline);
    return scanFilledLines(records, from, to, newline, this.delimiter);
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
    return position === undefined ? wholeRecord : (records, values) => this.locate(records, values, position);
  }

  /** The values of all the cells in row `index`. It makes strings: for headers and samples. */
  cells(records: Column, index: number, values: Column): string[] {
    const { bytes } = records;
    const end = records.end[index];
    const cells: string[] = [];
    values.bytes = bytes;
    for (let start = records.start[index]; start <= end; start = this.cellEnd(bytes, start, end) + 1) {
      this.setValue(values, 0, start, end);
      cells.push(values.text(0));
    }
    return cells;
  }

  private locate(records: Column, values: Column, position: number): void {
    prepareValues(records, values);
    const { bytes, start: rowStarts, end: rowEnds } = records;
    const { start: starts, end: ends } = values;
    // Undoubling may replace the buffer, but the rows stay the same in this one.
    const { view } = bytes;
    const delimiter = this.delimiter | 0;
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
    if (at < rowEnd && bytes.buffer[at] === QUOTE) at = closingQuote(bytes, at, rowEnd);
    return findByte(bytes.view, at, rowEnd, this.delimiter);
  }

  /** Points entry `index` at the value of the cell at `start`: without its padding, its quotes or their doubling. */
  private setValue(values: Column, index: number, start: number, rowEnd: number): void {
    const { bytes } = values;
    const { buffer, view } = bytes;
    start = this.skipPadding(buffer, start, rowEnd);
    const quoted = start < rowEnd && buffer[start] === QUOTE;
    const close = quoted ? closingQuote(bytes, start, rowEnd) : start;
    let end = findByte(view, close, rowEnd, this.delimiter);
    while (end > start && isBlank(buffer[end - 1])) end--;
    if (quoted && close === end - 1) {
      start++;
      end--;
      if (findByte(view, start, end, QUOTE) < end) {
        const copy = bytes.length;
        appendUndoubled(bytes, start, end);
        start = copy;
        end = bytes.length;
      }
    }
    values.start[index] = start;
    values.end[index] = end;
  }

  private isPadding(byte: number): boolean {
    return isBlank(byte) && byte !== this.delimiter;
  }

  private skipPadding(buffer: Uint8Array, at: number, end: number): number {
    while (at < end && this.isPadding(buffer[at])) at++;
    return at;
  }

  /** Whether only padding lies between the start of a cell and `at`, which is outside quotes. */
  private startsCell(buffer: Uint8Array, from: number, at: number, newline: Newline): boolean {
    for (; at > from; at--) {
      const byte = buffer[at - 1];
      if (byte === this.delimiter || byte === newline) return true;
      if (!isBlank(byte)) return false;
    }
    return true;
  }

  private endsCell(buffer: Uint8Array, at: number, to: number, newline: Newline): boolean {
    for (; at < to; at++) {
      const byte = buffer[at];
      if (byte === this.delimiter || byte === newline) return true;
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
}

/** The quote that closes the one at `open`, or `end`. */
function closingQuote({ buffer, view }: Bytes, open: number, end: number): number {
  let at = findByte(view, open + 1, end, QUOTE);
  while (at + 1 < end && buffer[at + 1] === QUOTE) at = findByte(view, at + 2, end, QUOTE);
  return at;
}

function appendUndoubled(bytes: Bytes, start: number, end: number): void {
  bytes.reserve(end - start);
  const { buffer } = bytes;
  let { length } = bytes;
  for (let at = start; at < end; at++) {
    buffer[length++] = buffer[at];
    if (buffer[at] === QUOTE) at++;
  }
  bytes.length = length;
}

function unclosedQuote(offset: number): SortError {
  const message = 'A quote opens a cell and is not closed. Close it, or sort the file in the lines format.';
  return new SortError('bad-input', message, { offset });
}
