/** Up to four bytes that follow each record, as a little-endian word. */
export interface Ending {
  word: number;
  length: number;
}

export const NO_ENDING: Ending = { word: 0, length: 0 };

export function endingOf(text: string): Ending {
  return { word: Buffer.from(text.padEnd(4, '\0')).readInt32LE(), length: text.length };
}

/** A word whose last bytes are the ending. It is written first, and the record then over the rest of it. */
export function wordEndingWith({ word, length }: Ending): number {
  return word << (32 - 8 * length);
}
