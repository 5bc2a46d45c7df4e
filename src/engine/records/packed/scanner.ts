// Both leave a margin for the rounding of a double.
import { CR, FOUR_ZEROS, LF, MINUS, SPACE, ZERO } from '../../base/ascii';
import { type Bytes, copyBytes, SLACK } from '../../base/bytes';
import { isBlank } from '../../base/search';
import type { ByteRange } from '../formats/format';
import { nonDigits, valueOfFour } from '../sort/digits';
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
POWERS_OF_TEN.set([1000, 100, 10, 1]);
/** The magnitude being read: its low 32 bits exactly, and all of it as nearly as a double can. Together they give 64 bits. */
const LOW = new Int32Array(new ArrayBuffer(4));
const NEAR = new Float64Array(new ArrayBuffer(8));

/** Records that cannot be packed are set aside while they are at most one in this many, past the first few. */
const RECORDS_PER_OTHER = 8;
const FIRST_OTHERS = 32;
const UNFIT = -1;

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

  /** Returns where it stopped: at a record that cannot be packed, or at `to` or past it. */
  private scanRound(from: number, to: number, newline: number, words: Int32Array): number {
    const { packing } = this;
    const { onePerLine, width } = packing;
    let length = 0;
    let lineEnds = 0;
    let at = from | 0;
    to |= 0;
    newline |= 0;
    while (at < to) {
      const first = VIEW.getUint8(at);
      const isNumber = first > SPACE;
      if (!isNumber && (onePerLine || !isBlank(first))) break;
      let end = isNumber ? readNumber(at, packing, length) | 0 : at;
      if (end === UNFIT) break;
      const next = VIEW.getUint8(end);
      if (next === newline) {
        lineEnds = (lineEnds + 1) | 0;
      } else if (next === CR && end + 1 < to && VIEW.getUint8(end + 1) === LF) {
        lineEnds = (lineEnds + 1) | 0;
        end = (end + 1) | 0;
      } else if (onePerLine ? end < to : !isBlank(next)) {
        break;
      }
      at = (end + 1) | 0;
      if (isNumber) length = (length + width) | 0;
    }
    words.set(WORDS.subarray(0, length), this.length);
    this.length += length;
    this.lineEnds += lineEnds;
    return at;
  }
}

/** Puts the number at `at` into the words from `index` on. Returns its end, or `UNFIT` if it could not be spelled again. */
function readNumber(at: number, packing: Packing, index: number): number {
  const { decimals, wholeDigits } = packing;
  const wide = packing.width === 2;
  const head = VIEW.getInt32(at, true);
  // A minus is read as a zero. In mixed data a branch on it could not be predicted, and the next load need not wait.
  const sign = (((head & 0xff) ^ MINUS) - 1) >> 31;
  const digits = head ^ FOUR_ZEROS ^ (sign & (MINUS ^ ZERO));
  const lead = (digits >> (sign & 8)) & 0xff;
  let end = readDigits(at, digits, 0, 0, wide) | 0;
  const whole = (end - at + sign) | 0;
  // Too few digits, or a zero in front that the width does not call for.
  if (((whole - wholeDigits) | ((lead - 1) & (wholeDigits - whole))) < 0) return UNFIT;
  if (decimals > 0) {
    if (VIEW.getUint8(end) !== packing.point) return UNFIT;
    const start = (end + 1) | 0;
    end = readDigits(start, VIEW.getInt32(start, true) ^ FOUR_ZEROS, LOW[0], NEAR[0], wide) | 0;
    if (end - start !== decimals) return UNFIT;
  }
  if (wide) return storeWide(sign, packing, index) ? end : UNFIT;
  // Adding the sign finds minus zero, which could not be spelled again.
  const low = LOW[0];
  if ((((whole + decimals) << 4) | lead) > LARGEST_NARROW_SIZE || ((low + sign) | 0) < 0) return UNFIT;
  WORDS[index] = ((low ^ sign) - sign) ^ packing.bias;
  return end;
}

/** Adds the digits at `at` to a magnitude, four at a time, and returns where they end. `digits` are the first four bytes less '0'. */
function readDigits(at: number, digits: number, low: number, near: number, wide: boolean): number {
  let flags = nonDigits(digits);
  const second = VIEW.getInt32((at + 4) | 0, true) ^ FOUR_ZEROS;
  if ((flags | nonDigits(second)) === 0) {
    const eight = (Math.imul(valueOfFour(digits), 10_000) + valueOfFour(second)) | 0;
    low = (Math.imul(low, 100_000_000) + eight) | 0;
    if (wide) near = near * 100_000_000 + eight;
    digits = VIEW.getInt32((at = (at + 8) | 0), true) ^ FOUR_ZEROS;
    flags = nonDigits(digits);
  }
  while (flags === 0) {
    const four = valueOfFour(digits);
    low = (Math.imul(low, 10_000) + four) | 0;
    if (wide) near = near * 10_000 + four;
    digits = VIEW.getInt32((at = (at + 4) | 0), true) ^ FOUR_ZEROS;
    flags = nonDigits(digits);
  }
  // Eight bits for each digit that the last group has fewer than three.
  const spare = Math.clz32(flags & -flags);
  const rest = valueOfFour((digits << 8) << spare);
  const scale = POWERS_OF_TEN[spare >> 3];
  LOW[0] = Math.imul(low, scale) + rest;
  if (wide) NEAR[0] = near * scale + rest;
  return (((at + 3) | 0) - (spare >> 3)) | 0;
}

function storeWide(sign: number, { unsigned, bias, lowBias }: Packing, index: number): boolean {
  const low = LOW[0];
  const near = NEAR[0];
  if (near + sign < 0 || (unsigned ? sign < 0 || near > LARGEST_UNSIGNED : near > LARGEST_SIGNED)) return false;
  const high = ((near - (low >>> 0)) * 2 ** -32 + 0.5) | 0;
  WORDS[index] = ((high ^ sign) + (sign & +(low === 0))) ^ bias;
  WORDS[(index + 1) | 0] = ((low ^ sign) - sign) ^ lowBias;
  return true;
}
