import type { KeyType } from './key-type';
import { lettersOf } from './utf8';

/**
 * The one exception to `KeyEncoder`'s contract. A collator gives no sort key, so this appends the value itself, in
 * NFC, with no escapes and no end mark. The `Keyer` frames it and compares it.
 */
export const locale: KeyType = () => (source, start, end, key) => {
  key.reserve(end - start);
  const bytes = source.buffer;
  const out = key.buffer;
  let at = key.length;
  let seen = 0;
  for (let i = start; i < end; i++) seen |= out[at++] = bytes[i];
  if (seen < 0x80) {
    key.length = at;
  } else {
    const letters = lettersOf(source, start, end).normalize();
    key.reserve(3 * letters.length);
    key.length += key.buffer.write(letters, key.length);
  }
  return true;
};
