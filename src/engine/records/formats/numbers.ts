import { SPACE } from '../../base/ascii';
import { type Bytes, type Column, decodeUtf8 } from '../../base/bytes';
import { quote, SortError } from '../../base/errors';
import { afterLastLine, BLOCK, isBlank, lowestBit, markBelow, type Newline } from '../../base/search';
import { isMissing } from '../keys/guess';
import { isNumber } from '../keys/number/guess-number';
import { type Format, wordLocator } from './format';

/** Every word between blanks is a record. Whether it is a number is for the key to say. */
export const numbers: Format = { blankLineBetween: false, cut: afterLastBlank, scan: scanWords, locator: wordLocator };

/** A line is judged by so many bytes on each side of a word, since all of an input may be one line. */
const REACH_BYTES = 256;
const LAST_DIGIT = 0x39;

/** `numbers` as a guess, which a line of text contradicts: cutting that into words would wreck it. */
export const tentativeNumbers: Format = {
  ...numbers,
  cut(bytes, from, to, newline) {
    const cut = afterLastLine(bytes, from, to, newline);
    return cut > from || to - from < 16 * REACH_BYTES ? cut : afterLastBlank(bytes, from, to);
  },
  scan(records, from, to, newline) {
    const first = records.count;
    const lineEnds = scanWords(records, from, to, newline);
    const { start, end, count, bytes } = records;
    const { buffer } = bytes;
    // Packed numbers leave single words to this scanner, whose lines lie around `from` and `to`.
    const limit = Math.max(to, bytes.length);
    for (let i = first, judged = from; i < count; i++) {
      if (buffer[start[i]] <= LAST_DIGIT || start[i] < judged) continue;
      let left = start[i];
      while (left > 0 && left > start[i] - REACH_BYTES && buffer[left - 1] !== newline) left--;
      judged = end[i];
      while (judged < limit && judged < end[i] + REACH_BYTES && buffer[judged] !== newline) judged++;
      if (judged - left > end[i] - start[i]) refuseText(decodeUtf8(buffer.subarray(left, judged)).trim(), left);
    }
    return lineEnds;
  },
};

/** A line is text if it has several words, and no more than half of them are numbers or stand for one. */
function refuseText(line: string, offset: number): void {
  const words = line.split(/\s+/);
  if (words.length < 2 || 2 * words.filter((word) => isNumber(word) || isMissing(word)).length > words.length) return;
  throw new SortError('ambiguous', `The input starts as loose numbers, but this line is text: ${quote(line)}.`, {
    option: 'format',
    choices: [
      { value: 'lines', label: 'keep each line whole' },
      { value: 'numbers', label: 'sort the single words' },
    ],
    retry: { format: 'lines' },
    offset,
  });
}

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
