import { TAB } from '../../base/ascii';
import { SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import type { FormatName, JobOptions } from '../../base/options';
import { guessType } from '../../records/keys/guess';
import type { Head } from '../head';
import { findSepLine, wordsOf } from '../preamble';
import type { InputFile } from '../sources/list';
import { commasAreInNumbers, guessDelimiter, parseDelimiter, readRows, type Rows } from './delimiter';
import { refuseDocument } from './documents';
import { foldName, isPosition } from './fields';
import { guessHeaderRow } from './header';
import { areLooseNumbers, numbersPerRow, rowsOrNumbers } from './number-layout';
import type { Sample } from './sample';
import { guessStamps } from './stamps';

export interface GuessedLayout extends Pick<
  InputSchema,
  'format' | 'delimiter' | 'header' | 'columns' | 'tentative' | 'blankRows'
> {
  /** The most cells in a table's first rows. */
  width?: number;
  /** Of lines that are even rows of numbers: how many each holds. */
  rowNumbers?: number;
}

/** What the result is for. */
export interface Purpose {
  /** Forbids guessing `numbers`, which would rewrite the lines of the text that it replaces. */
  replacing?: boolean;
  /** One text keeps even rows of numbers whole. Parts may be meant to hold the rows or the numbers. */
  inParts?: boolean;
}

export interface LayoutHints extends Purpose {
  options: JobOptions;
  /** What the keys and `hashField` ask for, the whole record aside. */
  fields: string[];
  listed: readonly InputFile[];
}

const TABLE_ENDING = /\.(?:csv|tsv|tab)(?:\.gz)?$/i;
const TABBED_ENDING = /\.(?:tsv|tab)(?:\.gz)?$/i;
const JSON_LINES_ENDING = /\.(?:jsonl|ndjson)(?:\.gz)?$/i;

export function givenFormat({ format }: JobOptions): FormatName | undefined {
  return format === 'auto' ? undefined : format;
}

/** What a record is and, for a table, its delimiter and header. */
export function guessLayout(sample: Sample, hints: LayoutHints): GuessedLayout {
  const { options, fields } = hints;
  const head = sample.telling();
  const format = givenFormat(options) ?? formatByName(hints);
  if (!format) sample.heads.forEach(refuseDocument);
  if (format === 'csv') return guessTable(head, sample, hints);
  if (format === 'lines' || format === 'numbers') return wordsLayout(format, sample, hints);
  if (format) return { format };
  if (options.delimiter !== undefined || (head && findSepLine(head.bytes))) return guessTable(head, sample, hints);
  if (!head) return fields.every(isPosition) ? guessPlain(sample, hints) : guessTable(head, sample, hints);

  const { lines } = sample;
  if (lines.length > 0 && lines.every((line) => /^\s*\{\s*".*\}\s*$/s.test(line))) {
    return { format: fields.length > 0 ? 'jsonl' : 'lines' };
  }
  const stamps = options.header ? undefined : guessStamps(lines, head.input.listed.name);
  // A table whose rows start with a stamp is told from a log by its header, or by a key that asks for one of its cells.
  const wantsCell = stamps?.fillsCell && fields.some(isPosition);
  if (stamps?.onFirstLine && !wantsCell) return { format: 'log' };

  const candidate = guessDelimiter(head);
  if (candidate?.clear) {
    const table = tableOf(candidate.rows, hints);
    const isTable = stamps
      ? wantsCell || table.columns?.length === candidate.width
      : fields.length > 0 || !sortsBetterWhole(table, candidate.rows, lines);
    if (isTable) return table;
  }
  return stamps ? { format: 'log' } : guessPlain(sample, hints, head);
}

/** Some lines are as even as a table's rows, yet without a key nobody wants them sorted by their first cell. */
function sortsBetterWhole({ header }: GuessedLayout, { delimiter, cells }: Rows, lines: string[]): boolean {
  const firstCells = cells.map(([first]) => first);
  if (!firstCells.some(Boolean)) return true;
  if (delimiter !== ',') return false;
  if (commasAreInNumbers(lines[0].includes(',') ? lines : lines.slice(1))) return true;
  const isProse = lines.every((line) => !/,\S|"/.test(line));
  return isProse && !header && guessType(firstCells) === 'text';
}

/** For a text that is neither a log nor clearly a table. */
function guessPlain(sample: Sample, hints: LayoutHints, head?: Head): GuessedLayout {
  const { options, fields, replacing, inParts } = hints;
  if (options.header || !fields.every(isPosition)) {
    // Columns set apart by blanks, as `ps` prints them, are lines. Anything else with a header is a table.
    const first = sample.lines.at(0) ?? '';
    const words = wordsOf(first).map(foldName);
    const fits = (field: string): boolean => words.length > 1 && (isPosition(field) || words.includes(foldName(field)));
    const spaced = !/[,;\t|]/.test(first) && fields.every(fits);
    return spaced ? wordsLayout('lines', sample, hints) : guessTable(head, sample, hints);
  }
  const rowNumbers = numbersPerRow(sample);
  if (rowNumbers && inParts && fields.length === 0 && !options.keys?.length) throw rowsOrNumbers(rowNumbers);
  if (rowNumbers || replacing || fields.length > 0 || !areLooseNumbers(sample)) return { format: 'lines', rowNumbers };
  return { format: 'numbers', ...(!sample.whole && { tentative: true }) };
}

/** The first line is a header only if the user says so, or names one of its words. */
function wordsLayout(format: 'lines' | 'numbers', sample: Sample, { options, fields }: LayoutHints): GuessedLayout {
  const { lines } = sample;
  if (lines.length === 0) return { format };
  const columns = wordsOf(lines[0]);
  const named = fields.some((field) => !isPosition(field) && columns.map(foldName).includes(foldName(field)));
  if (options.header ?? named) return { format, header: true, columns };
  return format === 'lines' ? { format, rowNumbers: numbersPerRow(sample) } : { format };
}

function formatByName({ listed }: LayoutHints): FormatName | undefined {
  const table = listed.find(({ name }) => TABLE_ENDING.test(name));
  const json = listed.find(({ name }) => JSON_LINES_ENDING.test(name));
  if (!table || !json) return table ? 'csv' : json && 'jsonl';
  const message = `${table.name} and ${json.name} are of different formats, and one job reads one.`;
  throw new SortError('bad-input', message, { option: 'format' });
}

function guessTable(head: Head | undefined, sample: Sample, hints: LayoutHints): GuessedLayout {
  const { options, listed } = hints;
  const tabbed = listed.some(({ name }) => TABBED_ENDING.test(name));
  const given = options.delimiter ?? (head && findSepLine(head.bytes)?.delimiter);
  const usual = tabbed ? '\t' : ',';
  if (!head) return { format: 'csv', delimiter: parseDelimiter(given ?? usual), header: false };
  if (given !== undefined) return tableOf(readRows(head, parseDelimiter(given)), hints);
  if (tabbed && head.bytes.includes(TAB)) return tableOf(readRows(head, usual), hints);

  const [first, ...rest] = sample.lines;
  // Where the comma is the decimal mark, a spreadsheet saves one column with no delimiter in sight.
  if (rest.some((line) => line.includes(',')) && !first.includes(',') && commasAreInNumbers(rest)) {
    return tableOf(readRows(head, tabbed ? usual : ';'), hints);
  }
  const candidate = guessDelimiter(head);
  // Ragged rows or a title must not hide the delimiter, and a stray `;` in one column must not pass for it.
  const convincing = candidate && (candidate.clear || (!tabbed && candidate.partsMost));
  return tableOf(convincing ? candidate.rows : readRows(head, usual), hints);
}

function tableOf(rows: Rows, { options, fields, listed }: LayoutHints): GuessedLayout {
  const row = guessHeaderRow(rows, {
    header: options.header,
    expected: listed.some(({ name }) => TABLE_ENDING.test(name)),
    names: fields.filter((field) => !isPosition(field)),
  });
  const { delimiter, cells } = rows;
  const width = Math.max(0, ...cells.map(({ length }) => length));
  const table = { format: 'csv', delimiter, width, ...(width === 1 && { blankRows: true }) } as const;
  return row === undefined ? { ...table, header: false } : { ...table, header: true, columns: cells[row] };
}
