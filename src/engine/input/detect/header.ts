import { range } from 'd3-array';
import { fitsType, guessType, isMissing } from '../../records/keys/guess';
import { MAX_PREAMBLE_ROWS } from '../preamble';
import type { Rows } from './delimiter';
import { foldName } from './fields';

interface HeaderHints {
  /** The `header` option. */
  header?: boolean;
  /** Whether the file's ending promises a table, which has a header unless its rows say otherwise. */
  expected: boolean;
  /** The columns that keys ask for by name. */
  names: string[];
}

/** What a row is, to go by the columns below it. `either` is a close call, and `unknown` no evidence at all. */
export type Verdict = 'names' | 'data' | 'either' | 'unknown';

/** Enough to tell a column's type, and to meet a typed one. */
const ROWS_TO_TYPE = 20;
const COLUMNS_TO_TYPE = 40;

const YEAR = /^(?:19|20)\d\d$/;
/** Such as `<5` and `*`, which stand among numbers and name no column. */
const QUALIFIED = /^(?:[<>~≤≥]=? ?[\d.,]+|[^\p{L}\d#%]+)$/u;
const CODE = /^[A-Z]{1,4}$/;
const USUAL_NAME = /(?:^|[ _])(?:id|name|title|type|code|key|value|label|description|category|status)$/i;

/** Which row is the header; the ones above it are titles. Undefined if there is none, and `either` if the first may be. */
export function guessHeaderRow(rows: Rows, hints: HeaderHints): number | 'either' | undefined {
  const { cells } = rows;
  const { header, expected, names } = hints;
  if (header === false || cells.length === 0) return undefined;
  const first = firstTableRow(rows, hints);
  if (names.some((name) => hasName(cells[first], name))) return first;
  const verdict = judge(cells, first);
  if (verdict === 'data') {
    // A header may leave most of its cells empty, and so pass for a title.
    const above = cells
      .slice(0, first)
      .findLastIndex((row, index) => (!header || row.length > 1) && judge(cells, index) === 'names');
    if (above >= 0) return above;
  }
  if (header || verdict === 'names') return first;
  if (verdict === 'either') return 'either';
  return verdict === 'unknown' && (expected || cells[first].some(isUsualName)) ? first : undefined;
}

export function isUsualName(cell: string): boolean {
  return USUAL_NAME.test(cell);
}

/** Whether a row has a column's name, which a header that is also a comment has behind its mark. */
export function hasName(row: string[], name: string): boolean {
  return row.some(
    (cell, column) =>
      foldName(cell) === foldName(name) || (column === 0 && foldName(cell.replace(/^#+/, '')) === foldName(name)),
  );
}

/** The first row that is no title. */
function firstTableRow({ cells, afterGap }: Rows, { header, names }: HeaderHints): number {
  const top = cells.slice(0, MAX_PREAMBLE_ROWS);
  const filled = cells.map((row) => row.filter(Boolean).length);
  // Titles may fill half of the sample, and a table's later rows may be left unfinished.
  const usual = Math.max(quantileOf(filled.slice(filled.length >> 1), 1 / 2), quantileOf(filled, 2 / 3));
  const isBare = (row: string[], index: number): boolean =>
    filled[index] < usual &&
    (filled[index] === 0 || row[0].endsWith(':') || (filled[index] === 1 && !(row.length === 2 && row[1])));
  const first = Math.max(
    0,
    top.findIndex((row, index) => !isBare(row, index)),
  );
  const full = Math.max(
    first,
    top.findIndex((_, row) => filled[row] >= usual),
  );

  const named = top.findIndex(
    (row, index) => names.length > 0 && 2 * filled[index] > usual && names.every((name) => hasName(row, name)),
  );
  // A name may also be a value further down.
  if (named >= 0 && (named <= full || (!header && judge(cells, named) === 'names'))) return named;

  // A title may be as full as the rows are; then a blank line sets it apart.
  const apart = top.findIndex((_, row) => row > first && afterGap[row] && filled[row] >= usual);
  if (apart > 0 && (named === apart || judge(cells, apart) === 'names')) {
    const isTitle = (row: number): boolean => filled[row] < usual || judge(cells, row, apart + 1) !== 'data';
    if (range(first, apart).every(isTitle)) return apart;
  }
  // Short rows are titles above a sure header, unless they are a header and rows themselves.
  const short = range(first, full);
  const startsTable = short.some(
    (row) => row + 1 < full && judge(cells, row, full + 1) === 'names' && judge(cells, row + 1, full + 1) === 'data',
  );
  const areTitles = header ? short.every((row) => 2 * filled[row] <= usual) : !startsTable;
  return areTitles && judge(cells, full) === 'names' ? full : first;
}

/** Of the counts that are not zero. */
function quantileOf(counts: number[], share: number): number {
  const sorted = counts.filter(Boolean).sort((a, b) => a - b);
  return sorted[Math.floor(share * sorted.length)] ?? 1;
}

/** Units under a header, as in `,kg,[m]`, are a row like any other, but say nothing of their columns' types. */
export function isUnitsRow(row: string, delimiter: string): boolean {
  const cells = row.split(delimiter).map((cell) => cell.trim());
  const marked = cells[0] === '' || cells.some((cell) => /^[[(].*[\])]$/.test(cell));
  return marked && cells.every((cell) => /^\D{0,12}$/.test(cell));
}

/** Compares a row with the rows from `firstBelow` on: by their columns' types or, where all are text, by their looks. */
export function judge(cells: string[][], row: number, firstBelow = row + 1): Verdict {
  const own = cells[row].slice(0, COLUMNS_TO_TYPE);
  // Files that were joined repeat their header.
  const below = cells
    .slice(firstBelow, firstBelow + ROWS_TO_TYPE)
    .filter((other) => own.some((cell, i) => cell !== other[i]));
  if (countsUp(own) && !below.some(countsUp)) return 'names';
  const votes = own.map((cell, column) =>
    vote(
      cell,
      below.map((other) => other[column] ?? ''),
    ),
  );
  const count = (kind: Vote): number => votes.filter((other) => other === kind).length;
  const [breaks, fits, years] = [count('breaks'), count('fits'), count('year')];

  const hasCorner =
    own.length > 1 &&
    own.every((cell, i) => (cell === '') === (i === 0)) &&
    below.length > 1 &&
    below.every(([cell]) => cell);
  if (hasCorner && (fits === 0 || own.slice(1).every((cell, i) => cell === `${i}`))) return 'names';
  if (breaks > 0)
    return breaks >= 2 * fits || own.some((cell, i) => votes[i] === 'breaks' && isUsualName(cell)) ? 'names' : 'either';
  if (fits > 0) return hasCorner || risesAlone(own, below) ? 'either' : 'data';
  if (years > 0) return years > 1 || own.some(isUsualName) ? 'names' : 'either';
  return count('unlike') > count('alike') ? 'names' : count('alike') > count('unlike') ? 'data' : 'unknown';
}

type Vote = 'breaks' | 'fits' | 'year' | 'unlike' | 'alike' | undefined;

function vote(cell: string, column: string[]): Vote {
  const values = column.filter((value) => !isMissing(value));
  if (isMissing(cell) || values.length === 0) return undefined;
  const type = guessType(values);
  if (type !== 'text') {
    if (!fitsType(cell, type)) return QUALIFIED.test(cell) || values.includes(cell) ? undefined : 'breaks';
    return YEAR.test(cell) && !values.some((value) => /^(?:1[89]|2[01])\d\d$/.test(value)) ? 'year' : 'fits';
  }
  if (values.includes(cell)) return 'alike';
  if (values.length > 4 && values.every((value) => CODE.test(value) && value.length === values[0].length)) {
    return CODE.test(cell) && cell.length === values[0].length && !isUsualName(cell) ? 'alike' : 'unlike';
  }
  if (values.length > 4 && /^[\p{Ll}_]+$/u.test(cell) && values.every((value) => /^\p{Lu}/u.test(value)))
    return 'unlike';
  const shape = shapeOf(values[0]);
  if (values.length < 3 || !/[\d@/]/.test(shape) || values.some((value) => shapeOf(value) !== shape)) return undefined;
  return shapeOf(cell) === shape ? 'alike' : /^[\p{L} _.-]+$/u.test(cell) ? 'unlike' : undefined;
}

/** `AB-12` is `a-9`. */
function shapeOf(text: string): string {
  return text.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '9');
}

/** As in `land,2023,2024` or `day,0,6,12,18`: names that would pass for numbers. */
function countsUp(cells: string[]): boolean {
  const numbers = cells.slice(1).filter((cell) => /^-?\d/.test(cell));
  const step = Number(numbers[1]) - Number(numbers[0]);
  const areYears = numbers.every((cell) => YEAR.test(cell)) && step === 1;
  return (
    step > 0 &&
    (areYears || numbers.length > 3) &&
    numbers.every((cell, i) => cell === String(Number(numbers[0]) + i * step))
  );
}

/** The first column's name as the header spells it, if `field` is that name without its comment mark. */
export function unmarked(columns: string[], field: string): string | undefined {
  const isOwnName = columns.some((column) => foldName(column) === foldName(field));
  return !isOwnName && hasName(columns.slice(0, 1), field) ? columns[0] : undefined;
}

/** As in `gene,0,10,25` above measurements: whole numbers that rise, as no row below does. They may be doses or days. */
function risesAlone(row: string[], below: string[][]): boolean {
  const rises = ([, ...cells]: string[]): boolean =>
    cells.every((cell, i) => /^\d+$/.test(cell) && (i === 0 || Number(cell) > Number(cells[i - 1])));
  const areFractions = below.every(([, ...cells]) => cells.every((cell) => /[.,]/.test(cell)));
  return row.length > (areFractions ? 3 : 6) && below.length > 1 && rises(row) && !below.some(rises);
}
