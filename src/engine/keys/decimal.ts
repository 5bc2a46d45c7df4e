import type { Bytes } from '../bytes';
import { FOUR_ZEROS, LOWER, MINUS, PLUS, skipDigits, valueOfDigits, ZERO } from './ascii';

// A number is 0.DIGITS × 10^exponent. Its first byte holds the sign and the exponent. Each later byte holds two
// digits, doubled, plus one if more follow. A negative number is its magnitude mirrored.
export const NAUGHT = 0x80;
/** These two are followed by the exponent in eight bytes. Between them lie the ordinary exponents. */
export const TINY = 0x81;
export const HUGE = 0xfe;
export const EXPONENT_ZERO = 0xbe;
const TWO_ZEROS = 1;

/** Past this, a sum of exponents would not be exact in a double. */
const MAX_EXPONENT = 1e15;

/** For `point`, when only whole numbers are to be read. */
export const NO_POINT = -1;

/** Encodes a plain number: sign, digits around the byte `point`, exponent. Returns false for anything else. */
export function writeDecimal(source: Bytes, start: number, end: number, key: Bytes, point: number): boolean {
  start |= 0;
  end |= 0;
  point |= 0;
  key.reserve((end - start) >> 1);
  const bytes = source.buffer;
  const out = key.buffer;
  const sign = bytes[start];
  // No branch on the sign: in mixed data it could not be predicted.
  const negative = +(sign === MINUS);
  const flip = -negative & 0xff;
  const first = start + negative + +(sign === PLUS);

  let i = first;
  let pointAt = -1;
  // Zeros before the first significant digit, and a point among them.
  for (let byte; i < end && ((byte = bytes[i]) === ZERO || (byte === point && pointAt < 0)); i++) {
    if (byte === point) pointAt = i;
  }
  const significant = i;

  const head = key.length | 0;
  let at = head + 1;
  // Four digits at a time. What lies past the end counts as zeros, which add nothing after the last digit.
  for (const view = source.view; i < end;) {
    const count = Math.min(end - i, 4);
    const digits = (view.getInt32(i, true) ^ FOUR_ZEROS) & (-1 >>> (32 - 8 * count));
    if ((digits | (digits + 0x06060606)) & 0xf0f0f0f0) break;
    const pairs = Math.imul(digits & 0x000f000f, 20) + ((digits >> 7) & 0x001e001e) + 0x00010001;
    out[at] = pairs ^ flip;
    out[at + 1] = (pairs >> 16) ^ flip;
    at += (count + 1) >> 1;
    i += count;
  }
  let half = 0;
  for (; i < end; i++) {
    const digit = bytes[i] ^ ZERO;
    if (digit > 9) {
      if (bytes[i] !== point || pointAt >= 0) break;
      pointAt = i;
    } else if (half === 0) {
      half = 20 * digit + 1;
    } else {
      out[at++] = (half + 2 * digit) ^ flip;
      half = 0;
    }
  }
  if (half !== 0) out[at++] = half ^ flip;
  if (i - first <= (pointAt < 0 ? 0 : 1)) return false;

  let exponent = pointAt < 0 ? i - significant : pointAt - significant + (pointAt < significant ? 1 : 0);
  if (i < end) {
    exponent += readExponent(bytes, i, end);
    if (Number.isNaN(exponent)) return false;
  }

  if (at === head + 1) {
    out[head] = NAUGHT;
    key.length = at;
    return true;
  }
  while ((out[at - 1] ^ flip) === TWO_ZEROS) at--;
  out[at - 1] ^= 1;
  key.length = at;
  const lead = EXPONENT_ZERO + exponent;
  if (lead > TINY && lead < HUGE) out[head] = (lead ^ flip) + negative;
  else insertWideExponent(key, head, exponent, flip);
  return true;
}

/** The value of `e-12`, or NaN. */
function readExponent(bytes: Uint8Array, start: number, end: number): number {
  const sign = bytes[start + 1];
  const i = start + (sign === MINUS || sign === PLUS ? 2 : 1);
  if ((bytes[start] | LOWER) !== 0x65 || i >= end || skipDigits(bytes, i, end) < end) return NaN;
  const value = valueOfDigits(bytes, i, end);
  if (value >= MAX_EXPONENT) return NaN;
  return sign === MINUS ? -value : value;
}

function insertWideExponent(key: Bytes, head: number, exponent: number, flip: number): void {
  const out = key.buffer;
  const lead = exponent < 0 ? TINY : HUGE;
  out[head] = flip ? -lead : lead;
  out.copyWithin(head + 9, head + 1, key.length);
  key.length += 8;
  // Positive doubles order as their big-endian bytes do.
  key.view.setFloat64(head + 1, Math.abs(exponent));
  const mask = exponent < 0 ? ~flip : flip;
  for (let i = head + 1; i < head + 9; i++) out[i] ^= mask;
}
