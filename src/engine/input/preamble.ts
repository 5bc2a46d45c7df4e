import { CR } from '../base/ascii';
import { Bytes, Column, concat, decodeLatin1, decodeUtf8, encodeUtf8, startsWith } from '../base/bytes';
import { type Place, quote, SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import { MAX_RECORD_BYTES } from '../base/limits';
import { countLines, skipBlanks } from '../base/search';
import { alignedCells } from '../records/formats/aligned';
import { Csv } from '../records/formats/csv';
import { filledLines } from '../records/formats/lines';
import { isRule, markdownCells } from '../records/formats/markdown';
import type { BatchReader } from './batch-reader';
import { Head } from './head';
import type { TextInput } from './sources/text-input';

/** A header is looked for among this many rows. */
export const MAX_PREAMBLE_ROWS = 50;

/** Excel's `sep=;` line, with its line end. */
export function findSepLine(bytes: Uint8Array): { delimiter: string; length: number } | undefined {
  const match = /^("?)sep=([^\r\n"])\1(?:\r\n?|\n|$)/i.exec(decodeLatin1(bytes.subarray(0, 16)));
  return match ? { delimiter: match[2], length: match[0].length } : undefined;
}

/** A line or row of a preamble. `end` lies past its line end. */
interface Row {
  bytes: Uint8Array;
  place: Place;
  end: number;
}

/** Where the preamble ends, and what stands above its header. */
interface Preamble {
  end: number;
  comments: Row[];
  titles: Row[];
}

export type HeaderLayout = Pick<
  InputSchema,
  'format' | 'delimiter' | 'cellStarts' | 'quote' | 'comment' | 'topComments' | 'header' | 'columns'
>;

/**
 * Reads past a `sep=` line, comments, title rows and a header. `bytes` is empty, or ends with a line end. The comments
 * that an `earlier` input's preamble has too are repeats, like the header, and not among the titles.
 */
export async function takePreamble(
  input: TextInput,
  reading: InputSchema,
  earlier?: Uint8Array,
): Promise<{ bytes: Uint8Array; titles: Omit<Row, 'end'>[] }> {
  for (let length = 1024; ; length *= 8) {
    const head = await Head.of(input, length);
    const found = findPreamble(head, reading, head.whole || length > MAX_RECORD_BYTES);
    if (!found) continue;
    input.text.skip(found.end);
    const taken = head.bytes.subarray(0, found.end);
    const ended = found.end === 0 || taken.at(-1) === input.newline;
    const known = new Set(earlier && found.comments.length > 0 ? decodeLatin1(earlier).split(/[\r\n]+/) : []);
    const comments = found.comments.filter(({ bytes }) => !known.has(decodeLatin1(bytes)));
    const titles = [...comments, ...found.titles].map(({ bytes, place }) => ({ bytes, place }));
    return { bytes: ended ? taken : concat([taken, encodeUtf8(reading.eol)]), titles };
  }
}

/** A preamble as the output has it: where other inputs keep CR from ending the output's lines, it ends none of these. */
export function withLineEnds(preamble: Uint8Array, { newline }: TextInput, { eol }: InputSchema): Uint8Array {
  if (newline !== CR || eol === '\r') return preamble;
  const lineEnd = [...encodeUtf8(eol)];
  return Uint8Array.from([...preamble].flatMap((byte) => (byte === CR ? lineEnd : byte)));
}

export function hasPreamble({ format, header, comment, topComments }: HeaderLayout): boolean {
  return format === 'csv' || header === true || comment !== undefined || topComments !== undefined;
}

/** The column names in the header of a text that is not a table. */
export function wordsOf(line: string): string[] {
  return line.trim().split(/\s+/);
}

/** Whether a line underlines a header, as `pip list` does. */
export function isUnderline(line: string): boolean {
  return /^[-=+|:\s]+$/.test(line) && /[-=]{2}/.test(line);
}

/** Just past the last of the lines at `from` that start with one of the marks. Blank lines may lie among them. */
export function commentsEnd({ bytes, input }: Head, from: number, marks: readonly string[]): number {
  const starts = marks.map(encodeUtf8);
  let end = from;
  for (let at = from, next; at < bytes.length; at = next) {
    next = bytes.indexOf(input.newline, at) + 1 || bytes.length;
    if (starts.some((mark) => startsWith(bytes.subarray(at), mark))) end = next;
    else if (skipBlanks(bytes, at, next) < next) break;
  }
  return end;
}

