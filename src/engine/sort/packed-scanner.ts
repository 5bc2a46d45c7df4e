import { type Bytes, copyBytes, SLACK } from '../bytes';
import type { Piece } from '../input/input-set';
import { CR, isBlank, LF, lowestBit, SPACE } from '../input/search';
import { FOUR_ZEROS, MINUS, ZERO } from '../keys/ascii';
import { biasOf, lowBiasOf, type Packing } from './packing';

/** Leaves a margin for the rounding of a double. */
const LARGEST_WIDE = 2 ** 63 - 2 ** 16;

/** A number's count of digits, then its first digit. Ten that start with a 2 cannot have wrapped around. */
const LARGEST_NARROW_SIZE = (10 << 4) | 2;

// With a buffer of its own, even a small array has a fixed address.
const POWERS_OF_TEN = new Int32Array(new ArrayBuffer(16));
POWERS_OF_TEN.set([1, 10, 100, 1000]);

/** Text is copied here, a round at a time, because V8 reads a constant view with a third of the checks. */
const ROUND_BYTES = 2 ** 15;
const VIEW = new DataView(new ArrayBuffer(ROUND_BYTES + SLACK));
const TEXT = Buffer.from(VIEW.buffer);
const WORDS = new Int32Array(ROUND_BYTES + 2);

/** Reads plain numbers into words, four digits at a time. */
export class PackedScanner {
  /** The words written so far. */
  length = 0;

  constructor(private readonly packing: Packing) {}

  /** Writes a piece's records at `length`. Returns the line ends passed, or -1 at a record that cannot be packed. */
  scan({ buffer }: Bytes, { from, to, newline }: Piece, words: Int32Array): number {
    let lines = 0;
    while (from < to) {
      let end = Math.min(from + ROUND_BYTES, to);
      while (end < to && end > from && !this.endsRecord(buffer[end - 1], newline)) end--;
      copyBytes(buffer, from, end, TEXT, 0);
      // A blank after the text stops the digit loop, which then needs no check of its own.
      TEXT[end - from] = SPACE;
      const passed = end > from ? this.scanRound(end - from, newline, words) : -1;
      if (passed < 0) return -1;
      lines += passed;
      from = end;
    }
    return lines;
  }

  private endsRecord(byte: number, newline: number): boolean {
    return this.packing.onePerLine ? byte === newline : isBlank(byte) && (byte !== CR || newline === CR);
  }

  private scanRound(to: number, newline: number, words: Int32Array): number {
    const view = VIEW;
    const found = WORDS;
    const powersOfTen = POWERS_OF_TEN;
    const { packing } = this;
    const { onePerLine, point } = packing;
    const wide = packing.width === 2;
    const decimals = packing.decimals | 0;
    const pointLength = Math.min(decimals, 1);
    const bias = biasOf(packing) | 0;
    const lowBias = lowBiasOf(packing) | 0;
    let length = 0;
    let lines = 0;
    let at = 0;
    to |= 0;
    newline |= 0;
    while (at < to) {
      const head = view.getInt32(at, true);
      const first = head & 0xff;
      if (first <= SPACE) {
        if (onePerLine || !isBlank(first)) return -1;
        if (first === newline) lines = (lines + 1) | 0;
        at = (at + 1) | 0;
        continue;
      }
      // A minus is read as a zero. In mixed data a branch on it could not be predicted, and the next load need not wait.
      const sign = ((first ^ MINUS) - 1) >> 31;
      let digits = head ^ FOUR_ZEROS ^ (sign & (MINUS ^ ZERO));
      const lead = (digits >> (sign & 8)) & 0xff;
      const begin = (at - sign) | 0;
      let start = begin;
      // The magnitude's low 32 bits exactly, and all of it as nearly as a double can. Together they give 64 bits.
      let low = 0;
      let near = 0;
      for (let inFraction = 0; ; inFraction = 1) {
        let flags = nonDigits(digits);
        while (flags === 0) {
          const four = valueOfFour(digits);
          low = (Math.imul(low, 10_000) + four) | 0;
          if (wide) near = near * 10_000 + four;
          digits = view.getInt32((at = (at + 4) | 0), true) ^ FOUR_ZEROS;
          flags = nonDigits(digits);
        }
        const left = lowestBit(flags) >> 3;
        const rest = valueOfFour((digits << 8) << (24 - (left << 3)));
        const scale = powersOfTen[left];
        low = (Math.imul(low, scale) + rest) | 0;
        if (wide) near = near * scale + rest;
        at = (at + left) | 0;
        const count = (at - start) | 0;
        if (inFraction === 1) {
          if (count !== decimals) return -1;
          break;
        }
        // No digits, or a leading zero.
        if (count === 0 || ((lead - 1) & (1 - count)) < 0) return -1;
        if (decimals === 0) break;
        if (view.getUint8(at) !== point) return -1;
        start = at = (at + 1) | 0;
        digits = view.getInt32(at, true) ^ FOUR_ZEROS;
      }

      // Adding the sign finds minus zero, which could not be spelled again.
      const value = ((low ^ sign) - sign) | 0;
      if (wide) {
        if (near + sign < 0 || near > LARGEST_WIDE) return -1;
        const high = ((near - (low >>> 0)) * 2 ** -32 + 0.5) | 0;
        found[length] = ((high ^ sign) + (sign & +(low === 0))) ^ bias;
        found[(length + 1) | 0] = value ^ lowBias;
        length = (length + 2) | 0;
      } else {
        const size = ((at - begin - pointLength) << 4) | lead;
        if (size > LARGEST_NARROW_SIZE || ((low + sign) | 0) < 0) return -1;
        found[length] = value ^ bias;
        length = (length + 1) | 0;
      }

      const next = view.getUint8(at);
      at = (at + 1) | 0;
      if (next === newline) {
        lines = (lines + 1) | 0;
      } else if (next === CR && at < to && view.getUint8(at) === LF) {
        lines = (lines + 1) | 0;
        at = (at + 1) | 0;
      } else if (onePerLine ? at <= to : !isBlank(next)) {
        return -1;
      }
    }
    words.set(WORDS.subarray(0, length), this.length);
    this.length += length;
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
