import { isUtf8 } from 'node:buffer';
import type { Bytes } from '../bytes';
import { quote, SortError } from '../errors';

/** Decodes a value for a key type that has to know its letters. */
export function lettersOf(source: Bytes, start: number, end: number): string {
  const value = source.buffer.toString('utf8', start, end);
  if (value.includes('\ufffd') && !isUtf8(source.buffer.subarray(start, end))) {
    throw new SortError('bad-input', `${quote(value)} is not valid UTF-8, so its letters cannot be compared.`, {
      option: 'encoding',
    });
  }
  return value;
}
