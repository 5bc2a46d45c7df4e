import { Bytes } from '../../bytes';
import { SortError } from '../../errors';
import { fitsType } from '../../keys/guess';
import type { FormatName, JobOptions } from '../../options';
import type { Reading } from '../../reading';
import { TIMESTAMP } from '../formats/log';
import { StampFinder } from '../formats/stamp';
import type { Head } from '../read/head';
import { endingOf, type Listed } from '../read/list';
import { findSepLine } from '../read/preamble';
import { commasAreInNumbers, guessDelimiter, parseDelimiter, readRows, type Rows } from './delimiter';
import { foldName, guessHeaderRow } from './header';
import type { Sample } from './sample';

export type GuessedLayout = Pick<Reading, 'format' | 'delimiter' | 'header' | 'columns'>;

export interface LayoutHints {
  options: JobOptions;
  /** What the keys and `hashField` ask for, the whole record aside. */
  fields: string[];
  listed: readonly Listed[];
  /** Forbids guessing `numbers`, which would rewrite the lines of the text that it replaces. */
  replacing?: boolean;
}

const FORMAT_BY_ENDING = new Map<string, FormatName>([
  ['.csv', 'csv'],
  ['.tsv', 'csv'],
  ['.tab', 'csv'],
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
]);

export function isPosition(field: string): boolean {
  return /^\d+$/.test(field);
}

/** What a record is and, for a table, its delimiter and header. */
export function guessLayout(sample: Sample, hints: LayoutHints): GuessedLayout {
  const { options, fields } = hints;
  const head = sample.heads.find(({ bytes }) => /\S/.test(bytes.toString('latin1', 0, 256))) ?? sample.heads.at(0);
  const format = options.format === undefined || options.format === 'auto' ? formatByName(hints) : options.format;
  if (format === 'csv') return guessTable(head, sample, hints);
  if (format) return { format };
  if (options.delimiter !== undefined || options.header === true) return guessTable(head, sample, hints);
  if (head && findSepLine(head.bytes)) return guessTable(head, sample, hints);

  const lines = sample.firstLines();
  const names = fields.filter((field) => !isPosition(field));
  if (lines.length > 0 && lines.every((line) => /^\s*\{\s*".*\}\s*$/s.test(line))) {
    return { format: fields.length > 0 ? 'jsonl' : 'lines' };
  }
  const stamps = findStamps(lines);
  const isLog = isStamped(lines, stamps, head) && names.every((name) => foldName(name) === TIMESTAMP.name);
  if (isLog && stamps[0]) return { format: 'log' };

  const candidate = head && guessDelimiter(head);
  const oneNumberALine = candidate?.rows.delimiter === ',' && fields.length === 0 && commasAreInNumbers(lines);
  if (candidate?.clear && !oneNumberALine) {
    const table = tableOf(candidate.rows, hints);
    // A table whose rows start with a stamp is told from a log by its header.
    if (!isLog || (table.header && table.columns?.length === candidate.width)) return table;
  }
  if (isLog) return { format: 'log' };
  if (names.length > 0) return guessTable(head, sample, hints);
  return { format: !hints.replacing && fields.length === 0 && areNumbers(lines, options) ? 'numbers' : 'lines' };
}

function formatByName({ listed }: LayoutHints): FormatName | undefined {
  const named = listed.flatMap((input) => {
    const format = FORMAT_BY_ENDING.get(endingOf(input));
    return format ? [{ format, name: input.name }] : [];
  });
  const other = named.find(({ format }) => format !== named[0].format);
  if (!other) return named.at(0)?.format;
  const message = `${named[0].name} and ${other.name} are of different formats, and one job reads one.`;
  throw new SortError('bad-input', message, { option: 'format' });
}

function guessTable(head: Head | undefined, sample: Sample, hints: LayoutHints): GuessedLayout {
  const { options, listed } = hints;
  const tabbed = listed.some((input) => ['.tsv', '.tab'].includes(endingOf(input)));
  const given = options.delimiter ?? (head && findSepLine(head.bytes)?.delimiter);
  const usual = tabbed ? '\t' : ',';
  if (!head) return { format: 'csv', delimiter: parseDelimiter(given ?? usual), header: options.header ?? false };
  if (given !== undefined) return tableOf(readRows(head, parseDelimiter(given)), hints);
  if (tabbed && head.bytes.includes('\t')) return tableOf(readRows(head, usual), hints);

  const [first, ...rest] = sample.firstLines();
  // Where the comma is the decimal mark, a spreadsheet saves one column with no delimiter in sight.
  if (rest.some((line) => line.includes(',')) && !first.includes(',') && commasAreInNumbers(rest)) {
    return tableOf(readRows(head, tabbed ? usual : ';'), hints);
  }
  const candidate = guessDelimiter(head);
  const convincing = candidate && (candidate.clear || (candidate.rows.cells[0].length > 1 && !tabbed));
  return tableOf(convincing ? candidate.rows : readRows(head, usual), hints);
}

function tableOf(rows: Rows, { options, fields, listed }: LayoutHints): GuessedLayout {
  const row = guessHeaderRow(rows, {
    header: options.header,
    expected: listed.some((input) => FORMAT_BY_ENDING.get(endingOf(input)) === 'csv'),
    names: fields.filter((field) => !isPosition(field)),
  });
  const { delimiter } = rows;
  if (row === undefined) return { format: 'csv', delimiter, header: false };
  return { format: 'csv', delimiter, header: true, columns: rows.cells[row] };
}

function findStamps(lines: string[]): boolean[] {
  const finder = new StampFinder();
  const bytes = new Bytes();
  return lines.slice(0, 100).map((line) => {
    bytes.length = 0;
    bytes.append(Buffer.from(line));
    return finder.find(bytes, 0, bytes.length);
  });
}

/** Stack traces may outnumber the entries, so indented lines do not count, and a `.log` file needs only one stamp. */
function isStamped(lines: string[], stamps: boolean[], head?: Head): boolean {
  const stamped = stamps.filter(Boolean).length;
  if (stamped === 0) return false;
  if (stamps[0] && stamped > 1) return true;
  if (head && /\.log(?:[.-][\d.-]+)?(?:\.gz)?$/i.test(head.input.listed.name)) return true;
  return 2 * stamped >= stamps.filter((_, index) => !/^\s/.test(lines[index])).length;
}

function areNumbers(lines: string[], { boundaries = [] }: JobOptions): boolean {
  const isNumber = (word: unknown): boolean => !Array.isArray(word) && fitsType(String(word), 'number');
  if (boundaries.length > 0 && boundaries.every(isNumber)) return true;
  const words = lines
    .join(' ')
    .trim()
    .split(/[ \t\v\f]+/, 200);
  let allowed = words.length / 10;
  return lines.length > 0 && words.every((word) => isNumber(word) || --allowed >= 0);
}
