import { isDigit, isLetter, LOWER, skipDigits, ZERO } from './ascii';
import { putDigitRun } from './digit-run';
import type { KeyType } from './key-type';
import { END, putTextByte, writeText } from './text';

// Ties are broken by the text itself. Only one spelling has neither capitals nor leading zeros, so it needs no copy.
const SPELLING_FOLLOWS = 1;
const USUAL_SPELLING = 2;

export const natural: KeyType = () => (source, start, end, key) => {
  key.reserve(2 * (end - start) + 2);
  const bytes = source.buffer;
  const out = key.buffer;
  let at = key.length;
  let usual = true;
  for (let i = start; i < end;) {
    const byte = bytes[i];
    if (isLetter(byte)) {
      if (!(byte & LOWER)) usual = false;
      out[at++] = byte | LOWER;
      i++;
    } else if (isDigit(byte)) {
      const runEnd = skipDigits(bytes, i + 1, end);
      if (byte === ZERO && runEnd > i + 1) usual = false;
      at = putDigitRun(bytes, i, runEnd, out, at);
      i = runEnd;
    } else {
      at = putTextByte(byte, out, at);
      i++;
    }
  }
  out[at] = END;
  out[at + 1] = usual ? USUAL_SPELLING : SPELLING_FOLLOWS;
  key.length = at + 2;
  return usual || writeText(source, start, end, key);
};
