import { Column, concat, decodeLatin1, encodeUtf8 } from '../base/bytes';
import { type Place, quote, SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import { MAX_RECORD_BYTES } from '../base/limits';
import { Csv } from '../records/formats/csv';
import { filledLines } from '../records/formats/lines';
import { Head } from './head';
import type { TextInput } from './sources/text-input';

/** A header is looked for among this many rows. */
export const MAX_PREAMBLE_ROWS = 50;

/** Excel's `sep=;` line, with its line end. */
export function findSepLine(bytes: Uint8Array): { delimiter: string; length: number } | undefined {
  const match = /^("?)sep=([^\r\n"])\1(?:\r\n?|\n|$)/i.exec(decodeLatin1(bytes.subarray(0, 16)));
  return match ? { delimiter: match[2], length: match[0].length } : undefined;
}

/** Where the preamble ends, and the rows above its header. */
interface Preamble {
  end: number;
  titles: { bytes: Uint8Array; place: Place }[];
}

export type HeaderLayout = Pick<InputSchema, 'format' | 'delimiter' | 'columns'>;

/** Reads past a `sep=` line, title rows and a header. `bytes` is empty, or ends with a line end. */
export async function takePreamble(
  input: TextInput,
  reading: InputSchema,
): Promise<{ bytes: Uint8Array; titles: Preamble['titles'] }> {
  for (let length = 1024; ; length *= 8) {
    const head = await Head.of(input, length);
    const found = findPreamble(head, reading, head.whole || length > MAX_RECORD_BYTES);
    if (!found) continue;
    input.text.skip(found.end);
    const taken = head.bytes.subarray(0, found.end);
    const ended = found.end === 0 || taken.at(-1) === input.newline;
    return { bytes: ended ? taken : concat([taken, encodeUtf8(reading.eol)]), titles: found.titles };
  }
}

export function hasPreamble({ format, header }: Pick<InputSchema, 'format' | 'header'>): boolean {
  return format === 'csv' || header === true;
}

/** The column names in the header of a text that is not a table. */
export function wordsOf(line: string): string[] {
  return line.trim().split(/\s+/);
}

/** Undefined if it takes more of the input to tell, and `last` does not say that there is no more. */
export function findPreamble(head: Head, layout: HeaderLayout, last: boolean): Preamble | undefined {
  const { format, delimiter, columns } = layout;
  const from = format === 'csv' ? (findSepLine(head.bytes)?.length ?? 0) : 0;
  if (!columns) return { end: from, titles: [] };
  const csv = format === 'csv' ? new Csv(delimiter) : undefined;
  const reader = head.readFirst(csv ?? filledLines, from, MAX_PREAMBLE_ROWS);
  const rows = reader.batch.records;
  const titles: Preamble['titles'] = [];
  const values = new Column(rows.bytes);
  const expected = headerIdentity(columns);
  for (let row = 0; row < Math.min(rows.count, MAX_PREAMBLE_ROWS); row++) {
    if (headerIdentity(csv?.cells(rows, row, values) ?? wordsOf(rows.text(row))) === expected) {
      return { end: head.bytes.indexOf(head.input.newline, rows.end[row]) + 1 || head.bytes.length, titles };
    }
    titles.push({ bytes: rows.at(row).slice(), place: reader.placeOf(rows.start[row]) });
  }
  if (!last && rows.count < MAX_PREAMBLE_ROWS) return undefined;
  if (rows.count === 0 && head.whole) return { end: head.bytes.length, titles };
  throw new SortError(
    'bad-input',
    `This file starts with ${quote(rows.count > 0 ? rows.text(0) : '')}, and lacks the header of the others, ` +
      `${quote(columns.join(delimiter ?? ' '))}. Give every file the same columns, or sort them separately.`,
    { place: titles[0]?.place ?? reader.placeOf(0) },
  );
}

/** Headers agree whatever their quoting, padding, letter case and empty cells at the end. */
function headerIdentity(cells: string[]): string {
  return JSON.stringify(cells.slice(0, cells.findLastIndex(Boolean) + 1)).toLowerCase();
}
