import { DOT, isDigit, isLetter, LOWER, MINUS, PLUS, skipDigits, ZERO } from '../../base/ascii';
import { Bytes, decodeLatin1 } from '../../base/bytes';
import type { GnuFlag } from '../../base/key-spec';
import { skipWhile } from '../formats/record-parts';
import { oneAtATime, type ValueEncoder } from './key-type';
import { decimalsWith, NAUGHT, writeInfinity } from './number/decimal';
import { putDigitRun } from './text/natural';
import { writeText } from './text/text';

// The orders of GNU sort in the C locale. Each reads what a value starts with, and none finds a value unreadable.

export const GNU_ENCODERS: Record<GnuFlag, () => ValueEncoder> = {
  '-n': leadingNumber,
  '-g': leadingFloat,
  '-h': leadingSize,
  '-fh': () => inCapitals(leadingSize()),
  '-V': () => writeFileVersion,
  '-fV': () => inCapitals(writeFileVersion),
  '-f': () => inCapitals(writeText),
  '-M': () => writeMonth,
};

const TILDE = 0x7e;
const LETTER_E = 0x65;
const LETTER_X = 0x78;

function writeByte(byte: number, key: Bytes): true {
  key.reserve(1);
  key.buffer[key.length++] = byte;
  return true;
}

function inCapitals(encode: ValueEncoder): ValueEncoder {
  const capitals = new Bytes();
  return ({ buffer }, start, end, key) => {
    capitals.reserve(end - start);
    for (let i = start; i < end; i++) capitals.buffer[i - start] = isLetter(buffer[i]) ? buffer[i] & ~LOWER : buffer[i];
    return encode(capitals, 0, end - start, key);
  };
}

/** Where digits, and a point with more digits, end. */
function endOfDecimal(bytes: Uint8Array, at: number, end: number): number {
  at = skipDigits(bytes, at, end);
  return at < end && bytes[at] === DOT ? skipDigits(bytes, at + 1, end) : at;
}

function endOfNumber(bytes: Uint8Array, at: number, end: number): number {
  return endOfDecimal(bytes, at < end && bytes[at] === MINUS ? at + 1 : at, end);
}

/** What starts with no number counts as zero. */
function leadingNumber(): ValueEncoder {
  const write = oneAtATime(decimalsWith(DOT));
  return (source, start, end, key) => {
    start = skipWhile(source.buffer, start, end, true);
    const numberEnd = endOfNumber(source.buffer, start, end);
    return (numberEnd > start && write(source, start, numberEnd, key)) || writeByte(NAUGHT, key);
  };
}

const SIZE_RANKS = new Map([...'kKMGTPEZYRQ'].map((unit, index) => [unit.charCodeAt(0), Math.max(index, 1)]));

/** By sign, then by unit, then by number, so `2000K` comes before `1M`. */
function leadingSize(): ValueEncoder {
  const writeNumber = leadingNumber();
  const number = new Bytes();
  const ranks = Array.from({ length: 21 }, (_, index) => Bytes.from(String(index - 10)));
  return (source, start, end, key) => {
    const unitAt = endOfNumber(source.buffer, skipWhile(source.buffer, start, end, true), end);
    number.length = 0;
    writeNumber(source, start, end, number);
    const unit = unitAt < end ? (SIZE_RANKS.get(source.buffer[unitAt]) ?? 0) : 0;
    const rank = ranks[10 + Math.sign(number.buffer[0] - NAUGHT) * unit];
    return writeNumber(rank, 0, rank.length, key) && writeNumber(source, start, end, key);
  };
}

const NO_DECIMAL = /^([-+]?)(?:(inf)|(nan)|0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d+))?)/i;

