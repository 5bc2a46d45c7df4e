import { type Bytes, copyBytes, SLACK } from '../bytes';
import type { Piece } from '../input/input-set';
import { CR, isBlank, LF, SPACE } from '../input/search';
import { FOUR_ZEROS, MINUS, ZERO } from '../keys/ascii';
import { nonDigits, valueOfFour } from './digits';
import { readFloating } from './floating';
import { biasOf, lowBiasOf, type Packing } from './packing';

// Both leave a margin for the rounding of a double.
const LARGEST_SIGNED = 2 ** 63 - 2 ** 16;
const LARGEST_UNSIGNED = 2 ** 64 - 2 ** 16;

/** A number's count of digits, then its first digit. Ten that start with a 2 cannot have wrapped around. */
const LARGEST_NARROW_SIZE = (10 << 4) | 2;

// With a buffer of its own, even a small array has a fixed address.
const POWERS_OF_TEN = new Int32Array(new ArrayBuffer(16));
POWERS_OF_TEN.set([1000, 100, 10, 1]);

/** Text is copied here, a round at a time, because V8 reads a constant view with a third of the checks. */
const ROUND_BYTES = 2 ** 15;
const VIEW = new DataView(new ArrayBuffer(ROUND_BYTES + SLACK));
const TEXT = Buffer.from(VIEW.buffer);
const WORDS = new Int32Array(ROUND_BYTES + 2);

/** Records that cannot be packed are set aside while they are at most one in this many, past the first few. */
const RECORDS_PER_ODD = 8;
const FIRST_ODD = 32;

/** Reads plain numbers into words, four digits at a time. */
export class PackedScanner {
  /** The words written so far. */
  length = 0;
  /** The line ends passed so far, less those in `odd`. */
  lines = 0;

  constructor(private readonly packing: Packing) {}

  /**
   * Writes a piece's records at `length`. Those that cannot be packed are added to `odd`, each with the byte that ends it.
   * False if there are too many of them, or any where `odd` is not given.
   */
  scan({ buffer }: Bytes, piece: Piece, words: Int32Array, odd?: Piece[]): boolean {
    const { to, newline } = piece;
    for (let from = piece.from, end; from < to; from = end) {
      end = Math.min(from + ROUND_BYTES, to);
      while (end < to && end > from && !this.endsRecord(buffer[end - 1], newline)) end--;
      if (end === from) return false;
      const size = end - from;
      copyBytes(buffer, from, end, TEXT, 0);
      // A blank after the text stops the digit loop, which then needs no check of its own.
      TEXT[size] = SPACE;
      for (let at = 0; (at = this.scanRound(at, size, newline, words)) < size;) {
        if (!odd || odd.length > FIRST_ODD + this.length / this.packing.width / RECORDS_PER_ODD) return false;
        const start = at;
        while (at < size && !this.endsRecord(TEXT[at++], newline));
        odd.push({ input: piece.input, from: from + start, to: from + at, newline });
      }
    }
    return true;
  }

  private endsRecord(byte: number, newline: number): boolean {
    return this.packing.onePerLine ? byte === newline : isBlank(byte) && (byte !== CR || newline === CR);
  }

  /** Returns where it stopped: at a record that cannot be packed, or at `to` or past it. */
  private scanRound(from: number, to: number, newline: number, words: Int32Array): number {
    const view = VIEW;
    const found = WORDS;
    const powersOfTen = POWERS_OF_TEN;
    const { packing } = this;
    const { onePerLine, point, floating } = packing;
    const width = packing.width | 0;
    const wide = width === 2;
    const decimals = packing.decimals | 0;
    const wholeDigits = packing.wholeDigits | 0;
    const pointLength = Math.min(decimals, 1);
    const bias = biasOf(packing) | 0;
    const lowBias = lowBiasOf(packing) | 0;
    let length = 0;
    let lines = 0;
    let at = from | 0;
    let recordAt = at;
    to |= 0;
    newline |= 0;
    records: for (; at < to; recordAt = at) {
      const head = view.getInt32(at, true);
      const first = head & 0xff;
      if (first <= SPACE) {
        if (onePerLine || !isBlank(first)) break records;
        if (first === newline) lines = (lines + 1) | 0;
        at = (at + 1) | 0;
        continue;
      }
      if (floating) {
        at = readFloating(view, at, packing, found, length) | 0;
        if (at < 0) break;
      } else {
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
          const second = view.getInt32((at + 4) | 0, true) ^ FOUR_ZEROS;
          if ((flags | nonDigits(second)) === 0) {
            const eight = (Math.imul(valueOfFour(digits), 10_000) + valueOfFour(second)) | 0;
            low = (Math.imul(low, 100_000_000) + eight) | 0;
            if (wide) near = near * 100_000_000 + eight;
            digits = view.getInt32((at = (at + 8) | 0), true) ^ FOUR_ZEROS;
            flags = nonDigits(digits);
          }
          while (flags === 0) {
            const four = valueOfFour(digits);
            low = (Math.imul(low, 10_000) + four) | 0;
            if (wide) near = near * 10_000 + four;
            digits = view.getInt32((at = (at + 4) | 0), true) ^ FOUR_ZEROS;
            flags = nonDigits(digits);
          }
          // Eight bits for each digit that the last group has fewer than three.
          const spare = Math.clz32(flags & -flags);
          const rest = valueOfFour((digits << 8) << spare);
          const scale = powersOfTen[spare >> 3];
          low = (Math.imul(low, scale) + rest) | 0;
          if (wide) near = near * scale + rest;
          at = (((at + 3) | 0) - (spare >> 3)) | 0;
          const count = (at - start) | 0;
          if (inFraction === 1) {
            if (count !== decimals) break records;
            break;
          }
          // Too few digits, or a zero in front that the width does not call for.
          if (((count - wholeDigits) | ((lead - 1) & (wholeDigits - count))) < 0) break records;
          if (decimals === 0) break;
          if (view.getUint8(at) !== point) break records;
          start = at = (at + 1) | 0;
          digits = view.getInt32(at, true) ^ FOUR_ZEROS;
        }

        // Adding the sign finds minus zero, which could not be spelled again.
        const value = ((low ^ sign) - sign) | 0;
        if (wide) {
          if (near + sign < 0 || (packing.unsigned ? sign < 0 || near > LARGEST_UNSIGNED : near > LARGEST_SIGNED))
            break records;
          const high = ((near - (low >>> 0)) * 2 ** -32 + 0.5) | 0;
          found[length] = ((high ^ sign) + (sign & +(low === 0))) ^ bias;
          found[(length + 1) | 0] = value ^ lowBias;
        } else {
          const size = ((at - begin - pointLength) << 4) | lead;
          if (size > LARGEST_NARROW_SIZE || ((low + sign) | 0) < 0) break records;
          found[length] = value ^ bias;
        }
      }

      const next = view.getUint8(at);
      at = (at + 1) | 0;
      if (next === newline) {
        lines = (lines + 1) | 0;
      } else if (next === CR && at < to && view.getUint8(at) === LF) {
        lines = (lines + 1) | 0;
        at = (at + 1) | 0;
      } else if (onePerLine ? at <= to : !isBlank(next)) {
        break;
      }
      length = (length + width) | 0;
    }
    words.set(WORDS.subarray(0, length), this.length);
    this.length += length;
    this.lines += lines;
    return recordAt;
  }
}
