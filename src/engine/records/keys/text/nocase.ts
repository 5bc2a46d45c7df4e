import { isLetter, LOWER } from '../../../base/ascii';
import { Bytes } from '../../../base/bytes';
import type { KeyType } from '../key-type';
import { lettersOf, writeText } from './text';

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
