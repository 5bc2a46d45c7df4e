import { CR, SPACE, TAB } from './ascii';
import { type Bytes, indexOfByte } from './bytes';
import type { InputSchema } from './input-schema';

// The searches that the formats share. Each `find…` returns `end` when it finds nothing. They test a word at a time,
// which beats a call into `indexOf` at the length of a record, and may look (but never answer) into a buffer's slack.

/** The byte that ends an input's lines: LF (a CR before it belongs to the line end), or CR in a file without LF. */
export type Newline = 0 | 10 | 13;

const ONES = 0x01010101;
const LOW_BITS = 0x7f7f7f7f;
const HIGH_BITS = 0x80808080 | 0;

/** Flags the first byte of `word` that is below `limit` (at most 128). Flags after the first may be false. */
function bytesBelow(word: number, limit: number): number {
  return (word - Math.imul(limit, ONES)) & ~word & HIGH_BITS;
}

function bytesEqual(word: number, byte: number): number {
  return bytesBelow(word ^ Math.imul(byte, ONES), 1);
}

function firstFlagged(flags: number, at: number, end: number): number {
  const found = at + (lowestBit(flags) >> 3);
  return found < end ? found : end;
}

export function findByte(view: DataView, at: number, end: number, byte: number): number {
  for (; at < end; at += 4) {
    const flags = bytesEqual(view.getInt32(at, true), byte);
    if (flags !== 0) return firstFlagged(flags, at, end);
  }
  return end;
}

export function findEither(view: DataView, at: number, end: number, one: number, other: number): number {
  for (; at < end; at += 4) {
    const word = view.getInt32(at, true);
    const flags = bytesEqual(word, one) | bytesEqual(word, other);
    if (flags !== 0) return firstFlagged(flags, at, end);
  }
  return end;
}

export function findEitherOrControl(view: DataView, at: number, end: number, one: number, other: number): number {
  for (; at < end; at += 4) {
    const word = view.getInt32(at, true);
    const flags = bytesEqual(word, one) | bytesEqual(word, other) | bytesBelow(word, SPACE);
    if (flags !== 0) return firstFlagged(flags, at, end);
  }
  return end;
}

/** How many bytes a mask of `markBelow` stands for. */
export const BLOCK = 32;

let masks = new Int32Array(0);

/**
 * A bit for each byte of `[from, to)` that is below `limit` (at most 128) once `flip` is xored in. Walking the bits costs
 * one hard-to-predict branch a block, where a search costs one a record. The masks are valid until the next call.
 */
export function markBelow(view: DataView, from: number, to: number, flip: number, limit: number): Int32Array {
  const blocks = (to - from) >> 5;
  if (masks.length <= blocks) masks = new Int32Array(2 * blocks + 1);
  fillMasks(view, from, blocks, Math.imul(flip, ONES), Math.imul(0x80 - limit, ONES), masks);
  masks[blocks] &= ~(-1 << (to - from));
  return masks;
}

/** Written out, because V8 would not always inline a helper here, and the loop then takes twice as long. */
function fillMasks(view: DataView, at: number, last: number, flips: number, carries: number, out: Int32Array): void {
  const halves = (2 * last + 2) | 0;
  at |= 0;
  flips |= 0;
  carries |= 0;
  for (let half = 0, mask = 0; half < halves; half++, at = (at + 16) | 0) {
    let a = view.getInt32(at, true) ^ flips;
    let b = view.getInt32((at + 4) | 0, true) ^ flips;
    let c = view.getInt32((at + 8) | 0, true) ^ flips;
    let d = view.getInt32((at + 12) | 0, true) ^ flips;
    a = ~(((a & LOW_BITS) + carries) | a) & HIGH_BITS;
    b = ~(((b & LOW_BITS) + carries) | b) & HIGH_BITS;
    c = ~(((c & LOW_BITS) + carries) | c) & HIGH_BITS;
    d = ~(((d & LOW_BITS) + carries) | d) & HIGH_BITS;
    // Each product gathers eight flags in its top byte.
    const low = Math.imul((a >>> 4) | b, 0x00204081) & 0xff000000;
    const high = Math.imul((c >>> 4) | d, 0x00204081) & 0xff000000;
    out[half >> 1] = mask = (mask >>> 16) | (low >>> 8) | high;
  }
}

export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

export function findBlank(view: DataView, at: number, end: number): number {
  while (at < end) {
    const flags = bytesBelow(view.getInt32(at, true), SPACE + 1);
    if (flags === 0) {
      at += 4;
      continue;
    }
    at = firstFlagged(flags, at, end);
    if (at === end || isBlank(view.getUint8(at))) return at;
    at++;
  }
  return end;
}

/** A space, a tab, a line end or a page break. */
export function isBlank(byte: number): boolean {
  return byte <= SPACE && (byte === SPACE || (byte >= TAB && byte <= CR));
}

export function skipBlanks(buffer: Uint8Array, at: number, end: number): number {
  while (at < end && isBlank(buffer[at])) at++;
  return at;
}

/** Where a line's text ends, given where its newline byte is: a CR before that belongs to the line end. */
export function textEnd(buffer: Uint8Array, start: number, end: number): number {
  return end > start && buffer[end - 1] === CR ? end - 1 : end;
}

/** Just past the last newline in the range, else `from`. For use per split, not per record. */
export function afterLastLine(bytes: Bytes, from: number, to: number, newline: Newline): number {
  return from + bytes.buffer.subarray(from, to).lastIndexOf(newline) + 1;
}

/** Where the line that holds `at` starts, at `from` or later. */
export function lineStart(buffer: Uint8Array, from: number, at: number, newline: Newline): number {
  while (at > from && buffer[at - 1] !== newline) at--;
  return at;
}

export function countLines(bytes: Uint8Array, newline: Newline): number {
  let count = 0;
  for (let at = indexOfByte(bytes, newline); at >= 0; at = indexOfByte(bytes, newline, at + 1)) count++;
  return count;
}

/** The first index below `count` that fails a test which only a leading run of them passes; else `count`. */
export function firstNot(count: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function newlineOf({ eol }: Pick<InputSchema, 'eol'>): Newline {
  return eol.charCodeAt(eol.length - 1) as Newline;
}
