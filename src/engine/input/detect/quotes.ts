import { range } from 'd3-array';
import { QUOTE } from '../../base/ascii';
import { attempt } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import { findByte } from '../../base/search';
import { Csv } from '../../records/formats/csv';
import { filledLines } from '../../records/formats/lines';
import { findBackslashed } from '../../records/formats/tentative-table';
import { fitsType, guessType } from '../../records/keys/guess';
import type { Head } from '../head';

const LOOK_BYTES = 2 ** 16;

/** How the table at `from` quotes its cells. Undefined if nothing shows that it does, or that it does not. */
export function guessQuote(head: Head, from: number, delimiter: string): InputSchema['quote'] {
  if (!head.bytes.subarray(from, from + LOOK_BYTES).includes(QUOTE)) return undefined;
  const { records } = head.read(filledLines, from, LOOK_BYTES).batch;
  const { bytes, start, end, count } = records;
  const csv = new Csv({ delimiter });
  const last = count > 0 ? end[count - 1] : from;
  const backslashed = new Csv({ delimiter, quote: 'backslash' });
  if (findBackslashed(bytes, from, last, head.input.newline, csv, backslashed) < last) return 'backslash';

  const lines = Array.from({ length: count }, (_, i) => ({
    index: i,
    plain: csv.delimiter.width(bytes, start[i], end[i]),
    quoted: csv.width(bytes, start[i], end[i]),
    quotes: findByte(bytes.view, start[i], end[i], QUOTE) < end[i] ? csv.quotesIn(bytes, start[i], end[i]) : undefined,
  }));
  const shown = lines.some(({ quotes }) => quotes === 'cells' || quotes === 'open') ? 'double' : undefined;
  const body = lines.slice(lines.findIndex(({ plain }) => plain > 1));
  if (body.length < 2 || body.some(({ plain }) => plain < 2 || plain !== body[0].plain)) return shown;

  // Every line is as wide as the table, so lines are rows unless quotes make a good table too.
  if (!body.some(({ quotes }) => quotes === 'open'))
    return body.every(({ quoted }) => quoted === body[0].quoted) ? shown : 'none';
  if (delimiter === '\t') return 'none';
  if (body.some(({ quotes }) => quotes === 'cells')) return 'double';
  if (!joinsEvenly(head, from, csv, body[0].plain)) return 'none';
  if (body.some(({ index }) => records.text(index).includes('""'))) return 'double';
  const cells = body.slice(1, 200).map(({ index }) => records.text(index).split(delimiter));
  const keepsType = cells[0].some((_, column) => {
    const values = cells.map((row) => row[column]);
    const type = guessType(values);
    return type !== 'text' && values.every((value) => fitsType(value, type));
  });
  // Both readings make a good table, so the scanner will ask.
  return keepsType ? undefined : 'double';
}

/** Whether the quotes pair up, and the rows that they make of several lines are as wide as the others. */
function joinsEvenly(head: Head, from: number, csv: Csv, width: number): boolean {
  const rows = attempt(() => head.read(csv, from, LOOK_BYTES).batch.records);
  if (!rows) return false;
  return range(rows.count).every((i) => [1, width].includes(csv.width(rows.bytes, rows.start[i], rows.end[i])));
}
