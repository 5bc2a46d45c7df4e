import { mode } from 'd3-array';
import { Column } from '../../base/bytes';
import { attempt, badOption, quote } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import { createFormat } from '../../records/formats/create-format';
import { Csv } from '../../records/formats/csv';
import { fitsType } from '../../records/keys/guess';
import type { Head } from '../head';
import { MAX_PREAMBLE_ROWS } from '../preamble';
import { WHOLE_RECORD } from './fields';
import { guessQuote } from './quotes';

/** A table's first rows under one delimiter. */
export interface Rows {
  delimiter: string;
  quote: InputSchema['quote'];
  cells: string[][];
  /** The commonest number of cells, among rows that have several. */
  width?: number;
  /** Whether a blank line stands above each row. */
  afterGap: boolean[];
}

/** Where a table's rows are looked for, and what the user said of them. */
export interface TableText {
  head: Head;
  from: number;
  quote?: InputSchema['quote'];
  comment?: string;
}

const DELIMITERS = ['\t', ';', '|', ','];
const NAMED = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);

export function parseDelimiter(text: string): string {
  const delimiter = NAMED.get(text.toLowerCase()) ?? text;
  if (!/["\r\n]/.test(delimiter)) return delimiter;
  throw badOption('delimiter', `${quote(text)} cannot be a delimiter, because it holds a quote or a line end.`);
}

export function readRows(text: TableText, delimiter: string): Rows {
  const { head, from, comment } = text;
  const quote = text.quote ?? guessQuote(head, from, delimiter);
  const format = createFormat({ format: 'csv', delimiter, quote, comment });
  const csv = new Csv({ delimiter, quote });
  const found = head.readFirst(format, from, MAX_PREAMBLE_ROWS).batch.records;
  const records = new Column();
  format.locator(WHOLE_RECORD)(found, records);
  const rows: Rows = { delimiter, quote, cells: [], afterGap: [] };
  const values = new Column(records.bytes);
  for (let row = 0; row < Math.min(records.count, 2 * MAX_PREAMBLE_ROWS); row++) {
    rows.cells.push(csv.cells(records, row, values));
    const gap = row > 0 && head.bytes.indexOf(head.input.newline, records.end[row - 1]) + 1 < found.start[row];
    rows.afterGap.push(gap || (row > 0 && !rows.cells[row - 1].some(Boolean)));
  }
  const widths = rows.cells.map(({ length }) => length).filter((width) => width > 1);
  // Of widths that are equally common, `mode` takes the first.
  return { ...rows, width: mode(widths.sort((a, b) => b - a)) };
}

export interface Candidate {
  rows: Rows;
  /** The share of rows that have the usual width, title rows aside. */
  evenness: number;
  /** Whether nobody would take it for anything but a table. */
  clear: boolean;
  /** Whether it parts the first row, or most rows. */
  partsMost: boolean;
}

/** The usual delimiter that gives the most even rows. Undefined if none of them parts any row. */
export function guessDelimiter(text: TableText, delimiters = DELIMITERS): Candidate | undefined {
  const candidates = delimiters.flatMap(
    (delimiter) => (text.head.bytes.includes(delimiter.charCodeAt(0), text.from) && rate(text, delimiter)) || [],
  );
  const [best] = candidates.sort((a, b) => Math.round(10 * (b.evenness - a.evenness)) || tieBreak(b) - tieBreak(a));
  return best;
}

/** Cells seldom hold tabs, and often hold commas: in prose, or as `1,5` beside semicolons. */
function tieBreak({ rows: { delimiter, cells, width = 0 } }: Candidate): number {
  if (delimiter === '\t') return Number.MAX_SAFE_INTEGER;
  if (delimiter !== ',') return width;
  return cells.slice(-20).every((row) => !/(?<!\d),(?! )|,(?![\d ])/.test(row.join(','))) ? 0 : width;
}

function rate(text: TableText, delimiter: string): Candidate | undefined {
  // Quotes that do not pair up under this delimiter speak against it.
  const rows = attempt(() => readRows(text, delimiter));
  if (!rows?.width) return undefined;
  const { width } = rows;
  const titles = rows.cells.findIndex((cells) => cells.length === width);
  const body = rows.cells.slice(titles);
  const even = body.filter((cells) => cells.length === width);
  const tabular = even.filter((cells) => cells.filter(Boolean).length > 1).length;
  // A title row counts a little against it, so that a delimiter that also parts the header wins.
  const evenness = even.length / (body.length + titles / 4);
  const clear = even.length >= 0.9 * body.length && even.length > titles + 1 && tabular > even.length / 2;
  const parted = rows.cells.filter((cells) => cells.length > 1).length;
  return { rows, evenness, clear, partsMost: rows.cells[0].length > 1 || 2 * parted > rows.cells.length };
}

/** Whether the commas are those of one number to a line, such as `1,5` or `12,000`. */
export function commasAreInNumbers(lines: string[]): boolean {
  return lines.length > 0 && lines.every((line) => !line.includes(', ') && fitsType(line, 'number'));
}
