import type { Bytes, Column } from '../../bytes';
import type { Format, Newline } from '../format';
import { BLOCK, isBlank, lowestBit, maskBelow, SPACE } from '../search';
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
  let start = from;
  for (let block = from; block < to; block += BLOCK) {
    for (let mask = maskBelow(view, block, to, 0, SPACE + 1); mask !== 0; mask &= mask - 1) {
      const end = block + lowestBit(mask);
      if (buffer[end] === newline) lineEnds++;
      else if (!isBlank(buffer[end])) continue;
      if (end > start) records.push(start, end);
      start = end + 1;
    }
  }
  if (start < to) records.push(start, to);
  return lineEnds;
}
