import { FOUR_ZEROS } from '../../../base/ascii';
import { bytesBefore } from '../../sort/compare';
import { keyPairs } from '../../sort/digits';
import { SECONDS_A_DAY } from './calendar';

// A date's key is five bytes of seconds, then their fraction: two digits a byte, doubled, plus one if more follow.

export const SECONDS_BYTES = 5;
/** Keeps the first byte of a key above zero, whatever the offset. The year 9999 stays below 0xff. */
const DAY_BIAS = 2 ** 17;

/** `seconds` count from the day's start in UTC, and may lie outside the day. */
export function writeSeconds(day: number, seconds: number, out: DataView, at: number): void {
  const instant = (day + DAY_BIAS) * SECONDS_A_DAY + seconds;
  out.setUint8(at, instant * 2 ** -32);
  out.setInt32((at + 1) | 0, instant);
}

/** Writes the digits in `[start, end)`, which may be none, and returns the key's end. */
export function writeFraction(view: DataView, start: number, end: number, out: DataView, at: number): number {
  let lastAt = at;
  let last = 0;
  for (let i = start; i < end; i = (i + 4) | 0, at = (at + 2) | 0) {
    const digits = (view.getInt32(i, true) ^ FOUR_ZEROS) & bytesBefore((end - i) | 0);
    const pairs = keyPairs(digits);
    out.setUint16(at, pairs | (pairs >> 8), true);
    if (digits === 0) continue;
    const second = +(digits > 0xffff);
    lastAt = (at + second) | 0;
    last = (pairs >> (second << 4)) ^ 1;
  }
  out.setUint8(lastAt, last);
  return (lastAt + 1) | 0;
}

/** The whole seconds that a key starts with, from some fixed time on. */
export function secondsIn(key: Uint8Array): number {
  return key.subarray(0, SECONDS_BYTES).reduce((seconds, byte) => 256 * seconds + byte, 0);
}
