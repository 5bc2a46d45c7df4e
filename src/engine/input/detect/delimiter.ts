import { Column, encodeUtf8 } from '../../base/bytes';
import { quote, SortError } from '../../base/errors';
import { Csv } from '../../records/formats/csv';
import { fitsType } from '../../records/keys/guess';
import type { Head } from '../head';
import { findSepLine, MAX_PREAMBLE_ROWS } from '../preamble';

/** A table's first rows under one delimiter. */
export interface Rows {
  delimiter: string;
  cells: string[][];
  /** Whether a blank line stands above each row. */
  afterGap: boolean[];
}

const DELIMITERS = ['\t', ';', '|', ','];
const NAMED = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);

export function parseDelimiter(text: string): string {
  const delimiter = NAMED.get(text.toLowerCase()) ?? text;
  if (encodeUtf8(delimiter).length === 1 && !'"\r\n'.includes(delimiter)) return delimiter;
  const message = `${quote(text)} cannot be a delimiter: it takes one ASCII character other than a quote, or "tab".`;
  throw new SortError('bad-option', message, { option: 'delimiter' });
}

export function readRows(head: Head, delimiter: string): Rows {
  const csv = new Csv(delimiter);
  const from = findSepLine(head.bytes)?.length ?? 0;
  const { records } = head.readFirst(csv, from, MAX_PREAMBLE_ROWS).batch;
  const rows: Rows = { delimiter, cells: [], afterGap: [] };
  const values = new Column(records.bytes);
  for (let row = 0; row < Math.min(records.count, 2 * MAX_PREAMBLE_ROWS); row++) {
    rows.cells.push(csv.cells(records, row, values));
    const gap = row > 0 && head.bytes.indexOf(head.input.newline, records.end[row - 1]) + 1 < records.start[row];
    rows.afterGap.push(gap || (row > 0 && !rows.cells[row - 1].some(Boolean)));
  }
  return rows;
}

export interface Candidate {
  rows: Rows;
  /** The commonest number of cells, among rows that have several. */
  width: number;
  /** The share of rows that have it, title rows aside. */
  evenness: number;
  /** Whether nobody would take it for anything but a table. */
  clear: boolean;
  /** Whether it parts the first row, or most rows. */
  partsMost: boolean;
}

/** The usual delimiter that gives the most even rows. Undefined if none of them parts any row. */
export function guessDelimiter(head: Head): Candidate | undefined {
  const candidates = DELIMITERS.flatMap(
    (delimiter) => (head.bytes.includes(delimiter.charCodeAt(0)) && rate(head, delimiter)) || [],
  );
  const [best] = candidates.sort((a, b) => Math.round(10 * (b.evenness - a.evenness)) || tieBreak(b) - tieBreak(a));
  return best;
}

/** Cells seldom hold tabs, and often hold commas: in prose, or as `1,5` beside semicolons. */
function tieBreak({ rows, width }: Candidate): number {
  if (rows.delimiter === '\t') return Number.MAX_SAFE_INTEGER;
  if (rows.delimiter !== ',') return width;
  return rows.cells.slice(-20).every((cells) => !/(?<!\d),(?! )|,(?![\d ])/.test(cells.join(','))) ? 0 : width;
}

function rate(head: Head, delimiter: string): Candidate | undefined {
  let rows: Rows;
  try {
    rows = readRows(head, delimiter);
  } catch (error) {
    // Quotes that do not pair up under this delimiter speak against it.
    if (error instanceof SortError) return undefined;
    throw error;
  }
  const width = commonest(rows.cells.map((cells) => cells.length).filter((length) => length > 1));
  if (width === undefined) return undefined;
  const titles = rows.cells.findIndex((cells) => cells.length === width);
  const body = rows.cells.slice(titles);
  const even = body.filter((cells) => cells.length === width);
  const tabular = even.filter((cells) => cells.filter(Boolean).length > 1).length;
  // A title row counts a little against it, so that a delimiter that also parts the header wins.
  const evenness = even.length / (body.length + titles / 4);
  const clear = even.length >= 0.9 * body.length && even.length > titles + 1 && tabular > even.length / 2;
  const parted = rows.cells.filter((cells) => cells.length > 1).length;
  return { rows, width, evenness, clear, partsMost: rows.cells[0].length > 1 || 2 * parted > rows.cells.length };
}

/** Whether the commas are those of one number to a line, such as `1,5` or `12,000`. */
export function commasAreInNumbers(lines: string[]): boolean {
  return lines.length > 0 && lines.every((line) => !line.includes(', ') && fitsType(line, 'number'));
}

function commonest(values: number[]): number | undefined {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0];
}
