import type { Column } from '../../bytes';
import type { Format, Newline } from '../format';
import { afterLastLine, BLOCK, isBlank, lowestBit, maskBelow, textEnd } from '../search';
import { wordLocator } from './fields';

/** Every line is a record, a blank one too. */
export const lines: Format = { blankLineBetween: false, cut: afterLastLine, scan: scanLines, locator: wordLocator };

/** The lines that are not blank. */
export const filledLines: Format = { ...lines, scan: scanFilledLines };

function scanLines(records: Column, from: number, to: number, newline: Newline): number {
  const { buffer, view } = records.bytes;
  const before = records.count;
  let start = from;
  for (let block = from; block < to; block += BLOCK) {
    for (let mask = maskBelow(view, block, to, newline, 1); mask !== 0; mask &= mask - 1) {
      const end = block + lowestBit(mask);
      records.push(start, textEnd(buffer, start, end));
      start = end + 1;
    }
  }
  const lineEnds = records.count - before;
  if (start < to) records.push(start, textEnd(buffer, start, to));
  return lineEnds;
}

/** Leaves out the lines that hold only blanks. A `delimiter` counts as content, even if it is a blank. */
export function scanFilledLines(records: Column, from: number, to: number, newline: Newline, delimiter = -1): number {
  let kept = records.count;
  const lineEnds = scanLines(records, from, to, newline);
  const { start, end, count } = records;
  const { buffer } = records.bytes;
  for (let i = kept; i < count; i++) {
    let at = start[i];
    while (at < end[i] && isBlank(buffer[at]) && buffer[at] !== delimiter) at++;
    if (at === end[i]) continue;
    start[kept] = start[i];
    end[kept++] = end[i];
  }
  records.count = kept;
  return lineEnds;
}
