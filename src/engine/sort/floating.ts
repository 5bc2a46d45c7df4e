import type { Bytes } from '../bytes';
import { lowestBit } from '../input/search';
import { FOUR_ZEROS, MINUS, ZERO } from '../keys/ascii';
import { bytesBefore } from './compare';
import { FOUR_DIGITS, nonDigits, SPELLINGS, valueOfFour } from './digits';
import type { Ending } from './ending';
import { biasOf, lowBiasOf, type Packing } from './packing';

// Packs numbers as programs print them: with as many decimals as they need. A magnitude is 0.DIGITS × 10^exponent. The high
// word holds the exponent and the first eight digits, and the low word nine more. A negative number is the complement.

const MAX_DIGITS = 17;
const LEAST_EXPONENT = -7;
const MAX_EXPONENT = 15;
/** The first digit is never a zero, so eight digits take only so many values, from this one on. */
const EXPONENT_STEP = 90_000_000;
const LEAST_EIGHT = 10_000_000;

/** Puts the number at `at` into two words from `index` on. Returns where it ends, or -1 if it could not be spelled again. */
export function readFloating(view: DataView, at: number, packing: Packing, words: Int32Array, index: number): number {
  const sign = ((view.getUint8(at) ^ MINUS) - 1) >> 31;
  let first = (at - sign) | 0;
  const point = digitsEnd(view, first);
  const hasPoint = view.getUint8(point) === packing.point;
  const end = hasPoint ? digitsEnd(view, (point + 1) | 0) : point;
  const decimals = hasPoint ? (end - point - 1) | 0 : 0;
  const isPadded = hasPoint && (decimals === 0 || (decimals > packing.decimals && view.getUint8(end - 1) === ZERO));
  if (point === first || decimals < packing.decimals || isPadded) return -1;

  let exponent = (point - first) | 0;
  let count = (exponent + decimals) | 0;
  let beforePoint = exponent;
  if (view.getUint8(first) === ZERO) {
    if (exponent > 1) return -1;
    for (first = Math.min(point + 1, end), exponent = 0; first < end && view.getUint8(first) === ZERO; first++)
      exponent--;
    beforePoint = count = (end - first) | 0;
  }
  if (count > MAX_DIGITS || exponent < LEAST_EXPONENT || exponent > MAX_EXPONENT || count + sign < 0) return -1;

  const eight = valueOfEight(view, first, beforePoint, count);
  const high = count > 0 ? (Math.imul(exponent - LEAST_EXPONENT, EXPONENT_STEP) + eight - LEAST_EIGHT + 1) | 0 : 0;
  let low = 0;
  if (count > 8) {
    const last = (view.getUint8(end - 1) ^ ZERO) & ((16 - count) >> 31);
    low = (Math.imul(valueOfEight(view, first + 8, beforePoint - 8, count - 8), 10) + last) | 0;
  }
  words[index] = high ^ sign ^ biasOf(packing);
  words[index + 1] = low ^ sign ^ lowBiasOf(packing);
  return end;
}

/** `endOfDigits` without a limit, since a blank follows the text. The limit would cost a job 8% of its time. */
function digitsEnd(view: DataView, at: number): number {
  for (; ; at = (at + 4) | 0) {
    const flags = nonDigits(view.getInt32(at, true) ^ FOUR_ZEROS);
    if (flags !== 0) return (at + (lowestBit(flags) >> 3)) | 0;
  }
}

/** The first eight of `count` digits, filled up with zeros. Those that are not `beforePoint` lie a byte further on. */
function valueOfEight(view: DataView, at: number, beforePoint: number, count: number): number {
  let value = 0;
  for (let done = 0; done < 8; done += 4) {
    const near = bytesBefore((beforePoint - done) | 0);
    const four = (view.getInt32((at + done) | 0, true) & near) | (view.getInt32((at + done + 1) | 0, true) & ~near);
    value = (Math.imul(value, FOUR_DIGITS) + valueOfFour((four ^ FOUR_ZEROS) & bytesBefore((count - done) | 0))) | 0;
  }
  return value;
}

const ROUND_WORDS = 1024;
/** A sign, a zero, a point, more zeros, the digits and an ending. */
const RECORD_BYTES = 3 - LEAST_EXPONENT + MAX_DIGITS + 4;
const TEXT = new Uint8Array((ROUND_WORDS / 2) * RECORD_BYTES);
const VIEW = new DataView(TEXT.buffer);

/** Appends the records in the first `length` words as the text that they were read from, each followed by `ending`. */
export function spellFloating(words: Int32Array, length: number, packing: Packing, ending: Ending, out: Bytes): void {
  for (let from = 0; from < length; from += ROUND_WORDS) {
    out.append(TEXT, 0, spellRound(words, from, Math.min(from + ROUND_WORDS, length), packing, ending));
  }
}

function spellRound(words: Int32Array, from: number, to: number, packing: Packing, ending: Ending): number {
  const view = VIEW;
  const text = TEXT;
  const bias = biasOf(packing) | 0;
  const lowBias = lowBiasOf(packing) | 0;
  const leastDecimals = packing.decimals | 0;
  let at = 0;
  to |= 0;
  for (let i = from | 0; i < to; i = (i + 2) | 0) {
    const sign = (words[i] ^ bias) >> 31;
    const rank = ((words[i] ^ bias ^ sign) - 1) | 0;
    const steps = (rank / EXPONENT_STEP) | 0;
    const exponent = rank < 0 ? 1 : (steps + LEAST_EXPONENT) | 0;
    const eight = rank < 0 ? 0 : (rank - Math.imul(steps, EXPONENT_STEP) + LEAST_EIGHT) | 0;
    text[at] = MINUS;
    at = (at - sign) | 0;
    const point = (at + Math.max(exponent, 1)) | 0;
    // All digits are written where the decimals belong, and then the others move up to make way for the point.
    const first = (point + 1 - exponent) | 0;
    for (let zero = at; zero < first; zero++) text[zero] = ZERO;
    const end = (first + spellDigits(eight, words[(i + 1) | 0] ^ lowBias ^ sign, first)) | 0;
    if (exponent > 0) for (; at < point; at++) text[at] = text[(at + 1) | 0];
    text[point] = packing.point;
    at = end > point + 1 ? end : (point + 2 * leastDecimals) | 0;
    view.setInt32(at, ending.word, true);
    at = (at + ending.length) | 0;
  }
  return at;
}

/** Writes all 17 digits, and returns how many there are without the zeros at the end. */
function spellDigits(eight: number, nine: number, at: number): number {
  const nextEight = (nine / 10) | 0;
  const last = (nine - Math.imul(nextEight, 10)) | 0;
  const count = spellEight(eight, at);
  const more = spellEight(nextEight, (at + 8) | 0);
  TEXT[(at + 16) | 0] = ZERO + last;
  return last > 0 ? MAX_DIGITS : more > 0 ? 8 + more : count;
}

function spellEight(value: number, at: number): number {
  const upper = (value / FOUR_DIGITS) | 0;
  const one = SPELLINGS[upper];
  const other = SPELLINGS[(value - Math.imul(upper, FOUR_DIGITS)) | 0];
  VIEW.setInt32(at, one, true);
  VIEW.setInt32((at + 4) | 0, other, true);
  const zeros = Math.clz32(other ^ FOUR_ZEROS) >> 3;
  return 8 - zeros - (zeros >> 2) * (Math.clz32(one ^ FOUR_ZEROS) >> 3);
}
