import {
  CLOSE_BRACKET,
  COLON,
  COMMA,
  DOT,
  isDigit,
  isLetter,
  MINUS,
  OPEN_BRACKET,
  PLUS,
  skipDigits,
  SLASH,
  SPACE,
  valueOfDigits,
  ZERO,
} from '../../../base/ascii';
import { findDateWord } from './date-words';

const OPEN_PARENTHESIS = 0x28;
const CLOSE_PARENTHESIS = 0x29;
const T = 0x54;
export const Z = 0x5a;
export const FAILED = -1;

/** The value of two digits, or a negative number that outweighs any sum of such values. */
export function pairAt(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] ^ ZERO;
  const ones = bytes[at + 1] ^ ZERO;
  return tens > 9 || ones > 9 ? -100_000 : 10 * tens + ones;
}

export function skipWord(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && (isLetter(bytes[at]) || bytes[at] >= 0x80)) at++;
  return at;
}

/** Some loggers write milliseconds after a colon. */
function startsFraction(bytes: Uint8Array, at: number, end: number): boolean {
  if (bytes[at] === DOT || bytes[at] === COMMA) return isDigit(bytes[at + 1]);
  return bytes[at] === COLON && skipDigits(bytes, at + 1, end) === at + 4;
}

/** Takes a date apart, and leaves open which of its numbers is the day. Each `scan` overwrites the fields. */
export class DateScanner {
  /** The numbers outside the time, in the order written, and how many digits each has. */
  readonly numbers = new Int32Array(3);
  readonly widths = new Int32Array(3);
  count = 0;
  /** From 1, if it was named; else 0. */
  month = 0;
  monthFirst = false;
  /** The byte after the first number, or after a month's name that comes before it. */
  separator = 0;
  /** -1 without a time. */
  hour = -1;
  /** Past the hour. */
  seconds = 0;
  /** Where the digits of the fraction of a second lie. */
  fractionStart = 0;
  fractionEnd = 0;
  offsetMinutes = 0;
  /** Whether it has an offset or a zone's name. */
  zoned = false;
  private hasOffset = false;
  /** Where the latest number or month ends. A minus there joins the date's parts, and starts no offset. */
  private partEnd = 0;

  /** `firstYear` starts the century that a year of two digits lies in. The default is POSIX's. */
  constructor(readonly firstYear = 1969) {}

  /** False if `bytes[start, end)` holds something that no date does. */
  scan(bytes: Uint8Array, start: number, end: number): boolean {
    if (bytes[start] === OPEN_BRACKET && bytes[end - 1] === CLOSE_BRACKET) {
      start++;
      end--;
    }
    let i = this.begin(bytes, start, end);
    while (i < end && i !== FAILED) i = this.readToken(bytes, i, end);
    return i === end;
  }

  /** Clears the fields, and returns where to read on: as a short cut, after the time of `2025-05-01T08:00`. */
  protected begin(bytes: Uint8Array, start: number, end: number): number {
    this.count = this.month = this.separator = this.seconds = this.offsetMinutes = 0;
    this.fractionStart = this.fractionEnd = this.partEnd = 0;
    this.hour = -1;
    this.hasOffset = this.zoned = false;
    if (end - start < 16 || bytes[start + 4] !== MINUS || bytes[start + 7] !== MINUS) return start;
    if ((bytes[start + 10] !== T && bytes[start + 10] !== SPACE) || bytes[start + 13] !== COLON) return start;
    const year = 100 * pairAt(bytes, start) + pairAt(bytes, start + 2);
    const month = pairAt(bytes, start + 5);
    const day = pairAt(bytes, start + 8);
    const hour = pairAt(bytes, start + 11);
    if ((year | month | day | hour) < 0) return start;
    this.setYearFirst(year, month, day);
    this.separator = MINUS;
    return this.readTime(bytes, hour, start + 14, end, 1);
  }

  /** Takes the hours and minutes just scanned for minutes and seconds. */
  readAsMinutes(): void {
    this.seconds = 60 * this.hour + this.seconds / 60;
    this.hour = 0;
  }

  protected setYearFirst(year: number, month: number, day: number): void {
    this.numbers[0] = year;
    this.numbers[1] = month;
    this.numbers[2] = day;
    this.widths[0] = 4;
    this.count = 3;
  }

