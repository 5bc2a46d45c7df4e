import { Bytes, decodeUtf8, encodeUtf8 } from '../../../base/bytes';
import type { KeyType } from '../key-type';
import { lettersOf, writeText } from './text';

/** By way of capitals, so that `ß` meets `SS`. Only the final sigma's lower case depends on its neighbours. */
function fold(letters: string): string {
  return letters.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize();
}

export const nocase: KeyType = () => {
  const folded = new Bytes();
  return (source, start, end, key) => {
    const head = key.length;
    writeText(source, start, end, key);
    if (lowerAscii(key, head) || foldOthers(key, head)) return true;

    key.length = head;
    const letters = fold(lettersOf(source, start, end));
    folded.length = 0;
    folded.appendText(letters);
    return writeText(folded, 0, folded.length, key);
  };
};

/** Lowers A to Z in the key from `from` on, a word at a time. Returns whether all was ASCII. */
function lowerAscii(key: Bytes, from: number): boolean {
  const { view, length } = key;
  view.setInt32(length, 0);
  let seen = 0;
  for (let i = from; i < length; i += 4) {
    const word = view.getInt32(i, true);
    seen |= word;
    // The two sums set a byte's top bit from `A` on, and past `Z`.
    const low = word & 0x7f7f7f7f;
    const capitals = (low + 0x3f3f3f3f) & ~(low + 0x25252525) & ~word & 0x80808080;
    view.setInt32(i, word | (capitals >>> 2), true);
  }
  return (seen & 0x80808080) === 0;
}

/**
 * For each code point, the last two or three bytes met that spell it, as one number, and then those folded: 0 where that
 * takes the whole text. Invalid bytes share the places of valid ones.
 */
const FOLDED = new Int32Array(2 << 16);
/** What is invalid, or may join the character before it: marks and Hangul's letters. */
const NEEDS_CONTEXT = /[\p{M}\u1100-\u11ff\ufffd]/u;

/** Folds the characters past ASCII where they lie, many times as fast as through a string. Returns false if one cannot be. */
function foldOthers({ buffer, view, length }: Bytes, from: number): boolean {
  for (let i = from; i < length; i++) {
    if (buffer[i] < 0x80) continue;
    const width = buffer[i] < 0xe0 ? 2 : 3;
    const character = view.getUint32(i) >>> (32 - 8 * width);
    const slot = (((character >> 4) & 0xf000) | ((character >> 2) & 0xfc0) | (character & 0x3f)) << 1;
    if (FOLDED[slot] !== character) FOLDED.set([character, foldCharacter(buffer.subarray(i, i + width))], slot);
    const folded = FOLDED[slot + 1];
    if (folded === 0) return false;
    buffer[i] = folded >> (8 * width - 8);
    view.setUint16(i + width - 2, folded);
    i += width - 1;
  }
  return true;
}

function foldCharacter(bytes: Uint8Array): number {
  const character = decodeUtf8(bytes);
  const result = encodeUtf8(fold(character));
  const fits = result.length === bytes.length && !NEEDS_CONTEXT.test(character);
  return fits ? result.reduce((packed, byte) => (packed << 8) | byte) : 0;
}
