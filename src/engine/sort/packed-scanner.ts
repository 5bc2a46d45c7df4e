import type { Bytes } from '../bytes';
import type { Piece } from '../input/input-set';
import { CR, isBlank, LF, lowestBit, SPACE } from '../input/search';
import { MINUS, ZERO } from '../keys/ascii';
import { biasOf, lowBiasOf, type Packing } from './packing';

/** Leaves a margin for the rounding of a double. */
const LARGEST_WIDE = 2 ** 63 - 2 ** 16;

/** Reads plain numbers into words, four digits at a time. */
export class PackedScanner {
  /** The words written so far. */
  length = 0;
  private readonly powersOfTen = Int32Array.of(1, 10, 100, 1000);
  private readonly bias: number;
  private readonly lowBias: number;

  constructor(private readonly packing: Packing) {
    this.bias = biasOf(packing);
    this.lowBias = lowBiasOf(packing);
  }

  /** Writes a piece's records at `length`. Returns the line ends passed, or -1 at a record that cannot be packed. */
  scan({ buffer, view }: Bytes, { from, to, newline }: Piece, words: Int32Array): number {
    // A blank after the piece stops the digit loop, which then needs no check of its own.
    const following = buffer[to];
    buffer[to] = SPACE;
    const lines = this.scanNumbers(buffer, view, from, to, newline, words);
    buffer[to] = following;
    return lines;
  }

  private scanNumbers(
    buffer: Uint8Array,
    view: DataView,
    at: number,
    to: number,
    newline: number,
    words: Int32Array,
  ): number {
    let lines = 0;
    while (at < to) {
      const { onePerLine, decimals, point, width } = this.packing;
      const first = buffer[at];
      if (first <= SPACE) {
        if (onePerLine || !isBlank(first)) return -1;
        if (first === newline) lines++;
        at++;
        continue;
      }
      // No branch on the sign: in mixed data it could not be predicted.
      const negative = +(first === MINUS);
      const sign = 0 - negative;
      // The magnitude's low 32 bits exactly, and all of it as nearly as a double can. Together they give 64 bits.
      let low = 0;
      let near = 0;
      at += negative;
      for (let inFraction = false; ; inFraction = true, at++) {
        const start = at;
        let digits = view.getInt32(at, true) ^ 0x30303030;
        for (; nonDigits(digits) === 0; digits = view.getInt32((at += 4), true) ^ 0x30303030) {
          const four = valueOfFour(digits);
          low = (Math.imul(low, 10_000) + four) | 0;
          near = near * 10_000 + four;
        }
        const left = lowestBit(nonDigits(digits)) >> 3;
        const rest = valueOfFour((digits << 8) << (24 - (left << 3)));
        const scale = this.powersOfTen[left];
        low = (Math.imul(low, scale) + rest) | 0;
        near = near * scale + rest;
        at += left;
        if (inFraction) {
          if (at - start !== decimals) return -1;
          break;
        }
        if (at === start || (buffer[start] === ZERO && at - start > 1)) return -1;
        if (decimals === 0) break;
        if (buffer[at] !== point) return -1;
      }
      if (near < negative) return -1;

      if (width === 1) {
        if (near - negative > 0x7fffffff) return -1;
        words[this.length++] = ((low ^ sign) + negative) ^ this.bias;
      } else {
        if (near > LARGEST_WIDE) return -1;
        const high = ((near - (low >>> 0)) * 2 ** -32 + 0.5) | 0;
        words[this.length++] = ((high ^ sign) + (negative & +(low === 0))) ^ this.bias;
        words[this.length++] = ((low ^ sign) + negative) ^ this.lowBias;
      }

      const next = buffer[at++];
      if (next === newline) {
        lines++;
      } else if (next === CR && at < to && buffer[at] === LF) {
        lines++;
        at++;
      } else if (onePerLine ? at <= to : !isBlank(next)) {
        return -1;
      }
    }
    return lines;
  }
}

/** Given four bytes less '0', sets the top bit of the first that is no digit, and perhaps of later ones. */
function nonDigits(digits: number): number {
  return ((digits + 0x76767676) | digits) & 0x80808080;
}

/** The value of four digits, the first in the lowest byte. */
function valueOfFour(digits: number): number {
  const pairs = (Math.imul(digits, 2561) >>> 8) & 0x00ff00ff;
  return Math.imul(pairs, 6_553_601) >>> 16;
}
