import { FOUR_ZEROS, MINUS, ZERO } from '../../base/ascii';
import type { Bytes } from '../../base/bytes';
import { lowestBit } from '../../base/search';
import { type Ending, wordEndingWith } from '../sort/bound';
import { FOUR_DIGITS, SPELLINGS } from '../sort/digits';
import { MAX_DECIMALS, type Packing } from './packing';

const EIGHT_DIGITS = 100_000_000;
/** Numbers this close, on average, share their first digits in groups long enough to repay a branch. */
const DENSE_GAP = 2000;

/** Text is made here, a round of words at a time, because V8 writes to a constant view with a third of the checks. */
const ROUND_WORDS = 1024;
/** A word has at most ten digits; then there may be a sign, a zero, a point, more decimals and an ending. */
const TEXT_BYTES = ROUND_WORDS * (17 + MAX_DECIMALS);
const TEXT = new Uint8Array(TEXT_BYTES);
const VIEW = new DataView(TEXT.buffer);

/** Appends the records in the first `length` words as the text that they were read from, each followed by `ending`. */
export function spellPacked(words: Int32Array, length: number, packing: Packing, ending: Ending, out: Bytes): void {
  for (let from = 0; from < length; from += ROUND_WORDS) {
    out.append(TEXT, spellBackwards(words, from, Math.min(from + ROUND_WORDS, length), packing, ending));
  }
}

/**
 * Writes from the last record to the first, and so needs no number's length in advance: what a group of four digits
 * spills to its left, the record before it overwrites. Returns where the text starts. Records come in order, so the
 * branches on their size are well predicted.
 */
function spellBackwards(words: Int32Array, from: number, to: number, packing: Packing, ending: Ending): number {
  const view = VIEW;
  const text = TEXT;
  const wide = packing.width === 2;
  const decimals = packing.decimals | 0;
  const leastDigits = (packing.wholeDigits + decimals) | 0;
  const bias = packing.bias | 0;
  const lowBias = packing.lowBias | 0;
  const signs = packing.unsigned ? 0 : -1;
  const gap = (ending.length + Math.min(decimals, 1)) | 0;
  const endingWord = wordEndingWith(ending);
  const dense = !wide && decimals === 0 && (words[to - 1] - words[from]) >>> 0 < (to - from) * DENSE_GAP;
  let at = TEXT_BYTES | 0;
  from |= 0;
  for (let i = to | 0; i > from;) {
    view.setInt32((at - 4) | 0, endingWord, true);
    const end = (at - gap) | 0;
    const low = wide ? words[--i] ^ lowBias : 0;
    const high = words[--i] ^ bias;
    const sign = (high >> 31) & signs;
    at = wide ? spellWide(high, low, sign, end) : spellUnsigned(((high ^ sign) - sign) | 0, end);
    while (((end - at) | 0) < leastDigits) text[(at = (at - 1) | 0)] = ZERO;
    if (decimals > 0) insertPoint(end, decimals, packing.point);
    text[(at - 1) | 0] = MINUS;
    at = (at + sign) | 0;
    if (!dense || end - at + sign <= 4) continue;
    const size = (end + gap - at) | 0;
    const copied = spellNeighbours(words, from, i, bias, at, size, ending);
    i = (i - copied) | 0;
    at = (at - Math.imul(copied, size)) | 0;
  }
  return at;
}

// These two write a magnitude's digits before `end`, and return where they start.

function spellUnsigned(value: number, end: number): number {
  const view = VIEW;
  const spellings = SPELLINGS;
  let digits: number;
  do {
    const rest = ((value >>> 0) / FOUR_DIGITS) >>> 0;
    digits = spellings[(value - Math.imul(rest, FOUR_DIGITS)) | 0];
    view.setInt32((end = (end - 4) | 0), digits, true);
    value = rest | 0;
  } while (value !== 0);
  // Passes the leading zeros, but never the last digit.
  return (end + (lowestBit((digits ^ FOUR_ZEROS) | (1 << 24)) >> 3)) | 0;
}

function spellWide(high: number, low: number, sign: number, end: number): number {
  const view = VIEW;
  const spellings = SPELLINGS;
  const top = ((high ^ sign) - (sign & (0 - +(low === 0)))) >>> 0;
  const bottom = ((low ^ sign) - sign) | 0;
  // A double gives the quotient to within one, and the low word then gives the remainder exactly.
  let upper = Math.floor((top * 2 ** 32 + (bottom >>> 0)) * 1e-8);
  let eight = (bottom - Math.imul(upper, EIGHT_DIGITS)) | 0;
  const excess = +(eight >= EIGHT_DIGITS) - +(eight < 0);
  eight = (eight - Math.imul(excess, EIGHT_DIGITS)) | 0;
  for (upper += excess; upper > 0; end = (end - 8) | 0) {
    const four = (eight / FOUR_DIGITS) | 0;
    view.setInt32((end - 4) | 0, spellings[(eight - Math.imul(four, FOUR_DIGITS)) | 0], true);
    view.setInt32((end - 8) | 0, spellings[four], true);
    const rest = ((upper + 0.5) * 1e-8) | 0;
    eight = (upper - rest * EIGHT_DIGITS) | 0;
    upper = rest;
  }
  return spellUnsigned(eight, end);
}

/**
 * Given that word `last` is spelled in `size` bytes at `at`, writes those before it that differ from it only in their last
 * four digits, by copying the rest. Returns how many there were.
 */
function spellNeighbours(
  words: Int32Array,
  from: number,
  last: number,
  bias: number,
  at: number,
  size: number,
  ending: Ending,
): number {
  const view = VIEW;
  const spellings = SPELLINGS;
  const endingWord = wordEndingWith(ending);
  const tail = (ending.length + 4) | 0;
  const model = words[last] ^ bias;
  const sign = model >> 31;
  const magnitude = ((model ^ sign) - sign) | 0;
  const base = (magnitude - ((magnitude >>> 0) % FOUR_DIGITS)) | 0;
  // Its top byte is a digit, so it is no NaN.
  const head = view.getFloat64((at + size - tail - 8) | 0, true);
  let i = last | 0;
  for (from |= 0, at |= 0, size |= 0; i > from; i = (i - 1) | 0, at = (at - size) | 0) {
    const value = words[(i - 1) | 0] ^ bias;
    const lastFour = ((value ^ sign) - sign - base) | 0;
    if (lastFour >>> 0 >= FOUR_DIGITS || (value ^ sign) < 0) break;
    view.setInt32((at - 4) | 0, endingWord, true);
    view.setInt32((at - tail) | 0, spellings[lastFour], true);
    view.setFloat64((at - tail - 8) | 0, head, true);
  }
  return last - i;
}

/** Moves the last digits before `end` up to make way for the point. */
function insertPoint(end: number, decimals: number, point: number): void {
  const pointAt = end - decimals;
  for (let at = end; at > pointAt; at--) TEXT[at] = TEXT[at - 1];
  TEXT[pointAt] = point;
}
