import { Bytes, type Column, copyBytes, encodeUtf8 } from '../../base/bytes';

// What the loops that copy records share.

type Create<Other, Loops> = (start: Int32Array, end: Int32Array, view: DataView, other: Other) => Loops;

/**
 * Keeps, for each column, the loops that `create` closes over its arrays and over one `other` object, until any of those is
 * replaced. V8 compiles the first such closures with the addresses and lengths as constants, and later ones as usual.
 */
export function boundToColumn<Other, Loops>(create: Create<Other, Loops>): (column: Column, other: Other) => Loops {
  const known = new WeakMap<DataView, { start: Int32Array; other: Other; loops: Loops }>();
  return ({ start, end, bytes: { view } }, other) => {
    let bound = known.get(view);
    if (bound?.start !== start || bound.other !== other) {
      bound = { start, other, loops: create(start, end, view, other) };
      known.set(view, bound);
    }
    return bound.loops;
  };
}

/** The bytes that follow each record. The loops that copy a word at a time take the first four as `word`. */
export interface Ending {
  bytes: Uint8Array;
  word: number;
  length: number;
}

export function endingOf(text: string): Ending {
  const bytes = encodeUtf8(text);
  return { bytes, word: Bytes.from(bytes).view.getInt32(0, true), length: bytes.length };
}

export const NO_ENDING = endingOf('');

/** A word whose last bytes are the ending. It is written first, and the record then over the rest of it. */
export function wordEndingWith({ word, length }: Ending): number {
  return word << (32 - 8 * length);
}

/** From here on, a native copy repays the cost of calling it. */
export const LONG_ENTRY_BYTES = 512;

/** Copies one entry of any length and content, and not a byte more. */
export function copyExactly(source: Bytes, from: number, length: number, target: Bytes, at: number): void {
  if (length >= LONG_ENTRY_BYTES) return copyBytes(source.buffer, from, from + length, target.buffer, at);
  for (let i = 0; i < length; i++) target.buffer[at + i] = source.buffer[from + i];
}
