import { SPACE } from '../../base/ascii';
import type { Column } from '../../base/bytes';
import { afterLastLine, BLOCK, isBlank, lowestBit, markBelow, type Newline, textEnd } from '../../base/search';
import { type Format, wordLocator } from './format';

/** Every line is a record, a blank one too. */
export const lines: Format = { blankLineBetween: false, cut: afterLastLine, scan: scanLines, locator: wordLocator };

/** The lines that are not blank. */
export const filledLines: Format = {
  ...lines,
  scan: (records, from, to, newline) => scanFilledLines(records, from, to, newline),
};

/** Lines are found a stretch at a time, so that there is surely room for them. */
const STRETCH_BYTES = 2 ** 14;

function scanLines(records: Column, from: number, to: number, newline: Newline): number {
  const before = records.count;
  let start = from;
  for (let at = from; at < to; at += STRETCH_BYTES) {
    const end = Math.min(at + STRETCH_BYTES, to);
    records.reserve(end - at + 1);
    start = maskLines(records, start, at, end, newline);
  }
  const lineEnds = records.count - before;
  if (start < to) records.push(start, textEnd(records.bytes.buffer, start, to));
  return lineEnds;
}

/** Adds the line that begins at `start` and those after it, as far as `to`, and returns where the next one begins. */
function maskLines(records: Column, start: number, from: number, to: number, newline: Newline): number {
  const { buffer, view } = records.bytes;
  const { start: starts, end: ends } = records;
  const masks = markBelow(view, from, to, newline, 1);
  let count = records.count | 0;
  start |= 0;
  to |= 0;
  for (let block = from | 0, i = 0; block < to; block = (block + BLOCK) | 0, i++) {
    for (let mask = masks[i]; mask !== 0; mask &= (mask - 1) | 0) {
      const end = (block + lowestBit(mask)) | 0;
      starts[count] = start;
      ends[count] = textEnd(buffer, start, end);
      count = (count + 1) | 0;
      start = (end + 1) | 0;
    }
  }
  records.count = count;
  return start;
}

/** Leaves out the lines that hold only blanks. A `delimiter` counts as content, even if it is a blank. */
export function scanFilledLines(records: Column, from: number, to: number, newline: Newline, delimiter = -1): number {
  const first = records.count;
  const lineEnds = scanLines(records, from, to, newline);
  dropBlankLines(records, first, delimiter);
  return lineEnds;
}

function dropBlankLines(records: Column, first: number, delimiter: number): void {
  const { start, end } = records;
  const { buffer } = records.bytes;
  const count = records.count | 0;
  let kept = first | 0;
  // Most tables have none, and nothing need move.
  while (kept < count && start[kept] < end[kept] && buffer[start[kept]] > SPACE) kept++;
  for (let i = kept; i < count; i++) {
    let at = start[i];
    while (at < end[i] && isBlank(buffer[at]) && buffer[at] !== delimiter) at++;
    if (at === end[i]) continue;
    start[kept] = start[i];
    end[kept++] = end[i];
  }
  records.count = kept;
}
