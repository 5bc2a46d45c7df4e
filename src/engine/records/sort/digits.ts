import { FOUR_ZEROS } from '../../base/ascii';

// Decimal digits, four to a word, the first in the lowest byte.

export const FOUR_DIGITS = 10_000;

/** Each number below 10,000 in ASCII. */
export const SPELLINGS = new Int32Array(FOUR_DIGITS);
SPELLINGS[0] = FOUR_ZEROS;
for (let known = 1, shift = 24; known < FOUR_DIGITS; known *= 10, shift -= 8) {
  for (let value = known; value < 10 * known; value++) SPELLINGS[value] = SPELLINGS[value - known] + (1 << shift);
}

/** Given four bytes less '0', sets the top bit of the first that is no digit, and perhaps of later ones. */
export function nonDigits(digits: number): number {
  return ((digits + 0x76767676) | digits) & 0x80808080;
}

/** How many of four bytes less '0' are digits, before the first that is none. */
export function leadingDigits(digits: number): number {
  const flags = nonDigits(digits);
  return (32 - Math.clz32((flags - 1) & ~flags)) >> 3;
}

/** Four digits as two bytes of a key, in bits 0 and 16: each pair doubled, plus one to say that more follow. */
export function keyPairs(digits: number): number {
  return (Math.imul(digits & 0x000f000f, 20) + ((digits >> 7) & 0x001e001e) + 0x00010001) | 0;
}

/** The value of four bytes less '0'. */
export function valueOfFour(digits: number): number {
  const pairs = (Math.imul(digits, 2561) >>> 8) & 0x00ff00ff;
  return Math.imul(pairs, 6_553_601) >>> 16;
}

/** Where the digits at `at` end, at `end` at the latest. */
export function endOfDigits(view: DataView, at: number, end: number): number {
  for (let count = 4; count === 4 && at < end; at = (at + count) | 0)
    count = leadingDigits(view.getInt32(at, true) ^ FOUR_ZEROS);
  return Math.min(at, end);
}
