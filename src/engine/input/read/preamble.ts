import { Column } from '../../bytes';
import { type Place, quote, SortError } from '../../errors';
import { MAX_RECORD_BYTES } from '../../limits';
import type { Reading } from '../../reading';
import { Csv } from '../formats/csv';
import { countLines } from '../search';
import { Head } from './head';
import type { TextInput } from './text-input';

/** A header is looked for among this many rows. */
export const MAX_PREAMBLE_ROWS = 50;

/** Excel's `sep=;` line, with its line end. */
export function findSepLine(bytes: Buffer): { delimiter: string; length: number } | undefined {
  const match = /^("?)sep=([^\r\n"])\1(?:\r\n?|\n|$)/i.exec(bytes.toString('latin1', 0, 16));
  return match ? { delimiter: match[2], length: match[0].length } : undefined;
}

interface Preamble {
  /** Ends with a line end, unless it is empty. */
  bytes: Buffer;
  lines: number;
  /** The rows above the header. */
  titles: { bytes: Uint8Array; place: Place }[];
}

/** Reads past a table's `sep=` line, title rows and header. */
export async function takePreamble(input: TextInput, reading: Reading): Promise<Preamble> {
  for (let length = 1024; ; length *= 8) {
    const head = await Head.of(input, length);
    const found = findPreamble(head, reading, head.whole || length > MAX_RECORD_BYTES);
    if (!found) continue;
    input.text.skip(found.end);
    const taken = head.bytes.subarray(0, found.end);
    const ended = found.end === 0 || taken.at(-1) === input.newline;
    const bytes = ended ? taken : Buffer.concat([taken, Buffer.from(reading.eol)]);
    return { bytes, lines: countLines(bytes, input.newline), titles: found.titles };
  }
}

/** Undefined if it takes more of the input to tell, and there is more. */
export function findPreamble(
  head: Head,
  { delimiter, columns }: Pick<Reading, 'delimiter' | 'columns'>,
  last: boolean,
): { end: number; titles: Preamble['titles'] } | undefined {
  const from = findSepLine(head.bytes)?.length ?? 0;
  if (!columns) return { end: from, titles: [] };
  const csv = new Csv(delimiter);
  const rows = head.records(csv, from);
  const titles: Preamble['titles'] = [];
  const values = new Column();
  const expected = headerIdentity(columns);
  for (let row = 0; row < Math.min(rows.count, MAX_PREAMBLE_ROWS); row++) {
    if (headerIdentity(csv.cells(rows, row, values)) === expected) {
      return { end: head.bytes.indexOf(head.input.newline, rows.end[row]) + 1 || head.bytes.length, titles };
    }
    titles.push({ bytes: Buffer.from(rows.at(row)), place: head.placeOf(rows.start[row]) });
  }
  if (!last && rows.count < MAX_PREAMBLE_ROWS) return undefined;
  if (rows.count === 0 && head.whole) return { end: head.bytes.length, titles };
  throw new SortError(
    'bad-input',
    `The header is ${quote(rows.count > 0 ? rows.at(0).toString() : '')} here, but ${quote(columns.join(delimiter))} ` +
      'in the first input. Give every file the same columns, or sort them separately.',
    { place: titles[0]?.place ?? head.placeOf(0) },
  );
}

/** Headers agree whatever their quoting, padding, letter case and empty cells at the end. */
function headerIdentity(cells: string[]): string {
  return JSON.stringify(cells.slice(0, cells.findLastIndex(Boolean) + 1)).toLowerCase();
}
