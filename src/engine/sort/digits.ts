import { FOUR_ZEROS } from '../keys/ascii';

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

/** The value of four bytes less '0'. */
export function valueOfFour(digits: number): number {
  const pairs = (Math.imul(digits, 2561) >>> 8) & 0x00ff00ff;
  return Math.imul(pairs, 6_553_601) >>> 16;
}
