import type { Bytes } from '../bytes';
import { MINUS, ZERO } from '../keys/ascii';
import type { Ending } from './gather';
import { biasOf, lowBiasOf, type Packing } from './packing';

const EIGHT_DIGITS = 100_000_000;

/**
 * Writes packed records as the text that they were read from. They come in order, so the branches on their size are
 * well predicted.
 */
export class PackedSpeller {
  private readonly bias: number;
  private readonly lowBias: number;

  constructor(private readonly packing: Packing) {
    this.bias = biasOf(packing);
    this.lowBias = lowBiasOf(packing);
  }

  /** Appends the first `length` words' records, each followed by `ending`. */
  spell(words: Int32Array, length: number, ending: Ending, out: Bytes): void {
    // A word has at most ten digits; a sign, a point and a zero before it may come too.
    out.reserve(length * (13 + this.packing.decimals + ending.length));
    out.length = this.spellNumbers(words, length, ending, out.view, out.length);
  }

  private spellNumbers(words: Int32Array, length: number, ending: Ending, view: DataView, at: number): number {
    for (let i = 0; i < length;) {
      const { width, decimals, point } = this.packing;
      const first = words[i++] ^ this.bias;
      const sign = first >> 31;
      view.setUint8(at, MINUS);
      const start = at - sign;
      if (width === 1) {
        const magnitude = ((first ^ sign) - sign) >>> 0;
        const upper = (magnitude / EIGHT_DIGITS) >>> 0;
        at = spellParts(upper, (magnitude - Math.imul(upper, EIGHT_DIGITS)) | 0, view, start);
      } else {
        const low = ((words[i++] ^ this.lowBias ^ sign) - sign) | 0;
        at = spellWide((first ^ sign) - (sign & (0 - +(low === 0))), low, view, start);
      }
      if (decimals > 0) at = insertPoint(view, start, at, decimals, point);
      view.setInt32(at, ending.word, true);
      at += ending.length;
    }
    return at;
  }
}

// Each of these writes digits at `at`, and returns where they end.

function spellWide(high: number, low: number, view: DataView, at: number): number {
  // A double gives the quotient to within one, and the low word then gives the remainder exactly.
  let upper = Math.floor((high * 2 ** 32 + (low >>> 0)) / EIGHT_DIGITS);
  let lower = (low - Math.imul(upper, EIGHT_DIGITS)) | 0;
  const excess = +(lower >= EIGHT_DIGITS) - +(lower < 0);
  upper += excess;
  lower -= Math.imul(excess, EIGHT_DIGITS);
  if (upper === 0) return spellUpToEight(lower, view, at);
  const top = (upper / EIGHT_DIGITS) | 0;
  return spellEight(lower, view, spellParts(top, (upper - top * EIGHT_DIGITS) | 0, view, at));
}

/** Writes `upper` × 10^8 + `lower`, where `upper` is below 10,000. */
function spellParts(upper: number, lower: number, view: DataView, at: number): number {
  return upper > 0 ? spellEight(lower, view, spellUpToFour(upper, view, at)) : spellUpToEight(lower, view, at);
}

function spellEight(value: number, view: DataView, at: number): number {
  const upper = (value / 10_000) | 0;
  view.setInt32(at, fourDigits(upper), true);
  view.setInt32(at + 4, fourDigits(value - Math.imul(upper, 10_000)), true);
  return at + 8;
}

function spellUpToEight(value: number, view: DataView, at: number): number {
  if (value < 10_000) return spellUpToFour(value, view, at);
  const upper = (value / 10_000) | 0;
  const middle = spellUpToFour(upper, view, at);
  view.setInt32(middle, fourDigits(value - Math.imul(upper, 10_000)), true);
  return middle + 4;
}

function spellUpToFour(value: number, view: DataView, at: number): number {
  const length = 1 + +(value > 9) + +(value > 99) + +(value > 999);
  view.setInt32(at, fourDigits(value) >> (32 - (length << 3)), true);
  return at + length;
}

/** A number below 10,000 as four ASCII digits, the first in the lowest byte. The products divide by 100 and by 10. */
function fourDigits(value: number): number {
  const hundreds = Math.imul(value, 5243) >>> 19;
  const pairs = hundreds | ((value - Math.imul(hundreds, 100)) << 16);
  const tens = (Math.imul(pairs, 103) >>> 10) & 0x000f000f;
  return tens | ((pairs - Math.imul(tens, 10)) << 8) | 0x30303030;
}

/** Puts the point before the last digits of `[start, end)`, with zeros in front if they are too few. */
function insertPoint(view: DataView, start: number, end: number, decimals: number, point: number): number {
  const pointAt = Math.max(end - decimals, start + 1);
  for (let back = 1; back <= decimals; back++) {
    view.setUint8(pointAt + decimals + 1 - back, end - back >= start ? view.getUint8(end - back) : ZERO);
  }
  if (end - start <= decimals) view.setUint8(start, ZERO);
  view.setUint8(pointAt, point);
  return pointAt + decimals + 1;
}
