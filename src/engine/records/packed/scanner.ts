// Both leave a margin for the rounding of a double.
import { CR, FOUR_ZEROS, LF, MINUS, SPACE, ZERO } from '../../base/ascii';
import { type Bytes, copyBytes, SLACK } from '../../base/bytes';
import { isBlank } from '../../base/search';
import type { ByteRange } from '../formats/format';
import { leadingDigits, nonDigits, valueOfFour } from '../sort/digits';
import type { Packing } from './packing';

const LARGEST_SIGNED = 2 ** 63 - 2 ** 16;
const LARGEST_UNSIGNED = 2 ** 64 - 2 ** 16;

/** A number's count of digits, then its first digit. Ten that start with a 2 cannot have wrapped around. */
const LARGEST_NARROW_SIZE = (10 << 4) | 2;

/** Text is copied here, a round at a time, because V8 reads a constant view with a third of the checks. */
const ROUND_BYTES = 2 ** 15;
const VIEW = new DataView(new ArrayBuffer(ROUND_BYTES + SLACK));
const TEXT = new Uint8Array(VIEW.buffer);
const WORDS = new Int32Array(ROUND_BYTES + 2);

// With a buffer of its own, even a small array has a fixed address.
const POWERS_OF_TEN = new Int32Array(new ArrayBuffer(16));
POWERS_OF_TEN.set([1, 10, 100, 1000]);

/** Records that cannot be packed are set aside while they are at most one in this many, past the first few. */
const RECORDS_PER_OTHER = 8;
const FIRST_OTHERS = 32;

/** Reads plain numbers into words. It is the one fast path beside the `number` type, and must order them as that does. */
export class PackedScanner {
  /** The words written so far. */
  length = 0;
  /** The line ends in the last range. */
  lineEnds = 0;

  constructor(private readonly packing: Packing) {}

  /**
   * Writes a range's records at `length`. Those that cannot be packed are added to `others`, each with the byte that ends it.
   * False if there are too many of them, or any where `others` is not given.
   */
  scan({ buffer }: Bytes, range: ByteRange, words: Int32Array, others?: ByteRange[]): boolean {
    const { to, newline } = range;
    this.lineEnds = 0;
    for (let from = range.from, end; from < to; from = end) {
      end = Math.min(from + ROUND_BYTES, to);
      while (end < to && end > from && !this.endsRecord(buffer[end - 1], newline)) end--;
      if (end === from) return false;
      const size = end - from;
      copyBytes(buffer, from, end, TEXT, 0);
      // A blank after the text stops the digit loop, which then needs no check of its own.
      TEXT[size] = SPACE;
      for (let at = 0; (at = this.scanRound(at, size, newline, words)) < size;) {
        if (!others || others.length > FIRST_OTHERS + this.length / this.packing.width / RECORDS_PER_OTHER)
          return false;
        const start = at;
        while (at < size && !this.endsRecord(TEXT[at++], newline));
        if (TEXT[at - 1] === newline) this.lineEnds++;
        others.push({ from: from + start, to: from + at, newline });
      }
    }
    return true;
  }

  private endsRecord(byte: number, newline: number): boolean {
    return this.packing.onePerLine ? byte === newline : isBlank(byte) && (byte !== CR || newline === CR);
  }

  /**
   * Returns where it stopped: at a record that cannot be packed, or at `to` or past it. The digits are read here and not in a
   * function, which V8 would not inline: the calls cost a job of integers a third of its time.
   */
  private scanRound(from: number, to: number, newline: number, words: Int32Array): number {
    const { packing } = this;
    const { onePerLine, point } = packing;
    const wide = packing.width === 2;
    const decimals = packing.decimals | 0;
    const wholeDigits = packing.wholeDigits | 0;
    const bias = packing.bias | 0;
    let length = 0;
    let lineEnds = 0;
    let recordAt = from | 0;
    to |= 0;
    newline |= 0;
    records: for (let at = recordAt; at < to; recordAt = at) {
      const head = VIEW.getInt32(at, true);
      const first = head & 0xff;
      if (first <= SPACE) {
        if (onePerLine || !isBlank(first)) break;
        if (first === newline) lineEnds = (lineEnds + 1) | 0;
        at = (at + 1) | 0;
        continue;
      }
      // A minus is read as a zero. In mixed data a branch on it could not be predicted, and the next load need not wait.
      const sign = ((first ^ MINUS) - 1) >> 31;
      let digits = head ^ FOUR_ZEROS ^ (sign & (MINUS ^ ZERO));
      const lead = (digits >> (sign & 8)) & 0xff;
      // The magnitude's low 32 bits exactly, and all of it as nearly as a double can. Together they give 64 bits.
      let low = 0;
      let near = 0;
      let whole = -1;
      // One round for the digits before the point, and one for any after it.
      for (let start = (at - sign) | 0; ; start = at = (at + 1) | 0, digits = digitsAt(at)) {
        for (; nonDigits(digits) === 0; digits = digitsAt((at = (at + 4) | 0))) {
          const four = valueOfFour(digits);
          low = (Math.imul(low, 10_000) + four) | 0;
          if (wide) near = near * 10_000 + four;
        }
        const count = leadingDigits(digits);
        const rest = valueOfFour((digits << 8) << (24 - (count << 3)));
        low = (Math.imul(low, POWERS_OF_TEN[count]) + rest) | 0;
        if (wide) near = near * POWERS_OF_TEN[count] + rest;
        at = (at + count) | 0;
        if (whole >= 0) {
          if (((at - start) | 0) === decimals) break;
          break records;
        }
        whole = (at - start) | 0;
        // Too few digits, or a zero in front that the width does not call for.
        if (((whole - wholeDigits) | ((lead - 1) & (wholeDigits - whole))) < 0) break records;
        if (decimals === 0) break;
        if (VIEW.getUint8(at) !== point) break records;
      }
      if (wide) {
        if (!storeWide(sign, low, near, packing, length)) break;
      } else {
        // Adding the sign finds minus zero, which could not be spelled again.
        if ((((whole + decimals) << 4) | lead) > LARGEST_NARROW_SIZE || ((low + sign) | 0) < 0) break;
        WORDS[length] = ((low ^ sign) - sign) ^ bias;
      }

      const next = VIEW.getUint8(at);
      at = (at + 1) | 0;
      if (next === newline) {
        lineEnds = (lineEnds + 1) | 0;
      } else if (next === CR && at < to && VIEW.getUint8(at) === LF) {
        lineEnds = (lineEnds + 1) | 0;
        at = (at + 1) | 0;
      } else if (onePerLine ? at <= to : !isBlank(next)) {
        break;
      }
      length = (length + (wide ? 2 : 1)) | 0;
    }
    words.set(WORDS.subarray(0, length), this.length);
    this.length += length;
    this.lineEnds += lineEnds;
    return recordAt;
  }
}

/** Four bytes less '0'. */
function digitsAt(at: number): number {
  return VIEW.getInt32(at, true) ^ FOUR_ZEROS;
}

/** False if the number is too large, or minus zero. */
function storeWide(
  sign: number,
  low: number,
  near: number,
  { unsigned, bias, lowBias }: Packing,
  index: number,
): boolean {
  if (near + sign < 0 || (unsigned ? sign < 0 || near > LARGEST_UNSIGNED : near > LARGEST_SIGNED)) return false;
  const high = ((near - (low >>> 0)) * 2 ** -32 + 0.5) | 0;
  WORDS[index] = ((high ^ sign) + (sign & +(low === 0))) ^ bias;
  WORDS[(index + 1) | 0] = ((low ^ sign) - sign) ^ lowBias;
  return true;
}
