import { isDigit, isLetter, LOWER, skipDigits, ZERO } from '../../../base/ascii';
import type { KeyType } from '../key-type';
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

/** This many digits and more have their count written out. */
const LONG = 9;

/**
 * Writes the digits in `bytes[start, end)` so that they compare by value: how many count, then two to a byte. The
 * first byte is itself an ASCII digit, so among other text a run sorts where digits do. It takes at most twice the
 * run's length. Returns where it ends.
 */
export function putDigitRun(bytes: Uint8Array, start: number, end: number, out: Uint8Array, at: number): number {
  while (start < end && bytes[start] === ZERO) start++;
  const count = end - start;
  out[at++] = ZERO + Math.min(count, LONG);
  if (count >= LONG) for (let shift = 24; shift >= 0; shift -= 8) out[at++] = count >> shift;
  if (count & 1) out[at++] = bytes[start++] & 0xf;
  for (; start < end; start += 2) out[at++] = (bytes[start] << 4) | (bytes[start + 1] & 0xf);
  return at;
}
