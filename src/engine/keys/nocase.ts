import { Bytes } from '../bytes';
import type { KeyType } from './key-type';
import { writeText } from './text';
import { lettersOf } from './utf8';

/** By way of capitals, so that `ß` meets `SS`. Only the final sigma's lower case depends on its neighbours. */
function fold(letters: string): string {
  return letters.toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize();
}

export const nocase: KeyType = () => {
  const folded = new Bytes();
  return (source, start, end, key) => {
    const head = key.length;
    writeText(source, start, end, key);
    if (lowerAscii(key, head)) return true;

    key.length = head;
    const letters = fold(lettersOf(source, start, end));
    folded.reserve(3 * letters.length);
    return writeText(folded, 0, folded.buffer.write(letters), key);
  };
};

/** Lowers the key from `from` on, a word at a time. Returns false, with the bytes spoilt, unless all are ASCII. */
function lowerAscii(key: Bytes, from: number): boolean {
  const { view, length } = key;
  view.setInt32(length, 0);
  let seen = 0;
  for (let i = from; i < length; i += 4) {
    const word = view.getInt32(i, true);
    seen |= word;
    // The two sums set a byte's top bit from `A` on, and past `Z`.
    const capitals = (word + 0x3f3f3f3f) & ~(word + 0x25252525) & 0x80808080;
    view.setInt32(i, word | (capitals >>> 2), true);
  }
  return (seen & 0x80808080) === 0;
}
