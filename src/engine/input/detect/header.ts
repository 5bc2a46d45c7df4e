import { fitsType, guessType, isMissing } from '../../records/keys/guess';
import { MAX_PREAMBLE_ROWS } from '../preamble';
import type { Rows } from './delimiter';
import { foldName } from './fields';

export interface HeaderHints {
  /** The `header` option. */
  header?: boolean;
  /** Whether the file's ending promises a table, which has a header unless its rows say otherwise. */
  expected: boolean;
  /** The columns that keys ask for by name. */
  names: string[];
}

/** Enough to tell a column's type, and to meet a typed one. */
const ROWS_TO_TYPE = 20;
const COLUMNS_TO_TYPE = 40;

/** Which row is the header; the ones above it are titles. Undefined if there is none. */
export function guessHeaderRow(rows: Rows, { header, expected, names }: HeaderHints): number | undefined {
  const { cells, afterGap } = rows;
  if (header === false || cells.length === 0) return undefined;
  const top = cells.slice(0, MAX_PREAMBLE_ROWS);
  const wanted = names.map(foldName);
  const named = top.findIndex((row) => wanted.length > 0 && wanted.every((name) => row.map(foldName).includes(name)));

  const filled = cells.map((row) => row.filter(Boolean).length);
  const below = filled.slice(filled.length >> 1).filter(Boolean);
  const usual = below.sort((a, b) => a - b)[below.length >> 1] ?? 1;
  const firstFull = Math.max(
    top.findIndex((_, row) => filled[row] >= usual),
    0,
  );
  // A name may also be a word of the title, or a value further down.
  if (named >= 0 && named <= firstFull && 2 * filled[named] > usual) return named;

  const verdict = judge(cells, firstFull);
  // A title may be as full as the rows are; then a blank line sets it apart.
  const apart = top.findIndex((_, row) => row > firstFull && afterGap[row]);
  if (verdict !== 'data' && apart > 0 && filled[apart] >= usual) {
    const titled = top.slice(firstFull, apart).every((_, row) => judge(cells, firstFull + row, apart + 1) !== 'data');
    if (titled && (named === apart || judge(cells, apart) === 'names')) return apart;
  }
  if (verdict === 'names') return firstFull;
  if (named > firstFull && judge(cells, named) === 'names') return named;

  const assumed = header === true || wanted.length > 0;
  if (verdict === 'data') {
    // A header may leave cells empty, and so may the first rows.
    for (let row = firstFull - 1; row >= 0; row--) {
      if (filled[row] > 0 && judge(cells, row) === 'names') return row;
    }
    if (!assumed) return undefined;
  } else if (!assumed && !expected) {
    return undefined;
  }
  const titlesAreBare = filled.slice(0, firstFull).every((count) => count <= 1 || 2 * count < usual);
  return titlesAreBare ? firstFull : filled.findIndex(Boolean);
}

/** Units under a header, as in `,kg,[m]`, are a row like any other, but say nothing of their columns' types. */
export function isUnitsRow(row: string, delimiter: string): boolean {
  const cells = row.split(delimiter).map((cell) => cell.trim());
  const marked = cells[0] === '' || cells.some((cell) => /^[[(].*[\])]$/.test(cell));
  return marked && cells.every((cell) => /^\D{0,12}$/.test(cell));
}

/** Whether a row breaks a column of numbers or dates below it, fits them all, or has none to be judged by. */
function judge(cells: string[][], row: number, firstBelow = row + 1): 'names' | 'data' | 'unknown' {
  const below = cells.slice(firstBelow, firstBelow + ROWS_TO_TYPE);
  if (countsYears(cells[row]) && !below.some(countsYears)) return 'names';
  let verdict: 'data' | 'unknown' = 'unknown';
  for (const [column, cell] of cells[row].slice(0, COLUMNS_TO_TYPE).entries()) {
    if (isMissing(cell)) continue;
    const type = guessType(below.map((other) => other[column] ?? ''));
    if (type === 'text') continue;
    if (!fitsType(cell, type)) return 'names';
    verdict = 'data';
  }
  return verdict;
}

/** As in `land,2023,2024`: names that would pass for numbers. */
function countsYears([, ...cells]: string[]): boolean {
  const years = cells.filter((cell) => /^\d/.test(cell));
  const inTurn = (year: string, i: number): boolean => /^(19|20)\d\d$/.test(year) && +year === +years[0] + i;
  return years.length > 1 && years.every(inTurn);
}
