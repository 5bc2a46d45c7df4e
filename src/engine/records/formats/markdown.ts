import { BACKSLASH, PIPE } from '../../base/ascii';
import { type Bytes, type Column, decodeLatin1 } from '../../base/bytes';
import { findByte, findEither, isBlank, type Newline, skipBlanks } from '../../base/search';
import { appendUnescaped } from './escapes';
import { endingAt } from './footer';
import { type Format, prepareValues, wholeRecord } from './format';
import { lines } from './lines';

const MORE_ROWS = 'The table ends here, and more rows follow. A job sorts one table, so put each in a file of its own.';

/** The line under a header. Database shells cross theirs with plus signs. */
export function isRule(line: string): boolean {
  return /^[\s|+:-]+$/.test(line) && /[|+]/.test(line) && line.includes('-');
}

/** The rows of a Markdown table: lines with bars between their cells. The first line without one ends the table. */
export const markdown: Format = {
  ...endingAt(lines, tableEnd, MORE_ROWS),

  recordsEnd(bytes, from, to, newline) {
    const end = tableEnd(bytes, from, to, newline);
    const below = decodeLatin1(bytes.buffer.subarray(end, to)).split(/[\r\n]+/);
    // Rows that would stay unsorted are left for the scanner to refuse.
    return below.some((line, i) => /^\s*\|.*\|\s*$/.test(line) || (isRule(line) && below[i - 1]?.includes('|')))
      ? to
      : end;
  },

  locator: ({ position }) =>
    position === undefined ? wholeRecord : (records, values) => locateCells(records, values, position),

  width: countCells,
};

/** The cells of a header or a row. */
export function markdownCells(line: string): string[] {
  const cells = line.trim().split(/(?<!\\)\|/);
  if (cells.at(-1) === '') cells.pop();
  if (cells[0] === '') cells.shift();
  return cells.map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** Where the first line without a bar starts, or `to`. */
function tableEnd({ buffer, view }: Bytes, from: number, to: number, newline: Newline): number {
  for (let at = from; at < to; at = findByte(view, at, to, newline) + 1) {
    const bar = findEither(view, at, to, PIPE, newline);
    if (bar === to || buffer[bar] !== PIPE) return at;
  }
  return to;
}

function locateCells(records: Column, values: Column, position: number): void {
  prepareValues(records, values);
  const { bytes } = records;
  // Unescaping may replace the buffer, but the rows stay the same in this one.
  const { buffer, view } = bytes;
  for (let i = 0; i < records.count; i++) {
    const rowEnd = records.end[i];
    let start = skipBlanks(buffer, records.start[i], rowEnd);
    let end = buffer[start] === PIPE ? start : start - 1;
    let escapes = false;
    for (let cell = 0; cell < position; cell++) {
      start = Math.min(end + 1, rowEnd);
      end = findByte(view, start, rowEnd, PIPE);
      for (escapes = false; end < rowEnd && end > start && buffer[end - 1] === BACKSLASH; escapes = true) {
        end = findByte(view, end + 1, rowEnd, PIPE);
      }
    }
    start = skipBlanks(buffer, start, end);
    while (end > start && isBlank(buffer[end - 1])) end--;
    values.start[i] = escapes ? bytes.length : start;
    if (escapes) appendUnescaped(bytes, start, end, BACKSLASH, PIPE);
    values.end[i] = escapes ? bytes.length : end;
  }
}

function countCells({ buffer, view }: Bytes, start: number, end: number): number {
  start = skipBlanks(buffer, start, end);
  while (end > start && isBlank(buffer[end - 1])) end--;
  let cells = 1;
  for (let at = start; (at = findByte(view, at + 1, end, PIPE)) < end - 1;) if (buffer[at - 1] !== BACKSLASH) cells++;
  return cells;
}
