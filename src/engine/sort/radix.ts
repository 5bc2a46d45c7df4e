/** Up to here an insertion sort beats clearing and summing the counters. */
const INSERTION_LIMIT = 40;
const MAX_DIGIT_BITS = 12;

const counts = new Int32Array(1 << MAX_DIGIT_BITS);

/** Sorts 32-bit words as unsigned numbers, stably, and moves the record number beside each along with it. */
export class WordSorter {
  words = new Int32Array(0);
  ids = new Int32Array(0);
  private spareWords = new Int32Array(0);
  private spareIds = new Int32Array(0);

  /** Makes room for `count` words, and numbers the records from 0. */
  reset(count: number): void {
    if (count > this.ids.length) {
      const size = count + (count >> 2);
      this.words = new Int32Array(size);
      this.ids = new Int32Array(size);
      this.spareWords = new Int32Array(size);
      this.spareIds = new Int32Array(size);
    }
    const { ids } = this;
    for (let i = 0; i < count; i++) ids[i] = i;
  }

  sort(from: number, to: number): void {
    let { words, ids, spareWords, spareIds } = this;
    if (to - from <= INSERTION_LIMIT) return insertionSort(words, ids, from, to);
    if (isSorted(words, from, to)) return;

    const widest = to - from < 2000 ? 8 : 11;
    let varying = varyingBits(words, from, to);
    while (varying !== 0) {
      // Each digit starts at the lowest bit that still varies, so bits that all words share cost no pass.
      const shift = 31 - Math.clz32(varying & -varying);
      const mask = -1 >>> Math.clz32((varying >>> shift) & ((1 << widest) - 1));
      varying &= ~(mask << shift);
      countDigits(words, from, to, shift, mask);
      scatter(words, ids, spareWords, spareIds, from, to, shift, mask);
      [words, ids, spareWords, spareIds] = [spareWords, spareIds, words, ids];
    }
    if (words !== this.words) {
      for (let i = from; i < to; i++) {
        spareWords[i] = words[i];
        spareIds[i] = ids[i];
      }
    }
  }
}

function insertionSort(words: Int32Array, ids: Int32Array, from: number, to: number): void {
  for (let i = from + 1; i < to; i++) {
    const word = words[i];
    const id = ids[i];
    let at = i;
    for (; at > from && words[at - 1] >>> 0 > word >>> 0; at--) {
      words[at] = words[at - 1];
      ids[at] = ids[at - 1];
    }
    words[at] = word;
    ids[at] = id;
  }
}

function isSorted(words: Int32Array, from: number, to: number): boolean {
  for (let i = from + 1; i < to; i++) if (words[i - 1] >>> 0 > words[i] >>> 0) return false;
  return true;
}

function varyingBits(words: Int32Array, from: number, to: number): number {
  const first = words[from];
  let varying = 0;
  for (let i = from + 1; i < to; i++) varying |= words[i] ^ first;
  return varying;
}

/** Leaves in `counts` the position at which each digit's words start. */
function countDigits(words: Int32Array, from: number, to: number, shift: number, mask: number): void {
  counts.fill(0, 0, mask + 1);
  for (let i = from; i < to; i++) counts[(words[i] >>> shift) & mask]++;
  for (let digit = 0, position = from; digit <= mask; digit++) {
    const count = counts[digit];
    counts[digit] = position;
    position += count;
  }
}

function scatter(
  words: Int32Array,
  ids: Int32Array,
  sortedWords: Int32Array,
  sortedIds: Int32Array,
  from: number,
  to: number,
  shift: number,
  mask: number,
): void {
  for (let i = from; i < to; i++) {
    const word = words[i];
    const at = counts[(word >>> shift) & mask]++;
    sortedWords[at] = word;
    sortedIds[at] = ids[i];
  }
}

/** The same sort for words that stand for their records. Returns whichever of the two arrays holds the result. */
export function sortBareWords(words: Int32Array, spare: Int32Array, count: number): Int32Array {
  if (isSorted(words, 0, count)) return words;
  const bits = 32 - Math.clz32(varyingBits(words, 0, count));
  const width = Math.ceil(bits / Math.ceil(bits / MAX_DIGIT_BITS));
  const mask = (1 << width) - 1;
  for (let shift = 0; shift < bits; shift += width) {
    countDigits(words, 0, count, shift, mask);
    scatterBare(words, spare, count, shift, mask);
    [words, spare] = [spare, words];
  }
  return words;
}

function scatterBare(words: Int32Array, sorted: Int32Array, count: number, shift: number, mask: number): void {
  for (let i = 0; i < count; i++) {
    const word = words[i];
    sorted[counts[(word >>> shift) & mask]++] = word;
  }
}
