import { mode } from 'd3-array';
import { decodeLatin1 } from '../../base/bytes';
import { badOption, quote } from '../../base/errors';
import { alignedCells } from '../../records/formats/aligned';
import { filledLines } from '../../records/formats/lines';
import { fitsType } from '../../records/keys/guess';
import type { Head } from '../head';
import { commentsEnd, isUnderline, wordsOf } from '../preamble';
import { parseDelimiter } from './delimiter';
import { type Clues, givenFormat } from './detector';
import { foldName, isPosition } from './fields';
import { hasName, isUsualName, judge } from './header';

/** Text whose columns are set apart by blanks, as `ps` prints it. */
export interface Columns {
  topComments?: string[];
  /** The line that names them. */
  header?: string;
  /** The first lines below it, blank ones aside. */
  rows: string[];
}

/** Commands put a line or two above their header, as `netstat` and `vmstat` do. */
const MAX_TITLES = 8;
const ROWS_TO_ALIGN = 21;
const MAX_ROWS = 200;
/** One wide value is enough to move a column's edge. */
const MAX_ROWS_UNDER_NAMES = 20_000;

/** With the format given, every line is a record unless an option or a key says otherwise. */
export function findColumns({ head, options, fields }: Clues): Columns {
  if (!head) return { rows: [] };
  const { comment, header, delimiter } = options;
  const names = fields.filter((field) => !isPosition(field));
  const most = names.length > 0 ? MAX_ROWS_UNDER_NAMES : MAX_ROWS;
  const guesses = !givenFormat(options);
  const isListing = /^total \S+\s+[-dl][-r][-w]/.test(decodeLatin1(head.bytes.subarray(0, 40)));
  const usualMarks = guesses || header || names.length > 0 ? [isListing ? 'total ' : '#'] : [];
  const marks = comment === undefined ? usualMarks : [comment];
  const from = commentsEnd(head, 0, marks);
  const all = linesAt(head, from, most);
  const below = from > 0 || comment !== undefined ? all.filter((line) => !line.startsWith(marks[0])) : all;
  // Comments all over a text are lines like any other, until a key asks for a column.
  const hasComments =
    from > 0 && (comment !== undefined || ((fields.length > 0 || below.length === all.length) && areRows(below)));
  const lines = hasComments || from === 0 ? below : linesAt(head, 0, most);
  const top = hasComments ? { topComments: marks } : {};
  if (header === false || lines.length === 0) return { ...top, rows: lines };

  const isNamed = (line: string): boolean =>
    names.length > 0 &&
    names.every((name) =>
      delimiter === undefined ? spanOf(line, name) : hasName(line.split(parseDelimiter(delimiter)), name),
    );
  const last = hasComments ? head.lines(0, from).at(-1)?.trimEnd() : undefined;
  if (last !== undefined && !isNamed(lines[0]) && isNamed(last.replace(/^#+/, ' ')))
    return { ...top, header: last, rows: lines };
  const found = guesses || names.length > 0 ? findHeader(lines, fields.length > 0) : -1;
  const isFound = found >= 0 && (isNamed(lines[found]) || (guesses && !header));
  if (!isFound && !header && !isNamed(lines[0])) return { ...top, rows: lines };
  const row = isFound && !isNamed(lines[0]) ? found : 0;
  return { ...top, header: lines[row], rows: lines.slice(isUnderline(lines.at(row + 1) ?? '') ? row + 2 : row + 1) };
}

function linesAt(head: Head, from: number, most: number): string[] {
  const { records } = head.readFirst(filledLines, from, most).batch;
  return Array.from({ length: Math.min(records.count, most) }, (_, index) => records.text(index));
}

/** Whether the lines under some comments are a table's: even, or with a column of numbers. */
function areRows(lines: string[]): boolean {
  const rows = lines.slice(0, MAX_ROWS).map(wordsOf);
  if (rows.length < 2) return false;
  const isEven = rows[0].length > 1 && rows.every(({ length }) => length === rows[0].length);
  return isEven || judge(rows, 1) === 'data' || judge(rows, 0) === 'data';
}

/** The line of names that stands right above the first row, or -1. */
function findHeader(lines: string[], hasKey: boolean): number {
  const rows = lines.slice(0, MAX_TITLES + ROWS_TO_ALIGN).map(wordsOf);
  for (let row = 0; row < Math.min(MAX_TITLES, lines.length - 2); row++) {
    if (!mayBeNames(rows[row]) || isUnderline(lines[row])) continue;
    if (isUnderline(lines[row + 1]) && (rows[row + 1].length > 1 || isPadded(lines[row]))) return row;
    const verdict = judge(rows, row);
    if (verdict === 'data') return -1;
    // A title is as unlike the rows as the header under it is.
    const isTitle = mayBeNames(rows[row + 1]) && judge(rows, row + 1) === 'names';
    if (!isTitle && standsOut(lines.slice(row, row + ROWS_TO_ALIGN), verdict === 'names', row > 0, hasKey)) return row;
  }
  return -1;
}

/** Whether the first line heads a table. It takes more than a word above numbers, which prose and code have too. */
function standsOut([line, ...body]: string[], breaksType: boolean, hasTitle: boolean, hasKey: boolean): boolean {
  const names = wordsOf(line);
  const rows = body.map(wordsOf);
  if (names.some((name, column) => name.endsWith(':') || rows.every((words) => words[column] === name))) return false;
  const isCapitals = /\p{Lu}{2}/u.test(line) && !/\p{Ll}/u.test(line);
  const isAligned = 2 * [line, ...body].filter(isPadded).length > body.length;
  if (!breaksType) return isCapitals && isAligned && !hasTitle && body.every((row) => /\p{Ll}/u.test(row));
  if (hasTitle) return isAligned && isPadded(line);
  const isEven = rows.every(({ length }) => length === names.length) && (isCapitals || rows.length > 3);
  const numbers = rows[0].filter((word) => fitsType(word, 'number')).length;
  return (isAligned || isEven) && (hasKey || numbers > 1 || !/(?:^|\s)\p{Ll}/u.test(line) || names.some(isUsualName));
}

export function isPadded(line: string): boolean {
  return /\S(?: {2}| ?\t)\s*\S/.test(line);
}

function mayBeNames(words: string[]): boolean {
  return words.length > 1 && !words.some((word) => /^[-+]?[\d.,:]+$/.test(word));
}

/** Where a name stands in a header, as one or several whole words. */
function spanOf(header: string, name: string): [number, number] | undefined {
  const at = ` ${header.toLowerCase().replaceAll('\t', ' ')} `.indexOf(` ${foldName(name)} `);
  return at < 0 ? undefined : [at, at + foldName(name).length];
}

/**
 * Where the columns start, if the names that keys ask for need that. Empty cells, and blanks in cells or names, shift a
 * row's words, but not the gaps that run down all the lines.
 */
export function findCellStarts({ header = '', rows }: Columns, names: string[]): number[] | undefined {
  const width = wordsOf(header).length;
  if (names.length === 0 || header.startsWith('#') || rows.every((row) => wordsOf(row).length === width))
    return undefined;
  const lines = [header, ...rows];
  if (lines.some((line) => line.includes('\t'))) return undefined;
  const filled = Array.from({ length: header.trimEnd().length }, (_, at) =>
    lines.some((line) => (line[at] ?? ' ') !== ' ') ? 'x' : ' ',
  );
  const named = [...filled.join('').matchAll(/( *)(x+)/g)].filter(({ 0: run, index }) =>
    header.slice(index, index + run.length).trim(),
  );
  const starts = named.map(({ 1: gap, index }, column) => {
    // A column that is flush right grows into the gap on its left.
    const isFlushLeft =
      header[index + gap.length] !== ' ' &&
      !rows.some((row) => /^ +\S/.test(row.slice(index + gap.length, index + named[column][0].length)));
    return index === 0 ? 0 : index + (isFlushLeft ? gap.length : 1);
  });
  // The first column may have no name, as in `free`.
  if (starts[0] > 0) starts.unshift(0);
  return names.every((name) => hasName(alignedCells(header, starts), name)) ? starts : undefined;
}

/** The position of the word that stands under a name, if that is not the position of the name. */
export function wordUnder({ header = '', rows }: Columns, name: string): string | undefined {
  const line = header.replace(/^#+/, (mark) => ' '.repeat(mark.length));
  const span = isPosition(name) ? undefined : spanOf(line, name);
  if (!span) return undefined;
  let word = line.slice(0, span[0]).match(/\S+/g)?.length ?? 0;
  if (rows.some((row) => wordsOf(row).length !== wordsOf(line).length)) {
    const under = rows.map((row) =>
      [...row.matchAll(/\S+/g)].findIndex(({ 0: text, index }) => index < span[1] && index + text.length > span[0]),
    );
    const usual = mode(under);
    if (usual >= 0 && under.filter((index) => index === usual).length >= 0.9 * rows.length) word = usual;
    else if (rows.some((row) => wordsOf(row).length < wordsOf(line).length)) {
      const message = `The rows do not line up under ${quote(name)}. Name the field by the position of its word, or by its characters.`;
      throw badOption('keys', message);
    }
  }
  return foldName(wordsOf(header).at(word) ?? '') === foldName(name) ? undefined : `${word + 1}`;
}
