import { isUtf8 } from 'node:buffer';
import type { Bytes } from '../bytes';
import { quote, SortError } from '../errors';

/**
 * Putting a run of marks in order takes time by the square of its length, in normalizing and in collating. Unicode's
 * stream-safe format breaks a run after 30, far more than any language has, with a joiner that does not show.
 */
const LONGEST_RUN_OF_MARKS = /\p{M}{30}(?=\p{M})/gu;
const JOINER = '\u034f';

/** Decodes a value for a key type that has to know its letters. */
export function lettersOf(source: Bytes, start: number, end: number): string {
  const value = source.buffer.toString('utf8', start, end);
  if (value.includes('\ufffd') && !isUtf8(source.buffer.subarray(start, end))) {
    throw new SortError('bad-input', `${quote(value)} is not valid UTF-8, so its letters cannot be compared.`, {
      option: 'encoding',
    });
  }
  return value.replace(LONGEST_RUN_OF_MARKS, `$&${JOINER}`);
}
