import { isDigit, SLASH } from '../../base/ascii';
import { type Bytes, decodeUtf8 } from '../../base/bytes';
import { question, quote } from '../../base/errors';
import { afterLastLine, isBlank, type Newline } from '../../base/search';
import { isMissing } from '../keys/guess';
import { isNumber } from '../keys/number/guess-number';
import type { Format } from './format';
import { lines } from './lines';
import { countWords } from './record-parts';
import { words } from './words';

/** A line is cut only past this length, since all of an input may be one line. */
const LONG_LINE_BYTES = 4096;

const LINES_OR_WORDS = { lines: 'keep each line whole', numbers: 'sort the single words' };

/** `numbers` as a guess, which a line of text contradicts: cutting that into words would wreck it. */
export const tentativeNumbers: Format = {
  ...words,
  cut(bytes, from, to, newline) {
    const cut = afterLastLine(bytes, from, to, newline);
    return cut > from || to - from < LONG_LINE_BYTES ? cut : beforeLastTwoNumbers(bytes, from, to, newline);
  },
  scan(records, from, to, newline) {
    const first = records.count;
    const lineEnds = words.scan(records, from, to, newline);
    const { start, end, count, bytes } = records;
    const { buffer } = bytes;
    // Packed numbers leave single words to this scanner, whose lines lie around `from` and `to`.
    const limit = Math.max(to, bytes.length);
    for (let i = first; i < count; i++) {
      if (!startsAsNumber(buffer, start[i])) refuseText(buffer, start[i], end[i], limit, newline);
    }
    return lineEnds;
  },
};

/** Lines as a guess that they are rows of `width` numbers, which a line with another count of numbers contradicts. */
export function tentativeRows(width: number): Format {
  return {
    ...lines,
    scan(records, from, to, newline) {
      const first = records.count;
      const lineEnds = lines.scan(records, from, to, newline);
      for (let i = first; i < records.count; i++) {
        const count = countWords(records.bytes, records.start[i], records.end[i]);
        if (count === width || count === 0 || !records.text(i).trim().split(/\s+/).every(isNumeric)) continue;
        const message = `The lines above hold ${width} numbers each, but this one holds ${count}.`;
        throw question('format', message, LINES_OR_WORDS, { offset: records.start[i] });
      }
      return lineEnds;
    },
  };
}

/** With a digit, or with a sign or a point and then a digit. */
function startsAsNumber(buffer: Uint8Array, at: number): boolean {
  return isDigit(buffer[at]) || (buffer[at] < SLASH && isDigit(buffer[at + 1]));
}

function isNumeric(word: string): boolean {
  return isNumber(word) || isMissing(word);
}

/** A word is a mere bad record if it is alone on its line, follows two numbers, or is second among numbers. Else it is text. */
function refuseText(buffer: Uint8Array, start: number, end: number, limit: number, newline: Newline): void {
  const before = wordsBeside(buffer, start - 1, -1, newline);
  const after = wordsBeside(buffer, end, limit, newline);
  if (before.length + after.length === 0) return;
  const word = decodeUtf8(buffer.subarray(start, end));
  const around = before.length === 1 ? [...before, ...after] : before;
  if (isNumeric(word) || (around.length > 1 && around.every(isNumeric))) return;
  const text = quote([...before.reverse(), word, ...after].join(' '));
  const message = `The input starts as loose numbers, but this line is text: ${text}.`;
  throw question('format', message, LINES_OR_WORDS, { retry: { format: 'lines' }, offset: start });
}

/** The two nearest words of a line, from `at` towards `limit`, which may lie on either side. */
function wordsBeside(buffer: Uint8Array, at: number, limit: number, newline: Newline): string[] {
  const step = Math.sign(limit - at);
  const found: string[] = [];
  while (at !== limit && buffer[at] !== newline && found.length < 2) {
    const edge = at;
    while (at !== limit && !isBlank(buffer[at])) at += step;
    if (at === edge) at += step;
    else found.push(decodeUtf8(step > 0 ? buffer.subarray(edge, at) : buffer.subarray(at + 1, edge + 1)));
  }
  return found;
}

/** A cut after which every word still has the neighbours that it is judged by. Without two numbers in a row, it is text. */
function beforeLastTwoNumbers(bytes: Bytes, from: number, to: number, newline: Newline): number {
  const last = words.cut(bytes, from, to, newline);
  for (let at = last, numbers = 0; at > from + LONG_LINE_BYTES / 2;) {
    while (at > from && isBlank(bytes.buffer[at - 1])) at--;
    const end = at;
    at = words.cut(bytes, from, end, newline);
    numbers = isNumeric(decodeUtf8(bytes.buffer.subarray(at, end))) ? numbers + 1 : 0;
    if (numbers === 2) return at;
  }
  return last;
}
