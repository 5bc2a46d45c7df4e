import { FOUR_ZEROS, LOWER, MINUS, PLUS, skipDigits, valueOfDigits, ZERO } from '../../../base/ascii';
import { type Bytes, type Column, SLACK, viewOf } from '../../../base/bytes';
import { bytesBefore } from '../../sort/compare';
import { keyPairs, leadingDigits } from '../../sort/digits';
import type { RunEncoder } from '../key-type';

// A number is 0.DIGITS × 10^exponent. Its first byte holds the sign and the exponent. Each later byte holds two
// digits, doubled, plus one if more follow. A negative number is its magnitude mirrored.
export const NAUGHT = 0x80;
/** These two are followed by the exponent in eight bytes. Between them lie the ordinary exponents. */
export const TINY = 0x81;
export const HUGE = 0xfe;
export const EXPONENT_ZERO = 0xbe;
/** After `HUGE`, in the place of an exponent, and above the first byte of any. */
export const INFINITE = 0xff;

/** Past this, a sum of exponents would not be exact in a double. */
const MAX_EXPONENT = 1e15;

/** For `point`, when only whole numbers are to be read. */
export const NO_POINT = -1;

/** Encodes plain numbers: sign, digits around the byte `point`, exponent. It takes nothing else. */
export function decimalsWith(point: number): RunEncoder {
  return (values, first, keys) => writeDecimals(values, first, keys, point);
}

function writeDecimals(values: Column, from: number, keys: Column, point: number): number {
  const { buffer: bytes, view } = values.bytes;
  const { start: starts, end: ends } = values;
  const { start: keyStarts, end: keyEnds } = keys;
  const out = keys.bytes.buffer;
  const limit = (out.length - SLACK) | 0;
  const total = values.count | 0;
  let head = keys.bytes.length | 0;
  let index = from | 0;
  for (point |= 0; index < total; index++) {
    const start = starts[index];
    const end = ends[index];
    if (((head + ((end - start) >> 1)) | 0) > limit) break;
    const sign = bytes[start];
    // No branch on the sign: in mixed data it could not be predicted.
    const negative = +(sign === MINUS);
    const flip = -negative & 0xff;
    const first = (start + negative + +(sign === PLUS)) | 0;

    let i = first;
    let pointAt = -1;
    // Zeros before the first significant digit, and a point among them.
    for (let byte; i < end && ((byte = bytes[i]) === ZERO || (byte === point && pointAt < 0)); i++) {
      if (byte === point) pointAt = i;
    }
    const significant = i;

    let at = (head + 1) | 0;
    let keyEnd = at;
    // Four digits at a time. What lies past the last one counts as zeros, and zeros at the end are left out.
    for (let count = 4; count === 4 && i < end; i = (i + count) | 0, at = (at + 2) | 0) {
      let digits = view.getInt32(i, true) ^ FOUR_ZEROS;
      count = leadingDigits(digits);
      if (count < 4 && pointAt < 0 && ((i + count) | 0) < end && ((digits >> (count << 3)) & 0xff) === (point ^ ZERO)) {
        pointAt = (i + count) | 0;
        i = (i + 1) | 0;
        const after = -1 << (count << 3);
        digits = (digits & ~after) | ((view.getInt32(i, true) ^ FOUR_ZEROS) & after);
        count = leadingDigits(digits);
      }
      count = Math.min(count, (end - i) | 0);
      digits &= bytesBefore(count);
      const pairs = keyPairs(digits);
      out[at] = pairs ^ flip;
      out[(at + 1) | 0] = (pairs >> 16) ^ flip;
      if (digits !== 0) keyEnd = (at + 1 + +(digits > 0xffff)) | 0;
    }
    if (((i - first) | 0) <= (pointAt < 0 ? 0 : 1)) break;

    let exponent = pointAt < 0 ? i - significant : pointAt - significant + (pointAt < significant ? 1 : 0);
    if (i < end) {
      exponent += readExponent(bytes, i, end);
      if (Number.isNaN(exponent)) break;
    }
    if (keyEnd === head + 1) {
      out[head] = NAUGHT;
    } else {
      out[(keyEnd - 1) | 0] ^= 1;
      const lead = EXPONENT_ZERO + exponent;
      if (lead > TINY && lead < HUGE) out[head] = (lead ^ flip) + negative;
      else keyEnd = insertWideExponent(out, head, keyEnd, exponent, flip) | 0;
    }
    keyStarts[index] = head;
    keyEnds[index] = head = keyEnd;
  }
  keys.bytes.length = head;
  return index;
}

export function writeInfinity(negative: boolean, key: Bytes): true {
  key.reserve(2);
  key.buffer[key.length++] = negative ? -HUGE : HUGE;
  key.buffer[key.length++] = negative ? ~INFINITE : INFINITE;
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

/** Returns the key's new end. */
function insertWideExponent(out: Uint8Array, head: number, end: number, exponent: number, flip: number): number {
  const lead = exponent < 0 ? TINY : HUGE;
  out[head] = flip ? -lead : lead;
  out.copyWithin(head + 9, head + 1, end);
  // Positive doubles order as their big-endian bytes do.
  viewOf(out).setFloat64(head + 1, Math.abs(exponent));
  const mask = exponent < 0 ? ~flip : flip;
  for (let i = head + 1; i < head + 9; i++) out[i] ^= mask;
  return end + 8;
}
