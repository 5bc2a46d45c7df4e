import { HASH, hexValue, LOWER, ZERO } from '../../../base/ascii';
import { ignoringPadding, type KeyType } from '../key-type';

const LETTER_X = 0x78;
/** A key is this byte, the number of digits, and the digits. */
const LEAD = 1;

/** Hexadecimal digits at any length, alone or after `0x` or `#`. */
export const hex: KeyType = () =>
  ignoringPadding(({ buffer: bytes }, start, end, key) => {
    if (bytes[start] === HASH) start++;
    else if (bytes[start] === ZERO && start + 1 < end && (bytes[start + 1] | LOWER) === LETTER_X) start += 2;
    if (start === end) return false;
    while (start < end && bytes[start] === ZERO) start++;
    key.reserve(end - start + 5);
    let at = key.length;
    key.buffer[at] = LEAD;
    key.view.setUint32(at + 1, end - start);
    at += 5;
    for (let i = start; i < end; i += 2) {
      const high = hexValue(bytes[i]);
      const low = i + 1 < end ? hexValue(bytes[i + 1]) : 0;
      if (high < 0 || low < 0) return false;
      key.buffer[at++] = (high << 4) | low;
    }
    key.length = at;
    return true;
  });
