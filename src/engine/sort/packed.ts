import type { Bytes, Column } from '../bytes';
import type { Piece } from '../input/input-set';
import type { Reading } from '../reading';
import { type Ending, endingOf } from './gather';
import { radixSorterFor } from './radix';

const MINUS = 45;
const ZERO = 48;
const POWERS_OF_TEN = new Int32Array([1, 10, 100, 1000]);
const NEWLINE = endingOf('\n');
const LONGEST_SPELLING = '-2147483648'.length;

/** Each number below 10,000 as four ASCII digits in a little-endian word. Filled on first use. */
const FOUR_DIGITS = new Int32Array(10_000);

/** Whether records that are plain integers are their own keys under this reading. */
export function canPack({ format, keys }: Reading): boolean {
  const [{ field, type }] = keys;
  const wholeRecord = field.path === undefined && (field.position ?? 1) === 1;
  return (format === 'numbers' || format === 'lines') && keys.length === 1 && type === 'number' && wholeRecord;
}

/**
 * Records that are 32-bit integers with no padding, plus sign or leading zero. They can be spelled again from their
 * value, so one word stands for record and key alike. Words compare unsigned, in the job's direction.
 */
export class PackedBatch {
  words = new Int32Array(0);
  count = 0;
  /** Turns a value into its word, and back. */
  private readonly bias: number;
  private readonly onePerLine: boolean;

  constructor({ format, keys }: Reading) {
    this.bias = keys[0].descending ? 0x7fffffff : ~0x7fffffff;
    this.onePerLine = format === 'lines';
  }

  reserve(extra: number): void {
    if (this.count + extra <= this.words.length) return;
    const filled = this.words.subarray(0, this.count);
    this.words = new Int32Array(Math.max(this.count + extra, 2 * this.count));
    this.words.set(filled);
  }

  /** Adds a piece's records and returns the line ends passed, or -1 at the first record that cannot be packed. */
  scan(bytes: Bytes, { from, to, newline }: Piece): number {
    this.reserve(((to - from) >> 1) + 1);
    // A blank after the piece stops the digit loop, which then needs no check of its own.
    const following = bytes.buffer[to];
    bytes.buffer[to] = 32;
    const lines = this.scanIntegers(bytes.buffer, bytes.view, from, to, newline);
    bytes.buffer[to] = following;
    return lines;
  }

  private scanIntegers(buffer: Uint8Array, view: DataView, from: number, to: number, newline: number): number {
    let lines = 0;
    let at = from;
    while (at < to) {
      const first = buffer[at];
      if (first <= 32) {
        if (this.onePerLine || !isBlank(first)) return -1;
        if (first === newline) lines++;
        at++;
        continue;
      }
      const negative = +(first === MINUS);
      const digitsAt = (at += negative);
      let magnitude = 0;
      let digits = view.getInt32(at, true) ^ 0x30303030;
      let others = nonDigits(digits);
      while (others === 0) {
        magnitude = (Math.imul(magnitude, 10_000) + valueOfFour(digits)) | 0;
        at += 4;
        digits = view.getInt32(at, true) ^ 0x30303030;
        others = nonDigits(digits);
      }
      const left = (31 - Math.clz32(others & -others)) >> 3;
      const leading = magnitude;
      magnitude = (Math.imul(leading, POWERS_OF_TEN[left]) + valueOfFour((digits << 8) << (24 - (left << 3)))) | 0;
      at += left;
      const length = at - digitsAt;
      // Ten digits may overflow. The one value that this refuses wrongly, the lowest, sorts as well unpacked.
      const tooLarge = ((9 - length) & (21_474_836 - leading)) | (10 - length) | magnitude;
      if ((tooLarge | (length - 1)) < 0 || (buffer[digitsAt] === ZERO && length + negative > 1)) return -1;
      this.words[this.count++] = ((magnitude ^ (0 - negative)) + negative) ^ this.bias;

      const next = buffer[at++];
      if (next === newline) {
        lines++;
      } else if (next === 13 && at < to && buffer[at] === 10) {
        lines++;
        at++;
      } else if (this.onePerLine ? at <= to : !isBlank(next)) {
        return -1;
      }
    }
    return lines;
  }

  sort(): void {
    radixSorterFor(this.count).sortBare(this.words.subarray(0, this.count));
  }

  /** Keeps one of each run of equal words. */
  dropRepeats(): void {
    const { words, count } = this;
    let kept = Math.min(count, 1);
    for (let i = 1; i < count; i++) if (words[i] !== words[kept - 1]) words[kept++] = words[i];
    this.count = kept;
  }

  /** The words in use, as bytes. */
  content(): Uint8Array {
    return new Uint8Array(this.words.buffer, 0, 4 * this.count);
  }

  /** The record that a word stands for. */
  recordOf(word: number): Buffer {
    return Buffer.from(String(word ^ this.bias));
  }

  /** Appends the records as text, each followed by `ending`. */
  spell(ending: Ending, out: Bytes): void {
    if (FOUR_DIGITS[0] === 0) fillFourDigits();
    const { words, count, bias } = this;
    const { word: endingWord, length: endingLength } = ending;
    out.reserve(count * (LONGEST_SPELLING + endingLength));
    const { view } = out;
    const fourDigits = FOUR_DIGITS;
    let at = out.length;
    for (let i = 0; i < count; i++) {
      const value = words[i] ^ bias;
      const sign = value >> 31;
      view.setUint8(at, MINUS);
      at -= sign;
      const magnitude = ((value ^ sign) - sign) >>> 0;
      const upper = (magnitude / 10_000) >>> 0;
      const top = (upper / 10_000) >>> 0;
      const low = (magnitude - Math.imul(upper, 10_000)) | 0;
      if (top > 0) {
        at = spellLeading(top, view, at);
        view.setInt32(at, fourDigits[upper - Math.imul(top, 10_000)], true);
        view.setInt32(at + 4, fourDigits[low], true);
        at += 8;
      } else if (upper > 0) {
        at = spellLeading(upper, view, at);
        view.setInt32(at, FOUR_DIGITS[low], true);
        at += 4;
      } else {
        at = spellLeading(low, view, at);
      }
      view.setInt32(at, endingWord, true);
      at += endingLength;
    }
    out.length = at;
  }

  /** Adds the records to a column, for a merge with ones that could not be packed. */
  unpack(records: Column): void {
    const { bytes } = records;
    let start = bytes.length;
    this.spell(NEWLINE, bytes);
    for (let at = start; at < bytes.length; at++) {
      if (bytes.buffer[at] !== 10) continue;
      records.push(start, at);
      start = at + 1;
    }
  }
}

function isBlank(byte: number): boolean {
  return byte === 32 || (byte >= 9 && byte <= 13);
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

/** Writes a number below 10,000 without leading zeros, and returns where it ends. */
function spellLeading(value: number, view: DataView, at: number): number {
  const length = value > 99 ? (value > 999 ? 4 : 3) : value > 9 ? 2 : 1;
  view.setInt32(at, FOUR_DIGITS[value] >> (32 - 8 * length), true);
  return at + length;
}

function fillFourDigits(): void {
  const pair = (value: number): number => 0x3030 + Math.floor(value / 10) + ((value % 10) << 8);
  const pairs = Array.from({ length: 100 }, (_, value) => pair(value));
  for (let high = 0; high < 100; high++) {
    for (let low = 0; low < 100; low++) FOUR_DIGITS[100 * high + low] = pairs[high] | (pairs[low] << 16);
  }
}
