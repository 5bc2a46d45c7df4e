import { COMMA, DOT, skipDigits, SPACE } from '../../../base/ascii';
import type { Bytes, Column } from '../../../base/bytes';
import { dayNumber, NO_SUCH_DAY } from './calendar';
import { SECONDS_BYTES, writeFraction, writeSeconds } from './instant';

// The short cut past the scanner, for the commonest stamps: `2025-05-01T08:00:03`, perhaps with a fraction and `Z`,
// and for its day alone.

const DAY_END = 10;
const SECONDS_END = 19;
const Z = 0x5a;

// Each word is xored with its pattern, which turns a digit into its value and a mark into a zero. Adding 0x76 to a digit,
// 0x7a to one that must be below 6, or 0x7f to a mark then carries into the top bit of any other byte.

function isDay(view: DataView, at: number): boolean {
  const year = view.getInt32(at) ^ 0x30303030;
  const month = view.getInt32(at + 4) ^ 0x2d30302d;
  const day = view.getUint16(at + 8) ^ 0x3030;
  return (((year + 0x76767676) | year | (month + 0x7f76767f) | month | (day + 0x7676) | day) & 0x80808080) === 0;
}

/** Where such a time at `at` ends, if the text ends there too or goes on with a space. Else -1. */
export function isoTimeEnd({ buffer, view }: Bytes, at: number, end: number): number {
  if (end - at < SECONDS_END || !isDay(view, at)) return -1;
  const hour = view.getInt32(at + 10) ^ (buffer[at + 10] === SPACE ? 0x2030303a : 0x5430303a);
  const minute = view.getInt32(at + 12) ^ 0x303a3030;
  const second = view.getInt32(at + 15) ^ 0x303a3030;
  const inTime = (hour + 0x7f76767f) | hour | (minute + 0x767f7a76) | minute | (second + 0x767f7a76) | second;
  if ((inTime & 0x80808080) !== 0 || pairAt(view, at + 11) > 23) return -1;
  let i = at + SECONDS_END;
  if (i < end && (buffer[i] === DOT || buffer[i] === COMMA)) {
    i = skipDigits(buffer, i + 1, end);
    if (i < at + SECONDS_END + 4) return -1;
  }
  if (i < end && buffer[i] === Z) i++;
  return i === end || buffer[i] === SPACE ? i : -1;
}

/** A `RunEncoder` for such times and days, in UTC. */
export function writeIsoTimes({ bytes, start, end, count }: Column, index: number, keys: Column): number {
  const { buffer, view } = bytes;
  const key = keys.bytes;
  for (; index < count; index++) {
    const at = start[index];
    const to = end[index];
    const hasTime = to - at !== DAY_END;
    if (hasTime ? isoTimeEnd(bytes, at, to) !== to : !isDay(view, at)) break;
    const day = dayNumber(100 * pairAt(view, at) + pairAt(view, at + 2), pairAt(view, at + 5), pairAt(view, at + 8));
    if (day === NO_SUCH_DAY) break;
    const seconds = hasTime ? 3600 * pairAt(view, at + 11) + 60 * pairAt(view, at + 14) + pairAt(view, at + 17) : 0;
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
