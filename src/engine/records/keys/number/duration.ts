import { COLON, COMMA, DOT, isLetter, LOWER, MINUS, PLUS, skipDigits, SPACE, valueOfDigits } from '../../../base/ascii';
import { encodeUtf8 } from '../../../base/bytes';
import { ignoringPadding, type KeyType } from '../key-type';

// In nanoseconds, which keeps `1.1h` equal to `66m`.
const SECOND = 1e9;
const MINUTE = 60 * SECOND;
const DAY = 1440 * MINUTE;
const YEAR = 365.25 * DAY;
const MONTH = YEAR / 12;

const UNIT_NAMES: [nanoseconds: number, names: string][] = [
  [1, 'ns nsec nanosecond nanoseconds'],
  [1e3, 'us µs μs usec microsecond microseconds'],
  [1e6, 'ms msec millisecond milliseconds'],
  [SECOND, 's sec secs second seconds'],
  [MINUTE, 'm min mins minute minutes'],
  [60 * MINUTE, 'h hr hrs hour hours'],
  [DAY, 'd day days'],
  [7 * DAY, 'w wk week weeks'],
  [MONTH, 'mo month months'],
  [YEAR, 'y yr yrs year years'],
];
const UNITS = UNIT_NAMES.flatMap(([nanoseconds, names]) =>
  names.split(' ').map((name) => ({ name: encodeUtf8(name), nanoseconds })),
).sort((a, b) => a.name.length - b.name.length);

const LETTER_P = 0x70;
const LETTER_T = 0x74;
/** A key is one of these, and then the magnitude as a double, mirrored if it is negative. */
const NEGATIVE = 1;
const POSITIVE = 2;

/** `90ms`, `1h 30m`, `3 days`, `PT1H30M`, `2-03:04:05`, or a bare number of seconds. */
export const duration: KeyType = () =>
  ignoringPadding(({ buffer: bytes }, start, end, key) => {
    const sign = bytes[start];
    const value = sumOfTerms(bytes, sign === MINUS || sign === PLUS ? start + 1 : start, end);
    if (!Number.isFinite(value)) return false;
    const negative = sign === MINUS && value > 0;
    key.reserve(9);
    key.buffer[key.length++] = negative ? NEGATIVE : POSITIVE;
    key.view.setFloat64(key.length, value);
    for (let i = 0; i < 8; i++) key.buffer[key.length++] ^= negative ? 0xff : 0;
    return true;
  });

/** NaN unless all of the text is terms, each with a smaller unit than the one before. */
function sumOfTerms(bytes: Uint8Array, start: number, end: number): number {
  const isIso = (bytes[start] | LOWER) === LETTER_P;
  let inDate = isIso;
  let sum = 0;
  let lastUnit = Infinity;
  let i = isIso ? start + 1 : start;
  do {
    if (inDate && (bytes[i] | LOWER) === LETTER_T) {
      inDate = false;
      i++;
    }
    const wholeEnd = skipDigits(bytes, i, end);
    const numberEnd = endOfFraction(bytes, wholeEnd, end);
    if (numberEnd === i) return NaN;
    if (wholeEnd < end && bytes[wholeEnd] === COLON) return sum + clock(bytes, i, end);
    // Days in front of a clock, as `ps` prints them.
    if (wholeEnd < end && bytes[wholeEnd] === MINUS && i === start) {
      return valueOfDigits(bytes, i, wholeEnd) * DAY + clock(bytes, wholeEnd + 1, end);
    }
    if (numberEnd === end) return i === start ? times(bytes, i, wholeEnd, end, SECOND) : NaN;

    const from = bytes[numberEnd] === SPACE ? numberEnd + 1 : numberEnd;
    let to = isIso ? from + 1 : from;
    while (!isIso && to < end && (isLetter(bytes[to]) || bytes[to] >= 0x80)) to++;
    let unit = unitNamed(bytes, from, to);
    if (inDate && unit === MINUTE) unit = MONTH;
    if (!(unit < lastUnit)) return NaN;
    sum += times(bytes, i, wholeEnd, numberEnd, (lastUnit = unit));
    for (i = to; i < end && (bytes[i] === SPACE || bytes[i] === COMMA);) i++;
  } while (i < end);
  return sum;
}

/** `h:mm:ss` or `m:ss`, perhaps with a fraction, up to `end`. */
function clock(bytes: Uint8Array, i: number, end: number): number {
  for (let minutes = 0, colons = 0; colons <= 2; colons++) {
    const wholeEnd = skipDigits(bytes, i, end);
    if (wholeEnd === i || (colons > 0 && wholeEnd !== i + 2)) break;
    if (endOfFraction(bytes, wholeEnd, end) === end) {
      return colons > 0 ? minutes * MINUTE + times(bytes, i, wholeEnd, end, SECOND) : NaN;
    }
    if (bytes[wholeEnd] !== COLON) break;
    minutes = 60 * minutes + valueOfDigits(bytes, i, wholeEnd);
    i = wholeEnd + 1;
  }
  return NaN;
}

function endOfFraction(bytes: Uint8Array, at: number, end: number): number {
  const digitsEnd = bytes[at] === DOT ? skipDigits(bytes, at + 1, end) : at;
  return digitsEnd > at + 1 ? digitsEnd : at;
}

function times(bytes: Uint8Array, start: number, wholeEnd: number, end: number, unit: number): number {
  const whole = valueOfDigits(bytes, start, wholeEnd) * unit;
  return end === wholeEnd
    ? whole
    : whole + (valueOfDigits(bytes, wholeEnd + 1, end) * unit) / 10 ** (end - wholeEnd - 1);
}

function unitNamed(bytes: Uint8Array, start: number, end: number): number {
  for (const { name, nanoseconds } of UNITS) {
    let same = 0;
    while (same < name.length && (bytes[start + same] | LOWER) === (name[same] | LOWER)) same++;
    if (same === name.length && same === end - start) return nanoseconds;
  }
  return NaN;
}