/** As C's `strtod` reads. What is no number comes first, then NaN: both are keys that start as minus infinity does. */
function leadingFloat(): ValueEncoder {
  const write = oneAtATime(decimalsWith(DOT));
  return (source, start, end, key) => {
    const bytes = source.buffer;
    start = skipWhile(bytes, start, end, true);
    const first = skipSign(bytes, start, end);
    let at = endOfDecimal(bytes, first, end);
    const mayBeNamed = at < end && (at === first || (bytes[first] === ZERO && (bytes[at] | LOWER) === LETTER_X));
    const named = mayBeNamed && NO_DECIMAL.exec(decodeLatin1(bytes.subarray(start, end)));
    if (named) {
      const [, sign, infinity, nan, whole, fraction, power = 0] = named;
      if (nan) return writeInfinity(true, key) && writeByte(1, key);
      const value = infinity ? Infinity : parseInt(whole + fraction, 16) * 2 ** (Number(power) - 4 * fraction.length);
      if (value === Infinity) return writeInfinity(sign === '-', key) && writeByte(2, key);
      const spelled = Bytes.from(sign + String(value || 0));
      return write(spelled, 0, spelled.length, key);
    }
    const exponent = at < end && (bytes[at] | LOWER) === LETTER_E ? skipSign(bytes, at + 1, end) : end;
    if (exponent < end && isDigit(bytes[exponent])) at = skipDigits(bytes, exponent, end);
    return (at > first && write(source, start, at, key)) || (writeInfinity(true, key) && writeByte(0, key));
  };
}

function skipSign(bytes: Uint8Array, at: number, end: number): number {
  return at < end && (bytes[at] === MINUS || bytes[at] === PLUS) ? at + 1 : at;
}

const threeLetters = (bytes: Uint8Array, at: number): number =>
  (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2] | 0x202020;
const MONTH_NAMES = Bytes.from('janfebmaraprmayjunjulaugsepoctnovdec').buffer;
const MONTHS = Array.from({ length: 12 }, (_, month) => threeLetters(MONTH_NAMES, 3 * month));

/** What starts with no month comes before January. */
function writeMonth({ buffer }: Bytes, start: number, end: number, key: Bytes): boolean {
  start = skipWhile(buffer, start, end, true);
  return writeByte(2 + (start + 3 <= end ? MONTHS.indexOf(threeLetters(buffer, start)) : -1), key);
}

// In a version's text, in sort order. Letters lie between the last two.
const BEFORE_END = 1;
const END = 2;
const OTHER = 0x7f;

/** The empty name, `.`, `..` and hidden names come first. Names then compare without their extensions, and then with them. */
function writeFileVersion({ buffer: bytes }: Bytes, start: number, end: number, key: Bytes): boolean {
  let dots = 0;
  while (start + dots < end && dots < 2 && bytes[start + dots] === DOT) dots++;
  writeByte(start + dots === end ? 1 + dots : dots > 0 ? 4 : 5, key);
  key.reserve(6 * (end - start) + 8);
  const stemKeyEnd = putVersion(bytes, start, endOfStem(bytes, start, end), key.buffer, key.length);
  key.length = putVersion(bytes, start, end, key.buffer, stemKeyEnd);
  return true;
}

/** An extension is a dot, a letter or tilde, and then any letters, digits and tildes. */
function endOfStem(bytes: Uint8Array, start: number, end: number): number {
  for (;;) {
    let at = end;
    while (at > start && (isLetter(bytes[at - 1]) || isDigit(bytes[at - 1]) || bytes[at - 1] === TILDE)) at--;
    if (at === start || at === end || bytes[at - 1] !== DOT || isDigit(bytes[at])) return end;
    end = at - 1;
  }
}

/** Text and numbers in turn. A missing number is zero. */
function putVersion(bytes: Uint8Array, i: number, end: number, out: Uint8Array, at: number): number {
  do {
    for (; i < end && !isDigit(bytes[i]); i++) {
      if (bytes[i] !== TILDE && !isLetter(bytes[i])) out[at++] = OTHER;
      out[at++] = bytes[i] === TILDE ? BEFORE_END : bytes[i];
    }
    out[at++] = END;
    at = putDigitRun(bytes, i, (i = skipDigits(bytes, i, end)), out, at);
  } while (i < end);
  out[at] = END;
  return at + 1;
}
