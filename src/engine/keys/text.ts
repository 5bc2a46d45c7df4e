import type { Bytes } from '../bytes';
import type { KeyType } from './key-type';

/** Ends a text. Inside one, 0x00 and 0x01 are written as `ESCAPE` and the byte plus one. */
export const END = 0x00;
const ESCAPE = 0x01;

/** Nonzero if one of the word's four bytes needs an escape. */
function needsEscape(word: number): number {
  return (word - 0x02020202) & ~word & 0x80808080;
}

export function writeText(source: Bytes, start: number, end: number, key: Bytes): boolean {
  key.reserve(end - start + 1);
  const from = source.view;
  const to = key.view;
  const shift = key.length - start;
  let found = 0;
  let i = start;
  for (; i + 4 <= end; i += 4) {
    const word = from.getInt32(i, true);
    found |= needsEscape(word);
    to.setInt32(i + shift, word, true);
  }
  // The last word's bytes past the end are not ours, so they are hidden from the check.
  const word = from.getInt32(i, true);
  if (found | needsEscape(word | (-1 << (8 * (end - i))))) return writeEscaped(source, start, end, key);
  to.setInt32(i + shift, word, true);
  to.setUint8(end + shift, END);
  key.length = end + shift + 1;
  return true;
}

function writeEscaped(source: Bytes, start: number, end: number, key: Bytes): boolean {
  key.reserve(2 * (end - start) + 1);
  let at = key.length;
  for (let i = start; i < end; i++) at = putTextByte(source.buffer[i], key.buffer, at);
  key.buffer[at] = END;
  key.length = at + 1;
  return true;
}

/** Writes one byte of a text, as one or two. Returns where they end. */
export function putTextByte(byte: number, out: Uint8Array, at: number): number {
  if (byte <= ESCAPE) {
    out[at++] = ESCAPE;
    byte++;
  }
  out[at] = byte;
  return at + 1;
}

export const text: KeyType = () => writeText;
