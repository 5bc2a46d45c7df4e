import type { Bytes } from '../bytes';
import { MINUS, ZERO } from '../keys/ascii';
import type { Ending } from './gather';
import { biasOf, lowBiasOf, MAX_DECIMALS, type Packing } from './packing';

const FOUR_DIGITS = 10_000;
const EIGHT_DIGITS = 100_000_000;
const FOUR_ZEROS = 0x30303030;
/** Numbers this close, on average, share their first digits in groups long enough to repay a branch. */
const DENSE_GAP = 2000;

/** Each number below 10,000 as four ASCII digits, the first in the lowest byte. */
const SPELLINGS = new Int32Array(FOUR_DIGITS);
SPELLINGS[0] = FOUR_ZEROS;
for (let known = 1, shift = 24; known < FOUR_DIGITS; known *= 10, shift -= 8) {
  for (let value = known; value < 10 * known; value++) SPELLINGS[value] = SPELLINGS[value - known] + (1 << shift);
}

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
  const spellings = SPELLINGS;
  const wide = packing.width === 2;
  const decimals = packing.decimals | 0;
  const pointLength = Math.min(decimals, 1);
  const bias = biasOf(packing) | 0;
  const lowBias = lowBiasOf(packing) | 0;
  const endingLength = ending.length | 0;
  const endingWord = ending.word << (32 - 8 * endingLength);
  const dense = !wide && decimals === 0 && (words[to - 1] - words[from]) >>> 0 < (to - from) * DENSE_GAP;
  let at = TEXT_BYTES | 0;
  from |= 0;
  for (let i = to | 0; i > from;) {
    view.setInt32((at - 4) | 0, endingWord, true);
    const end = (at = (at - endingLength - pointLength) | 0);
    const low = wide ? words[--i] ^ lowBias : 0;
    const high = words[--i] ^ bias;
    const sign = high >> 31;
    // The magnitude, less the digits that are written. Unsigned.
    let rest = ((high ^ sign) - sign) | 0;
    if (wide) {
      const bottom = ((low ^ sign) - sign) | 0;
      // A double gives the quotient to within one, and the low word then gives the remainder exactly.
      let upper = Math.floor((((high ^ sign) - (sign & (0 - +(low === 0)))) * 2 ** 32 + (bottom >>> 0)) * 1e-8);
      rest = (bottom - Math.imul(upper, EIGHT_DIGITS)) | 0;
      const excess = +(rest >= EIGHT_DIGITS) - +(rest < 0);
      rest = (rest - Math.imul(excess, EIGHT_DIGITS)) | 0;
      for (upper += excess; upper > 0; at = (at - 8) | 0) {
        const four = (rest / FOUR_DIGITS) | 0;
        view.setInt32((at - 4) | 0, spellings[(rest - Math.imul(four, FOUR_DIGITS)) | 0], true);
        view.setInt32((at - 8) | 0, spellings[four], true);
        const next = ((upper + 0.5) * 1e-8) | 0;
        rest = (upper - next * EIGHT_DIGITS) | 0;
        upper = next;
      }
    }
    let digits: number;
    do {
      const next = ((rest >>> 0) / FOUR_DIGITS) >>> 0;
      digits = spellings[(rest - Math.imul(next, FOUR_DIGITS)) | 0];
      view.setInt32((at = (at - 4) | 0), digits, true);
      rest = next | 0;
    } while (rest !== 0);
    // The last digit stays even if it is a zero.
    const filled = (digits ^ FOUR_ZEROS) | (1 << 24);
    at = (at + ((31 - Math.clz32(filled & (0 - filled))) >> 3)) | 0;
    if (decimals > 0) at = insertPoint(at, end, decimals, packing.point);
    text[(at - 1) | 0] = MINUS;
    at = (at + sign) | 0;

    // Neighbours in order often differ only in their last four digits, and the rest is then copied.
    if (!dense || end - at + sign <= 4) continue;
    const size = (end + endingLength - at) | 0;
    const magnitude = ((high ^ sign) - sign) | 0;
    const base = (magnitude - ((magnitude >>> 0) % FOUR_DIGITS)) | 0;
    for (let head = 0; i > from; i = (i - 1) | 0) {
      const value = words[(i - 1) | 0] ^ bias;
      const last = ((value ^ sign) - sign - base) | 0;
      if (last >>> 0 >= FOUR_DIGITS || (value ^ sign) < 0) break;
      // Its top bytes are digits, so it is neither zero nor a NaN.
      if (head === 0) head = view.getFloat64((end - 12) | 0, true);
      const digitsAt = (at - endingLength - 4) | 0;
      view.setInt32((at - 4) | 0, endingWord, true);
      view.setInt32(digitsAt, spellings[last], true);
      view.setFloat64((digitsAt - 8) | 0, head, true);
      at = (at - size) | 0;
    }
  }
  return at;
}

/** Moves the last digits of `[start, end)` up to make way for the point, with zeros in front if they are too few. */
function insertPoint(start: number, end: number, decimals: number, point: number): number {
  const pointAt = end - decimals;
  while (start >= pointAt) TEXT[--start] = ZERO;
  for (let at = end; at > pointAt; at--) TEXT[at] = TEXT[at - 1];
  TEXT[pointAt] = point;
  return start;
}
