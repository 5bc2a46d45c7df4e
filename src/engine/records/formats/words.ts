import { SPACE } from '../../base/ascii';
import type { Bytes, Column } from '../../base/bytes';
import { BLOCK, isBlank, lowestBit, markBelow, type Newline } from '../../base/search';
import { type Format, wordLocator } from './format';

/** Every word between blanks is a record. Whether it is a number is for the key to say. */
export const words: Format = { blankLineBetween: false, cut: afterLastBlank, scan: scanWords, locator: wordLocator };

function afterLastBlank({ buffer }: Bytes, from: number, to: number): number {
  while (to > from && !isBlank(buffer[to - 1])) to--;
  return to;
}

function scanWords(records: Column, from: number, to: number, newline: Newline): number {
  const { buffer, view } = records.bytes;
  const masks = markBelow(view, from, to, 0, SPACE + 1);
  let lineEnds = 0;
  let start = from;
  for (let block = from, i = 0; block < to; block += BLOCK, i++) {
    for (let mask = masks[i]; mask !== 0; mask &= mask - 1) {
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
