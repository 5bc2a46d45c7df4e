import type { KeyType } from './key-type';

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
  if (characters >= LONG) key.length = key.buffer.writeUInt32BE(characters, key.length);
  return true;
};
