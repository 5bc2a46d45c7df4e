import { groups, mode } from 'd3-array';
import { decodeUtf8 } from '../../base/bytes';
import { question } from '../../base/errors';
import { countLines } from '../../base/search';
import type { Head } from '../head';
import { findPreamble, type HeaderLayout, wordsOf } from '../preamble';
import { isPadded } from './columns';
import { type Clues, givenFormat } from './detector';
import { judge } from './header';

/** A legend or a count, as `systemctl` prints them, has no more lines than this. */
const MAX_FOOTER_LINES = 10;
const ROWS_TO_COMPARE = 200;

/** What stands below the first blank line of a table. `mixed` is more than a footer, and not all rows. */
type Rest = 'nothing' | 'rows' | 'footer' | 'mixed';

/** Whether columns that are set apart by blanks end at a blank line, with some other text below it. */
export function hasFooter({ sample, options }: Clues, layout: HeaderLayout): boolean {
  if (!sample.whole) return false;
  const rests = sample.heads.map((head) => restOf(head, layout, !givenFormat(options)));
  return rests.includes('footer') && rests.every((rest) => rest === 'footer' || rest === 'nothing');
}

/** If it `asks`, a `mixed` rest is put to the user. */
function restOf(head: Head, layout: HeaderLayout, asks: boolean): Rest {
  const { bytes, input } = head;
  const start = findPreamble(head, layout, true)?.end ?? 0;
  const lines = decodeUtf8(bytes.subarray(start)).split(String.fromCharCode(input.newline));
  const blank = lines.findIndex((line) => line.trim() === '');
  const below = blank < 0 ? [] : lines.slice(blank).filter((text) => text.trim() !== '');
  if (below.length === 0) return 'nothing';
  // One row does not show what rows are like.
  if (blank < 2) return 'rows';
  const isRow = likenessTo(lines.slice(0, Math.min(blank, ROWS_TO_COMPARE)));
  const compared = below.slice(0, ROWS_TO_COMPARE);
  const rows = compared.filter(isRow).length;
  if (rows === compared.length) return 'rows';
  if (rows === 0 && below.length <= MAX_FOOTER_LINES) return 'footer';
  if (!asks) return 'mixed';
  const line = input.firstLine + countLines(bytes.subarray(0, start), input.newline) + blank;
  const message = 'The table ends at this blank line, and what follows may be another one.';
  const place = { input: input.listed.name, line };
  throw question('format', message, { lines: 'sort all the lines together' }, { place });
}

/** Tells whether a line could be one more of these rows: it lines up with them, or has words like theirs. */
function likenessTo(rows: string[]): (line: string) => boolean {
  const words = rows.map(wordsOf);
  const width = mode(words, ({ length }) => length);
  const isAligned = 2 * rows.filter(isPadded).length > rows.length;
  const byEdge = groups(rows.flatMap(edgesOf), (edge) => edge);
  const usualEdges = byEdge.flatMap(([edge, all]) => (all.length >= 0.9 * rows.length ? [edge] : []));
  return (line) => {
    const edges = edgesOf(line);
    if (2 * usualEdges.filter((edge) => edges.includes(edge)).length > usualEdges.length) return true;
    return wordsOf(line).length === width && (!isAligned || judge([wordsOf(line), ...words], 0) === 'data');
  };
}

/** Where the words after the first start and, as negative numbers, where they end. */
function edgesOf(line: string): number[] {
  return [...line.matchAll(/\S+/g)].slice(1).flatMap(({ 0: word, index }) => [index, -index - word.length]);
}
