import { viewOf } from '../../../base/bytes';
import { EXPONENT_ZERO, HUGE, INFINITE, NAUGHT, TINY } from './decimal';

/** Longer whole numbers are given as doubles, so that `1e999999999` is never written out. */
const MAX_BIGINT_DIGITS = 400;
/** Seven pairs of digits are exact in a double, and so is a power of ten up to this. */
const MAX_QUICK_DIGITS = 14;
const POWERS_OF_TEN = Array.from({ length: MAX_QUICK_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Decodes the ascending `number` key at `start`: a bigint for a whole number past 2^53, else the nearest double. */
export function numberValue(key: Uint8Array, start: number): number | bigint {
  if (key[start] === NAUGHT) return 0;
  const flip = key[start] < NAUGHT ? 0xff : 0;
  const lead = flip ? 0x100 - key[start] : key[start];
  const exponent = lead - EXPONENT_ZERO;
  if (exponent < 0 || exponent > MAX_QUICK_DIGITS) return decodeAtLength(key, start + 1, lead, flip);

  let digits = 0;
  for (let i = start + 1, count = 2; count <= MAX_QUICK_DIGITS; i++, count += 2) {
    const byte = key[i] ^ flip;
    digits = 100 * digits + (byte >> 1);
    if (byte & 1) continue;
    const value =
      count > exponent ? digits / POWERS_OF_TEN[count - exponent] : digits * POWERS_OF_TEN[exponent - count];
    return flip ? -value : value;
  }
  return decodeAtLength(key, start + 1, lead, flip);
}

function decodeAtLength(key: Uint8Array, at: number, lead: number, flip: number): number | bigint {
  if (lead === HUGE && (key[at] ^ flip) === INFINITE) return flip ? -Infinity : Infinity;
  let exponent = lead - EXPONENT_ZERO;
  if (lead === TINY || lead === HUGE) {
    const mask = lead === TINY ? ~flip : flip;
    const size = viewOf(Uint8Array.from(key.subarray(at, at + 8), (byte) => byte ^ mask)).getFloat64(0);
    exponent = lead === TINY ? -size : size;
    at += 8;
  }
  let digits = '';
  for (let more = 1; more; more = (key[at++] ^ flip) & 1) digits += String((key[at] ^ flip) >> 1).padStart(2, '0');
  if (digits.endsWith('0')) digits = digits.slice(0, -1);

  const sign = flip ? '-' : '';
  const nearest = Number(`${sign}0.${digits}e${exponent}`);
  const whole = digits.length <= exponent && exponent <= MAX_BIGINT_DIGITS;
  return whole && !Number.isSafeInteger(nearest) ? BigInt(sign + digits.padEnd(exponent, '0')) : nearest;
}