  protected readToken(bytes: Uint8Array, i: number, end: number): number {
    const byte = bytes[i];
    if (byte === SPACE) return i + 1;
    if (byte === Z && i + 1 === end) {
      this.zoned = true;
      return end;
    }
    if (isDigit(byte)) return this.readDigits(bytes, i, end);
    if (isLetter(byte) || byte >= 0x80) return this.readWord(bytes, i, end);
    if (this.hour >= 0 && i !== this.partEnd) {
      if (byte === PLUS || byte === MINUS) return this.readOffset(bytes, i, end);
      // A zone's name that only repeats the offset: `+0100 (CET)`, `+01:00[Europe/Paris]`.
      const closer = byte === OPEN_PARENTHESIS ? CLOSE_PARENTHESIS : byte === OPEN_BRACKET ? CLOSE_BRACKET : FAILED;
      if (bytes[end - 1] === closer) return this.hasOffset ? end : FAILED;
    }
    const separates = byte === COMMA || byte === DOT || byte === SLASH || byte === MINUS || byte === COLON;
    return separates && (byte === COMMA || byte === DOT || this.count > 0 || this.month > 0) ? i + 1 : FAILED;
  }

  private readDigits(bytes: Uint8Array, start: number, end: number): number {
    const i = skipDigits(bytes, start, end);
    const width = i - start;
    const next = i < end ? bytes[i] : 0;
    if (this.hour < 0 && width <= 2 && next === COLON) {
      return this.readTime(bytes, valueOfDigits(bytes, start, i), i + 1, end, 1);
    }
    if (this.count === 3) {
      const compactTime = this.hour < 0 && (width === 4 || width === 6);
      return compactTime ? this.readTime(bytes, pairAt(bytes, start), start + 2, end, 0) : FAILED;
    }
    if (this.count === 0 && (width === 8 || width === 14)) {
      this.setYearFirst(valueOfDigits(bytes, start, start + 4), pairAt(bytes, start + 4), pairAt(bytes, start + 6));
      return start + 8;
    }
    if (width === 3 || width > 4) return FAILED;
    this.separator ||= next;
    this.numbers[this.count] = valueOfDigits(bytes, start, i);
    this.widths[this.count++] = width;
    this.partEnd = i;
    return i;
  }

  /** Reads on from the minutes, at `i`. `gap` is 1 if a colon stands before the seconds, and 0 in `101500`. */
  private readTime(bytes: Uint8Array, hour: number, i: number, end: number, gap: number): number {
    const minute = pairAt(bytes, i);
    let second = 0;
    i += 2;
    if (i + gap + 2 <= end && (gap ? bytes[i] === COLON : isDigit(bytes[i]))) {
      second = pairAt(bytes, i + gap);
      i += gap + 2;
      if (i + 1 < end && startsFraction(bytes, i, end)) {
        this.fractionStart = i + 1;
        this.fractionEnd = i = skipDigits(bytes, i + 2, end);
      }
    }
    if ((hour | minute | second) < 0 || minute > 59 || second > 60) return FAILED;
    if (i > end || (i < end && isDigit(bytes[i + 1 < end && bytes[i] === COLON ? i + 1 : i]))) return FAILED;
    this.hour = hour;
    this.seconds = 60 * minute + second;
    return i;
  }

  /** `+1`, `+01`, `+0100` or `+01:00`. It overrides a zone's name, as in `GMT+0100`. */
  private readOffset(bytes: Uint8Array, start: number, end: number): number {
    let i = skipDigits(bytes, start + 1, end);
    const width = i - start - 1;
    if (this.hasOffset || width === 0 || width === 3 || width > 4) return FAILED;
    let hours = valueOfDigits(bytes, start + 1, i);
    let minutes = 0;
    if (width === 4) {
      minutes = hours % 100;
      hours = (hours - minutes) / 100;
    } else if (i + 3 <= end && bytes[i] === COLON) {
      minutes = pairAt(bytes, i + 1);
      i += 3;
    }
    if (hours > 23 || minutes < 0 || minutes > 59) return FAILED;
    const offset = 60 * hours + minutes;
    this.offsetMinutes = bytes[start] === MINUS ? 0 - offset : offset;
    this.hasOffset = this.zoned = true;
    return i;
  }

  private readWord(bytes: Uint8Array, start: number, end: number): number {
    const i = skipWord(bytes, start, end);
    const word = findDateWord(bytes, start, i);
    if (!word) return FAILED;
    switch (word.kind) {
      case 'month':
        if (this.month > 0) return FAILED;
        this.month = word.value;
        this.monthFirst = this.count === 0;
        this.partEnd = i;
        if (i < end) this.separator ||= bytes[i];
        return i;
      case 'half':
        if (this.hour < 0 || this.hour > 12) return FAILED;
        this.hour = (this.hour % 12) + word.value;
        return i;
      case 'zone':
        if (!this.hasOffset) this.offsetMinutes = word.value;
        this.zoned = true;
        return i;
      case 'filler':
        return i;
    }
  }
}
