import type { Bytes, Column } from '../../bytes';
import type { Format, Newline } from '../format';
import { findBlank, isBlank } from '../search';
import { wordLocator } from './fields';

/** Every word between blanks is a record. Whether it is a number is for the key to say. */
export const numbers: Format = { blankLineBetween: false, cut: afterLastBlank, scan: scanWords, locator: wordLocator };

function afterLastBlank({ buffer }: Bytes, from: number, to: number): number {
  while (to > from && !isBlank(buffer[to - 1])) to--;
  return to;
}

function scanWords(records: Column, from: number, to: number, newline: Newline): number {
  const { buffer, view } = records.bytes;
  let lineEnds = 0;
  for (let start = from; start < to;) {
    const end = findBlank(view, start, to);
    if (end > start) records.push(start, end);
    if (end < to && buffer[end] === newline) lineEnds++;
    start = end + 1;
  }
  return lineEnds;
}
