import { mode } from 'd3-array';
import { decodeLatin1, decodeUtf8 } from '../../base/bytes';
import { filledLines } from '../../records/formats/lines';
import type { Head } from '../head';
import { commentsEnd, isUnderline, wordsOf } from '../preamble';
import { parseDelimiter } from './delimiter';
import { type Clues, givenFormat } from './detector';
import { foldName, isPosition } from './fields';
import { hasName, judge } from './header';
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
const MAX_ROWS = 200;
/** The last column runs to the end of its line. */
const MAX_LINE = 9999;

/** With the format given, every line is a record unless an option or a key says otherwise. */
export function findColumns({ head, options, fields }: Clues): Columns {
  if (!head) return { rows: [] };
  const { comment, header, delimiter } = options;
  const names = fields.filter((field) => !isPosition(field));
  const guesses = !givenFormat(options);
  const isListing = /^total \S+\s+[-dl][-r][-w]/.test(decodeLatin1(head.bytes.subarray(0, 40)));
  const usualMarks = guesses || header || names.length > 0 ? [isListing ? 'total ' : '#'] : [];
  const marks = comment === undefined ? usualMarks : [comment];
  const from = commentsEnd(head, 0, marks);
  const all = linesAt(head, from);
  const below = from > 0 || comment !== undefined ? all.filter((line) => !line.startsWith(marks[0])) : all;
  // Comments all over a text are lines like any other, until a key asks for a column.
  const hasComments =
    from > 0 && (comment !== undefined || ((fields.length > 0 || below.length === all.length) && areRows(below)));
  const lines = hasComments || from === 0 ? below : linesAt(head, 0);
  const top = hasComments ? { topComments: marks } : {};
  if (header === false || lines.length === 0) return { ...top, rows: lines };

  const isNamed = (line: string): boolean =>
    names.length > 0 &&
    names.every((name) =>
      delimiter === undefined ? spanOf(line, name) : hasName(line.split(parseDelimiter(delimiter)), name),
    );
  const last = hasComments
    ? decodeUtf8(head.bytes.subarray(0, from))
        .trimEnd()
        .split(/[\r\n]/)
        .at(-1)
    : undefined;
  if (last !== undefined && !isNamed(lines[0]) && isNamed(last.replace(/^#+/, ' ')))
    return { ...top, header: last, rows: lines };
  const found = guesses || names.length > 0 ? findHeader(lines) : -1;
  const row = isNamed(lines[0])
    ? 0
    : found >= 0 && (isNamed(lines[found]) || (guesses && !header))
      ? found
      : header
        ? 0
        : -1;
  if (row < 0) return { ...top, rows: lines };
  return { ...top, header: lines[row], rows: lines.slice(isUnderline(lines.at(row + 1) ?? '') ? row + 2 : row + 1) };
}

function linesAt(head: Head, from: number): string[] {
  const { records } = head.readFirst(filledLines, from, MAX_ROWS).batch;
  return Array.from({ length: Math.min(records.count, MAX_ROWS) }, (_, index) => records.text(index));
}

/** Whether the lines under some comments are a table's: even, or with a column of numbers. */
function areRows(lines: string[]): boolean {
  const rows = lines.map(wordsOf);
  if (rows.length < 2) return false;
  const isEven = rows[0].length > 1 && rows.every(({ length }) => length === rows[0].length);
  return isEven || judge(rows, 1) === 'data' || judge(rows, 0) === 'data';
}

/** The line of names that stands right above the first row, or -1. It takes more than a word above numbers: prose has that too. */
function findHeader(lines: string[]): number {
  const rows = lines.map(wordsOf);
  const isAligned = (line: string): boolean => /\S(?: {2}| ?\t)\s*\S|^ +\S/.test(line);
  for (let row = 0; row < Math.min(MAX_TITLES, lines.length - 2); row++) {
    const [line, names] = [lines[row], rows[row]];
    if (!mayBeNames(names) || isUnderline(line)) continue;
    if (isUnderline(lines[row + 1]) && (rows[row + 1].length > 1 || isAligned(line))) return row;
    const body = rows.slice(row + 1, row + 21);
    const isSpaced = lines.slice(row, row + 21).filter(isAligned).length > body.length / 2;
    const isEven = body.every(({ length }) => length === names.length);
    const isCapitals =
      !/\p{Ll}/u.test(line) && /\p{Lu}{2}/u.test(line) && body.some((words) => !/^[\p{Lu}\s]*$/u.test(words.join('')));
    const standsOut = row > 0 ? isSpaced && isAligned(line) : isSpaced || (isEven && (isCapitals || body.length > 3));
    // A title may be followed by the real header, and a row by other rows.
    const verdict = judge(rows, row);
    if (verdict === 'data') return -1;
    if (
      standsOut &&
      (verdict === 'names'
        ? !mayBeNames(rows[row + 1]) || judge(rows, row + 1) !== 'names'
        : isCapitals && isSpaced && row === 0 && lines.slice(1).every((other) => /\p{Ll}/u.test(other)))
    )
      return row;
  }
  return -1;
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
 * The field under a name. That is the word of the same position while rows have a word for each name. Empty cells, and blanks
 * in cells or names, shift the words, and then it is the characters between the gaps that run down all the lines.
 */
export function fieldUnder({ header = '', rows }: Columns, name: string): string | undefined {
  const line = header.replace(/^#+/, (mark) => ' '.repeat(mark.length));
  const span = spanOf(line, name);
  if (!span || isPosition(name)) return undefined;
  const before = line.slice(0, span[0]).match(/\S+/g)?.length ?? 0;
  const byPosition = line === header && !name.trim().includes(' ') ? undefined : `${before + 1}`;
  if (rows.every((row) => wordsOf(row).length === wordsOf(line).length)) return byPosition;

  const lines = [line, ...rows];
  const isGap = (at: number): boolean => lines.every((text) => (text[at] ?? ' ') === ' ');
  let [start, end] = span;
  while (start > 0 && !isGap(start - 1)) start--;
  const isLast = line.slice(end).trim() === '';
  while (!isLast && !isGap(end)) end++;
  // Where a long value has pushed a row to the right, the gaps are lost.
  if (
    foldName(line.slice(start, isLast ? undefined : end)) !== foldName(name) &&
    wordsOf(line.slice(start, end)).length > 1
  ) {
    const under = rows.map((row) =>
      [...row.matchAll(/\S+/g)].findIndex(({ 0: word, index }) => index < span[1] && index + word.length > span[0]),
    );
    const word = mode(under.filter((index) => index >= 0)) as number | undefined;
    return word === undefined || word === before ? byPosition : `${word + 1}`;
  }
  const next = isLast ? MAX_LINE : end + line.slice(end).search(/\S|$/);
  while (!isLast && end < next - 1 && (isGap(end) || line[span[0] - 1] !== ' ' || start === span[0])) end++;
  const cells = rows.map((row) => row.slice(start, isLast ? undefined : end).trim());
  return cells.every((cell, i) => cell === (wordsOf(rows[i])[before] ?? ''))
    ? byPosition
    : `@${start + 1}-${isLast ? MAX_LINE : end}`;
}
