import { LF } from '../../base/ascii';
import { Bytes, type Column } from '../../base/bytes';
import type { ByteRange } from '../formats/format';
import { type Ending, endingOf } from '../sort/bound';
import { radixSorterFor, type Range, SIGN_BIT } from '../sort/radix';
import type { Packing } from './packing';
import { PackedScanner } from './scanner';
import { spellPacked } from './speller';

const NEWLINE = endingOf('\n');

/** A batch of records as bare words: see `Packing`. */
export class PackedBatch {
  words = new Int32Array(2);
  count = 0;
  readonly width: number;
  private readonly scanner: PackedScanner;

  constructor(private readonly packing: Packing) {
    this.width = packing.width;
    this.scanner = new PackedScanner(packing);
  }

  /** Empties the batch, and makes room for this many records. */
  reset(records: number): void {
    this.count = 0;
    if (records * this.width > this.words.length) this.words = new Int32Array((records + (records >> 2)) * this.width);
  }

  /**
   * Fills the batch from a split, and returns the line ends in its last range. Undefined if a record cannot be packed,
   * unless there is a list of `others` to take the few that cannot.
   */
  scan(split: Bytes, ranges: readonly ByteRange[], others?: ByteRange[]): number | undefined {
    const { scanner } = this;
    this.reset((split.length >> 1) + ranges.length);
    scanner.length = 0;
    if (!ranges.every((range) => scanner.scan(split, range, this.words, others))) return undefined;
    this.count = (scanner.length / this.width) | 0;
    return scanner.lineEnds;
  }

  /** `sortedEnds` says where each stretch ends, if all the records lie in stretches that are sorted already. */
  sort(sortedEnds?: readonly number[]): void {
    const { sortBare, sortPairs } = radixSorterFor(this.count);
    const words = this.words.subarray(0, this.count * this.width);
    if (this.width === 2) return sortPairs(words);
    sortBare(words, sortedEnds && rangeOf(words, sortedEnds));
  }

  /** Drops the records whose first word sorts after that of `limit`, if that can be packed. */
  dropAfter(limit: Uint8Array): void {
    const { words, width, count } = this;
    const one = new PackedBatch(this.packing);
    if (one.scan(Bytes.from(limit), [{ from: 0, to: limit.length, newline: LF }]) === undefined || one.count === 0)
      return;
    const most = one.words[0] ^ SIGN_BIT;
    this.count = (keepUpTo(most, words, count * width, width) / width) | 0;
  }

  /** Keeps one of each run of equal records. */
  dropRepeats(): void {
    const { words, width, count } = this;
    const last = width - 1;
    let kept = Math.min(count, 1) * width;
    for (let at = width; at < count * width; at += width) {
      if (words[at] === words[kept - width] && words[at + last] === words[kept - 1]) continue;
      words[kept] = words[at];
      words[kept + last] = words[at + last];
      kept += width;
    }
    this.count = (kept / width) | 0;
  }

  /** The words in use, as bytes. */
  content(): Uint8Array {
    return new Uint8Array(this.words.buffer, 0, 4 * this.width * this.count);
  }

  /** Appends the records as text, each followed by `ending`. */
  spell(ending: Ending, out: Bytes): void {
    spellPacked(this.words, this.count * this.width, this.packing, ending, out);
  }

  /** One record as text. */
  at(index: number): Uint8Array {
    const text = new Bytes();
    spellPacked(this.words.subarray(index * this.width), this.width, this.packing, NEWLINE, text);
    return text.content().subarray(0, -NEWLINE.length);
  }

  /** Adds the records to a column, as text. */
  unpack(records: Column): void {
    const { bytes } = records;
    let start = bytes.length;
    this.spell(NEWLINE, bytes);
    for (let at = start; at < bytes.length; at++) {
      if (bytes.buffer[at] !== LF) continue;
      records.push(start, at);
      start = at + 1;
    }
  }
}

function rangeOf(words: Int32Array, sortedEnds: readonly number[]): Range {
  let least = words[0] ^ SIGN_BIT;
  let most = least;
  for (let i = 0, start = 0; i < sortedEnds.length; start = sortedEnds[i++]) {
    least = Math.min(least, words[start] ^ SIGN_BIT);
    most = Math.max(most, words[sortedEnds[i] - 1] ^ SIGN_BIT);
  }
  return { least: least ^ SIGN_BIT, most: most ^ SIGN_BIT };
}

/** Moves the records whose first word, signed, is at most `most` to the front, and returns the words that they take. */
function keepUpTo(most: number, words: Int32Array, length: number, width: number): number {
  let kept = 0;
  for (let at = 0; at < length; at = (at + width) | 0) {
    if ((words[at] ^ SIGN_BIT) > most) continue;
    for (let word = 0; word < width; word++) words[kept++] = words[at + word];
  }
  return kept;
}
