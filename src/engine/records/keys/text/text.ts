import { isLetter, LOWER } from '../../../base/ascii';
import { Bytes, decodeUtf8, isUtf8 } from '../../../base/bytes';
import { quote, SortError } from '../../../base/errors';
import type { KeyType } from '../key-type';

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

/**
 * Putting a run of marks in order takes time by the square of its length, in normalizing and in collating. Unicode's
 * stream-safe format breaks a run after 30, far more than any language has, with a joiner that does not show.
 */
const LONGEST_RUN_OF_MARKS = /\p{M}{30}(?=\p{M})/gu;
const JOINER = '\u034f';

/** Decodes a value for a key type that has to know its letters. */
function lettersOf(source: Bytes, start: number, end: number): string {
  const value = decodeUtf8(source.buffer.subarray(start, end));
  if (value.includes('\ufffd') && !isUtf8(source.buffer.subarray(start, end))) {
    throw new SortError('bad-input', `${quote(value)} is not valid UTF-8, so its letters cannot be compared.`, {
      option: 'encoding',
    });
  }
  return value.replace(LONGEST_RUN_OF_MARKS, `$&${JOINER}`);
}

/** Followed by the length in four bytes. A shorter length is its own byte. */
const LONG = 0xfe;

export const length: KeyType = () => (source, start, end, key) => {
  const bytes = source.buffer;
  let characters = end - start;
  let owed = 0;
  for (let i = start; i < end; i++) {
    const byte = bytes[i];
    // A continuation byte that no lead byte announced is a character of some one-byte encoding.
    if (byte < 0x80) owed = 0;
    else if (byte >= 0xc0) owed = Math.clz32(~byte << 24) - 1;
    else if (owed-- > 0) characters--;
  }
  key.reserve(5);
  key.buffer[key.length++] = Math.min(characters, LONG);
  key.view.setUint32(key.length, characters);
  if (characters >= LONG) key.length += 4;
  return true;
};

/**
 * The one exception to `ValueEncoder`'s contract. A collator gives no sort key, so this appends the value itself, in
 * NFC, with no escapes and no end mark. The `KeyEncoder` frames it and compares it.
 */
export const locale: KeyType = () => (source, start, end, key) => {
  key.reserve(end - start);
  const bytes = source.buffer;
  const out = key.buffer;
  let at = key.length;
  let i = start;
  for (; i < end; i++) {
    const byte = (out[at++] = bytes[i]);
    if (byte < 0x80) continue;
    // Up to U+02FF, letters are in NFC as they are, and none is a mark.
    if (byte < 0xc2 || byte > 0xcb || i + 1 === end || (bytes[i + 1] & 0xc0) !== 0x80) break;
    out[at++] = bytes[++i];
  }
  if (i === end) key.length = at;
  else key.appendText(lettersOf(source, start, end).normalize());
  return true;
};

/** By way of capitals, so that `ß` meets `SS`. Only the final sigma's lower case depends on its neighbours. */
function fold(letters: string): string {
  return letters.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize();
}

export const nocase: KeyType = () => {
  const folded = new Bytes();
  return (source, start, end, key) => {
    folded.length = 0;
    folded.reserve(end - start);
    let seen = 0;
    for (let i = start; i < end; i++) {
      const byte = source.buffer[i];
      seen |= byte;
      folded.buffer[i - start] = isLetter(byte) ? byte | LOWER : byte;
    }
    if (seen < 0x80) folded.length = end - start;
    else folded.appendText(fold(lettersOf(source, start, end)));
    return writeText(folded, 0, folded.length, key);
  };
};