/** Undefined if it takes more of the input to tell, and `last` does not say that there is no more. */
export function findPreamble(head: Head, layout: HeaderLayout, last: boolean): Preamble | undefined {
  const { format, comment, topComments = comment === undefined ? [] : [comment], columns } = layout;
  const start = format === 'csv' ? (findSepLine(head.bytes)?.length ?? 0) : 0;
  const from = commentsEnd(head, start, topComments);
  if (
    !last &&
    topComments.length > 0 &&
    head.bytes.indexOf(head.input.newline, skipBlanks(head.bytes, from, head.bytes.length)) < 0
  ) {
    return undefined;
  }
  const comments = from > start ? rowsOf(head, head.read(filledLines, start, from - start)) : [];
  if (!columns) return { end: from, comments, titles: [] };
  const isHeader = (row?: Row): boolean =>
    row !== undefined && headerIdentity(cellsOf(row.bytes, layout)) === headerIdentity(columns);
  if (isHeader(comments.at(-1))) return { end: from, comments: comments.slice(0, -1), titles: [] };

  // Any amount of prose may stand above a Markdown table.
  const most = format === 'markdown' ? Infinity : MAX_PREAMBLE_ROWS;
  const reader = head.readFirst(format === 'csv' ? new Csv({ ...layout, blankRows: false }) : filledLines, from, most);
  const rows = rowsOf(head, reader, (above) => above.length === most || isHeader(above.at(-1)));
  const header = rows.findIndex(isHeader);
  if (header >= 0) {
    const below = rows.at(header + 1);
    const underlines =
      format === 'markdown' ? isRule : format === 'lines' || layout.delimiter === '|' ? isUnderline : undefined;
    if (underlines && !below && !last) return undefined;
    const end = below && underlines?.(decodeUtf8(below.bytes)) ? below.end : rows[header].end;
    const above = rows.slice(0, header);
    // The prose above a Markdown table is to it what comments are to others.
    return format === 'markdown' ? { end, comments: above, titles: [] } : { end, comments, titles: above };
  }
  if (!last && rows.length < most) return undefined;
  if (rows.length === 0 && head.whole) return { end: head.bytes.length, comments, titles: [] };
  throw new SortError(
    'bad-input',
    `This file starts with ${quote(rows.length > 0 ? decodeUtf8(rows[0].bytes) : '')}, and lacks the header of the others, ` +
      `${quote(columns.join(format === 'markdown' ? ' | ' : (layout.delimiter ?? ' ')))}. Give every file the same columns, or sort them separately.`,
    { place: rows.at(0)?.place ?? reader.placeOf(0) },
  );
}

/** Copies of a reader's records, up to the one that `isLast` picks. */
function rowsOf({ bytes, input }: Head, reader: BatchReader, isLast?: (above: Row[]) => boolean): Row[] {
  const { records } = reader.batch;
  const rows: Row[] = [];
  for (let i = 0, at = 0, line = input.firstLine, done = false; i < records.count && !done; at = records.start[i++]) {
    done = isLast?.(rows) ?? false;
    line += countLines(bytes.subarray(at, records.start[i]), input.newline);
    const end = bytes.indexOf(input.newline, records.end[i]) + 1 || bytes.length;
    rows.push({ bytes: records.at(i).slice(), place: { input: input.listed.name, line, column: 1 }, end });
  }
  return rows;
}

/** The names in a header, or the cells of any one row. */
export function cellsOf(
  row: Uint8Array | string,
  layout: Pick<HeaderLayout, 'format' | 'delimiter' | 'cellStarts' | 'quote'>,
): string[] {
  const { format, delimiter, cellStarts } = layout;
  if (format === 'csv') {
    const records = new Column(Bytes.from(row));
    records.push(0, records.bytes.length);
    return new Csv(layout).cells(records, 0, new Column());
  }
  const line = typeof row === 'string' ? row : decodeUtf8(row);
  if (format === 'markdown') return markdownCells(line);
  if (cellStarts) return alignedCells(line, cellStarts);
  return delimiter === undefined ? wordsOf(line) : line.split(delimiter).map((cell) => cell.trim());
}

/** Headers agree whatever their quoting, padding, letter case and empty cells at the end. */
function headerIdentity(cells: string[]): string {
  return JSON.stringify(cells.slice(0, cells.findLastIndex(Boolean) + 1)).toLowerCase();
}
