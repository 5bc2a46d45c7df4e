import type { Column } from '../../bytes';
import type { Format, Newline } from '../format';
import { afterLastLine, findByte, textEnd } from '../search';
import { wordLocator } from './fields';

/** Every line is a record, a blank one too. */
export const lines: Format = { blankLineBetween: false, cut: afterLastLine, scan: scanLines, locator: wordLocator };

function scanLines(records: Column, from: number, to: number, newline: Newline): number {
  const { buffer, view } = records.bytes;
  let lineEnds = 0;
  for (let start = from; start < to;) {
    const end = findByte(view, start, to, newline);
    records.push(start, textEnd(buffer, start, end));
    if (end < to) lineEnds++;
    start = end + 1;
  }
  return lineEnds;
}
