import { COMMA, DOT, skipDigits, SPACE } from '../../../base/ascii';
import type { Bytes, Column } from '../../../base/bytes';
import { dayNumber, NO_SUCH_DAY } from './calendar';
import { SECONDS_BYTES, writeFraction, writeSeconds } from './instant';

// The short cut past the scanner, for the commonest stamps: `2025-05-01T08:00:03`, perhaps with a fraction and `Z`.

const SECONDS_END = 19;
const Z = 0x5a;

/** Where such a time at `at` ends, if the text ends there too or goes on with a space. Else -1. */
export function isoTimeEnd({ buffer, view }: Bytes, at: number, end: number): number {
  if (end - at < SECONDS_END) return -1;
  // Each word is xored with its pattern, which turns a digit into its value and a mark into a zero. Adding 0x76 to a
  // digit, 0x7a to one that must be below 6, or 0x7f to a mark then carries into the top bit of any other byte.
  const year = view.getInt32(at) ^ 0x30303030;
  const month = view.getInt32(at + 4) ^ 0x2d30302d;
  const day = view.getInt32(at + 8) ^ (buffer[at + 10] === SPACE ? 0x30302030 : 0x30305430);
  const minute = view.getInt32(at + 12) ^ 0x303a3030;
  const second = view.getInt32(at + 15) ^ 0x303a3030;
  const inDate = (year + 0x76767676) | year | (month + 0x7f76767f) | month | (day + 0x76767f76) | day;
  const inTime = (minute + 0x767f7a76) | minute | (second + 0x767f7a76) | second;
  if (((inDate | inTime) & 0x80808080) !== 0 || pairAt(view, at + 11) > 23) return -1;
  let i = at + SECONDS_END;
  if (i < end && (buffer[i] === DOT || buffer[i] === COMMA)) {
    i = skipDigits(buffer, i + 1, end);
    if (i < at + SECONDS_END + 4) return -1;
  }
  if (i < end && buffer[i] === Z) i++;
  return i === end || buffer[i] === SPACE ? i : -1;
}

/** A `RunEncoder` for such times, in UTC. */
export function writeIsoTimes({ bytes, start, end, count }: Column, index: number, keys: Column): number {
  const { buffer, view } = bytes;
  const key = keys.bytes;
  for (; index < count; index++) {
    const at = start[index];
    const to = end[index];
    if (isoTimeEnd(bytes, at, to) !== to) break;
    const day = dayNumber(100 * pairAt(view, at) + pairAt(view, at + 2), pairAt(view, at + 5), pairAt(view, at + 8));
    if (day === NO_SUCH_DAY) break;
    const seconds = 3600 * pairAt(view, at + 11) + 60 * pairAt(view, at + 14) + pairAt(view, at + 17);
    key.reserve((to - at) >> 1);
    writeSeconds(day, seconds, key.view, (keys.start[index] = key.length));
    const fractionEnd = buffer[to - 1] === Z ? to - 1 : to;
    key.length = writeFraction(view, at + SECONDS_END + 1, fractionEnd, key.view, key.length + SECONDS_BYTES);
    keys.end[index] = key.length;
  }
  return index;
}

/** The value of two bytes that are known to be digits. */
function pairAt(view: DataView, at: number): number {
  const pair = view.getUint16(at);
  return 10 * ((pair >> 8) & 15) + (pair & 15);
}
