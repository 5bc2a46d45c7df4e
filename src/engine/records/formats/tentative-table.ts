import { BACKSLASH, HASH, QUOTE } from '../../base/ascii';
import { type Bytes, type Column, indexOfByte } from '../../base/bytes';
import { question, SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import { findByte, lineStart, type Newline } from '../../base/search';
import { refuseComments } from './comments';
import { Csv, type Dialect } from './csv';
import type { Format } from './format';

type Table = Dialect & Pick<InputSchema, 'comment' | 'tentative'>;

/** A table as a guess, whose scanner watches for the quotes and comments that the sample did not show. */
export function tentativeTable(table: Table): Format {
  const csv = new Csv(table);
  const { delimiter = ',', comment, tentative: { width = 1, quotes } = {} } = table;
  const backslashed = new Csv({ delimiter, quote: 'backslash' });
  const isFull = (bytes: Bytes, start: number, end: number): boolean =>
    width > 1 && csv.delimiter.width(bytes, start, end) === width;
  // Once the sample has shown a quoted cell, quotes are not plain text.
  const mayBeText = table.quote === undefined;

  function scanQuotes(records: Column, from: number, to: number, newline: Newline): number {
    const { bytes } = records;
    const escaped = findBackslashed(bytes, from, to, newline, csv, backslashed);
    if (escaped < to) throw escapedQuote(escaped);
    const first = records.count;
    try {
      const lineEnds = csv.scan(records, from, to, newline);
      const mayFuse = mayBeText && (delimiter === '\t' || (width > 2 && lineEnds > records.count - first));
      for (let i = first; mayFuse && i < records.count; i++) {
        if (isFused(bytes, records.start[i], records.end[i], newline)) throw strayQuote(records.start[i], delimiter);
      }
      return lineEnds;
    } catch (error) {
      const offset = error instanceof SortError && error.code === 'bad-input' ? error.failure.offset : undefined;
      if (offset === undefined || !mayBeText || delimiter !== '\t') throw error;
      const start = lineStart(bytes.buffer, from, offset, newline);
      throw isFull(bytes, start, findByte(bytes.view, offset, to, newline)) ? strayQuote(offset, delimiter) : error;
    }
  }

  /** Whether quotes have joined lines, or a line's cells, although each line is as wide as the table. */
  function isFused(bytes: Bytes, start: number, end: number, newline: Newline): boolean {
    if (findByte(bytes.view, start, end, QUOTE) === end) return false;
    let lines = 0;
    for (let at = start, lineEnd; at <= end; at = lineEnd + 1, lines++) {
      lineEnd = findByte(bytes.view, at, end, newline);
      if (!isFull(bytes, at, lineEnd)) return false;
    }
    return lines > 1 || (delimiter === '\t' && csv.width(bytes, start, end) !== width);
  }

  return {
    blankLineBetween: false,
    cut: (bytes, from, to, newline) => csv.cut(bytes, from, to, newline),
    locator: (field) => csv.locator(field),
    width: (bytes, start, end) => csv.width(bytes, start, end),
    scan(records, from, to, newline) {
      const first = records.count;
      const text = records.bytes.buffer.subarray(from, to);
      const watchesQuotes = quotes && indexOfByte(text, QUOTE) >= 0;
      const lineEnds = watchesQuotes ? scanQuotes(records, from, to, newline) : csv.scan(records, from, to, newline);
      if (comment === undefined && indexOfByte(text, HASH) >= 0) {
        refuseComments(records, first, (start, end) => csv.delimiter.width(records.bytes, start, end) < width);
      }
      return lineEnds;
    },
  };
}

/** The first line whose quotes make sense only if a backslash escapes them. Else `to`. */
export function findBackslashed(
  bytes: Bytes,
  from: number,
  to: number,
  newline: Newline,
  doubled: Csv,
  backslashed: Csv,
): number {
  const text = bytes.buffer.subarray(0, to);
  for (let at = indexOfByte(text, BACKSLASH, from); at >= 0; at = indexOfByte(text, BACKSLASH, at + 1)) {
    if (text[at + 1] !== QUOTE) continue;
    const start = lineStart(text, from, at, newline);
    at = findByte(bytes.view, at, to, newline);
    if (backslashed.quotesIn(bytes, start, at) === 'cells' && doubled.quotesIn(bytes, start, at) !== 'cells')
      return start;
  }
  return to;
}

function escapedQuote(offset: number): SortError {
  const message = 'This row has a backslash before a quote inside a cell, which the first rows have not.';
  const answers = { backslash: 'it escapes the quote', double: 'it is plain text' };
  return question('quote', message, answers, { retry: { quote: 'backslash' }, offset });
}

/** Between tabs, quotes are plain text as often as not. Between commas they are not, so it is for the user to say. */
function strayQuote(offset: number, delimiter: string): SortError {
  const message = 'A quote opens a cell here, yet the line is as wide as the table without it.';
  const answers = { none: 'take every line for a row', double: 'let quotes join lines and cells' };
  return question('quote', message, answers, { ...(delimiter === '\t' && { retry: { quote: 'none' } }), offset });
}
