import { BACKSLASH, hexValue } from '../../base/ascii';
import { type Bytes, encodeUtf8 } from '../../base/bytes';

const U = 0x75;

/** What each one-letter escape stands for; 0 for a letter that is not one. */
const ESCAPED = new Uint8Array(256);
for (const [index, letter] of encodeUtf8('"\\/bfnrt').entries()) ESCAPED[letter] = '"\\/\b\f\n\r\t'.charCodeAt(index);

/** The length of the escape at `at`, or 0 if no valid one starts there. */
export function escapeLength(buffer: Uint8Array, at: number, end: number): number {
  if (at + 2 > end || buffer[at] !== BACKSLASH) return 0;
  if (ESCAPED[buffer[at + 1]] !== 0) return 2;
  return buffer[at + 1] === U && at + 6 <= end && codeUnit(buffer, at + 2) >= 0 ? 6 : 0;
}

/** Appends the text of a string whose escapes are valid, as UTF-8. Half a surrogate pair becomes U+FFFD. */
export function appendUnescaped(bytes: Bytes, at: number, end: number): void {
  bytes.reserve(end - at);
  const { buffer } = bytes;
  let { length } = bytes;
  while (at < end) {
    if (buffer[at] !== BACKSLASH) {
      buffer[length++] = buffer[at++];
    } else if (buffer[at + 1] !== U) {
      buffer[length++] = ESCAPED[buffer[at + 1]];
      at += 2;
    } else {
      let point = codeUnit(buffer, at + 2);
      at += 6;
      if (point >> 11 === 0x1b) {
        const low = at < end && buffer[at] === BACKSLASH && buffer[at + 1] === U ? codeUnit(buffer, at + 2) : 0;
        const paired = point >> 10 === 0x36 && low >> 10 === 0x37;
        point = paired ? 0x10000 + ((point & 0x3ff) << 10) + (low & 0x3ff) : 0xfffd;
        if (paired) at += 6;
      }
      length = writeUtf8(buffer, length, point);
    }
  }
  bytes.length = length;
}

function writeUtf8(buffer: Uint8Array, at: number, point: number): number {
  const following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  buffer[at++] = following === 0 ? point : (0xff80 >> following) | (point >> (6 * following));
  for (let shift = 6 * following - 6; shift >= 0; shift -= 6) buffer[at++] = 0x80 | ((point >> shift) & 0x3f);
  return at;
}

/** The value of four hex digits, or a negative number. */
function codeUnit(buffer: Uint8Array, at: number): number {
  let unit = 0;
  for (let i = at; i < at + 4; i++) unit = (unit << 4) | hexValue(buffer[i]);
  return unit;
}
