import { BACKSLASH, CLOSE_BRACKET, COMMA, OPEN_BRACKET, QUOTE, SPACE } from '../../base/ascii';
import type { Bytes, Column } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { Field } from '../../base/key';
import { countLines, findByte, findEither, lowestBit, type Newline } from '../../base/search';
import { type FieldLocator, type Format, prepareValues } from './format';
import { JsonPath, type JsonUnit, skipSpace } from './json-path';
import { appendUnescaped } from './json-string';
import { filledLines } from './lines';

/** A square bracket with this bit set is a curly one. */
const CURLY = 0x20;

/**
 * The elements of an array. The text up to the first is the input's preamble, and that after the last its trailer.
 * Only strings and brackets are followed here: the locators check each element.
 */
export const json: Format = {
  blankLineBetween: false,
  cut: startOfLastElement,
  scan: scanElements,
  recordsEnd: endOfLastElement,
  locator: (field) => jsonLocator(field, 'element'),
};

/** Where the string that opens at `at` closes, or `to`. */
export function closingQuote(view: DataView, at: number, to: number): number {
  at = findEither(view, at + 1, to, QUOTE, BACKSLASH);
  while (at < to && view.getUint8(at) !== QUOTE) at = findEither(view, Math.min(at + 2, to), to, QUOTE, BACKSLASH);
  return at;
}

/** The comma or closing bracket after the value at `at`, or `to`. */
export function delimiterAfter({ buffer, view }: Bytes, at: number, to: number): number {
  for (; at < to; at++) {
    const byte = buffer[at];
    if (byte === COMMA || (byte & ~CURLY) === CLOSE_BRACKET) return at;
    if (byte === QUOTE) at = closingQuote(view, at, to);
    else if ((byte & ~CURLY) === OPEN_BRACKET) at = closingBracket(view, at, to);
  }
  return to;
}

/** Where the array or object that opens at `at` closes, or `to`. It does not stop at quotes: their count tells what is text. */
function closingBracket(view: DataView, at: number, to: number): number {
  let depth = 0;
  // The top bit of each byte flips with every quote at that place in a word.
  let quotes = 0;
  to |= 0;
  for (at |= 0; at < to;) {
    const word = view.getInt32(at, true);
    const flipped = word ^ 0x22222222;
    const own = ~(((flipped & 0x7f7f7f7f) + 0x7f7f7f7f) | flipped) & 0x80808080;
    // Flags the bytes from 0x5b to 0x5d, with or without `CURLY`: the brackets, the backslash and the bar.
    const folded = word & 0x5f5f5f5f;
    const marks = (folded + 0x25252525) & ~((folded + 0x22222222) | word) & 0x80808080;
    quotes ^= own & (marks - 1) & ~marks;
    if (marks === 0) {
      at = (at + 4) | 0;
      continue;
    }
    at = (at + (lowestBit(marks) >> 3)) | 0;
    if (at >= to) break;
    const byte = view.getUint8(at);
    const isText = (Math.imul(quotes >>> 7, 0x01010101) & 0x01000000) !== 0;
    if (isText) at += byte === BACKSLASH ? 1 : 0;
    else if ((byte & ~CURLY) === OPEN_BRACKET) depth++;
    else if ((byte & ~CURLY) === CLOSE_BRACKET && --depth === 0) return at;
    at++;
  }
  return to;
}

/** Where the element after a delimiter starts, or `to` if none does. */
export function nextElement(buffer: Uint8Array, delimiter: number, to: number): number {
  const next = delimiter < to && buffer[delimiter] === COMMA ? skipSpace(buffer, delimiter + 1, to) : to;
  return buffer[next] === CLOSE_BRACKET ? to : next;
}

export function beforeSpace(buffer: Uint8Array, start: number, end: number): number {
  while (end > start && buffer[end - 1] <= SPACE) end--;
  return end;
}

function startOfLastElement(bytes: Bytes, from: number, to: number): number {
  let last = from;
  for (let at = from; at < to; at = nextElement(bytes.buffer, delimiterAfter(bytes, at, to), to)) last = at;
  return last;
}

function endOfLastElement(bytes: Bytes, from: number, to: number): number {
  const last = startOfLastElement(bytes, from, to);
  return beforeSpace(bytes.buffer, last, delimiterAfter(bytes, last, to));
}

function scanElements(records: Column, from: number, to: number, newline: Newline): number {
  const { bytes } = records;
  const { buffer } = bytes;
  for (let at = from; at < to;) {
    const delimiter = delimiterAfter(bytes, at, to);
    const end = beforeSpace(buffer, at, delimiter);
    if (end === at)
      throw new SortError('bad-input', 'This is not valid JSON: expected a value. Mend it.', { offset: at });
    records.push(at, end);
    at = nextElement(buffer, delimiter, to);
  }
  return countLines(buffer.subarray(from, to), newline);
}

/** A JSON value on each line. Its locators check the lines, since finding a field takes the same walk. */
export const jsonl: Format = { ...filledLines, locator: (field) => jsonLocator(field, 'line') };

function jsonLocator({ path = [] }: Field, unit: JsonUnit): FieldLocator {
  const finder = new JsonPath(path, unit);
  return (records, values) => locateValues(records, values, finder);
}

function locateValues(records: Column, values: Column, finder: JsonPath): void {
  prepareValues(records, values);
  const { bytes } = records;
  for (let i = 0; i < records.count; i++) {
    finder.find(bytes, records.start[i], records.end[i]);
    let { start, end } = finder;
    if (start < end && bytes.buffer[start] === QUOTE) {
      start++;
      end--;
      if (findByte(bytes.view, start, end, BACKSLASH) < end) {
        const copy = bytes.length;
        appendUnescaped(bytes, start, end);
        start = copy;
        end = bytes.length;
      }
    }
    values.start[i] = start;
    values.end[i] = end;
  }
}
