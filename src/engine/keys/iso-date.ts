import { type Bytes, type Column, SLACK } from '../bytes';
import { endOfDigits, nonDigits, valueOfFour } from '../sort/digits';
import { COLON, COMMA, DOT, isLetter, MINUS, PLUS, SPACE, ZERO } from './ascii';
import { dayNumber, NO_SUCH_DAY } from './calendar';
import { findDateWord } from './date-words';
import { SECONDS_BYTES, writeFraction, writeSeconds } from './instant';

// A short cut for the commonest dates, a word at a time. A word is xored with its pattern, which turns each digit into
// its value and each mark into a zero. Adding 0x76 and 0x7f to those then carries into the top bit of any other byte.

const [T, Z] = Buffer.from('TZ');
const DAY_END = 10;
export const ISO_MINUTES_END = 16;
const SECONDS_END = 19;
const TOP_BITS = 0x80808080 | 0;
const UNREAD = 1 << 30;

/** Whether a line starts like `2025-05-01T08:00:`, or so with a space. */
export function startsWithIsoTime(view: DataView, at: number, end: number): boolean {
  if (end - at <= ISO_MINUTES_END) return false;
  const year = view.getInt32(at) ^ 0x30303030;
  const month = view.getInt32((at + 4) | 0) ^ 0x2d30302d;
  const day = view.getInt32((at + 8) | 0);
  const hour = (day & ~0xff00) ^ 0x30300030;
  const minute = view.getInt32((at + 12) | 0) ^ 0x303a3030;
  const sums = (year + 0x76767676) | (month + 0x7f76767f) | (hour + 0x76767676) | (minute + 0x767f7676);
  const gap = (day >> 8) & 0xff;
  const fits = ((sums | year | month | hour | minute) & TOP_BITS) === 0;
  return fits && (gap === T || gap === SPACE) && view.getUint8((at + ISO_MINUTES_END) | 0) === COLON;
}

/** A first glance, which spares most other dates a call of `writeIsoDates`. */
export function mayBeIso(bytes: Uint8Array, start: number): boolean {
  return bytes[start + 4] === MINUS;
}

/** A `RunEncoder` for `2025-05-01`, perhaps with `T08:00:03` or ` 08:00:03`, a fraction, and a zone. */
export function writeIsoDates(values: Column, first: number, keys: Column): number {
  const { start: starts, end: ends } = values;
  const { start: keyStarts, end: keyEnds } = keys;
  const { view } = values.bytes;
  const out = keys.bytes.view;
  const limit = (keys.bytes.buffer.length - SLACK) | 0;
  const count = values.count | 0;
  let at = keys.bytes.length | 0;
  let index = first | 0;
  for (; index < count; index++) {
    const start = starts[index];
    const end = ends[index];
    const length = (end - start) | 0;
    if (((at + (length >> 1)) | 0) > limit) break;
    const day = dayAt(view, start) | 0;
    if (day === NO_SUCH_DAY) break;
    let seconds = 0;
    let fractionStart = end;
    let fractionEnd = end;
    if (length !== DAY_END) {
      if (length < SECONDS_END) break;
      const hour = view.getInt32((start + DAY_END) | 0);
      const gap = hour >> 24;
      const front = (hour & 0xffffff) ^ 0x30303a;
      const back = view.getInt32((start + 14) | 0) ^ 0x30303a30;
      const tail = view.getUint16((start + 18) | 0);
      const ones = (tail >> 8) ^ ZERO;
      const sums = (front + 0x76767f) | (back + 0x76767f76) | (ones + 0x76);
      if (((sums | front | back | ones) & TOP_BITS) !== 0 || (gap !== T && gap !== SPACE)) break;
      const hours = (Math.imul(front >> 16, 10) + ((front >> 8) & 15)) | 0;
      const minutes = (Math.imul(back >> 24, 10) + ((back >> 16) & 15)) | 0;
      if (hours > 23 || minutes > 59 || (back & 15) > 5) break;
      fractionStart = fractionEnd = (start + SECONDS_END) | 0;
      const mark = tail & 0xff;
      if (length > SECONDS_END && (mark === DOT || mark === COMMA)) {
        fractionEnd = endOfDigits(view, (fractionStart = (fractionStart + 1) | 0), end) | 0;
        if (fractionEnd === fractionStart) break;
      }
      const inUtc = fractionEnd === end || (((end - fractionEnd) | 0) === 1 && view.getUint8(fractionEnd) === Z);
      const offset = inUtc ? 0 : offsetAt(values.bytes, fractionEnd, end) | 0;
      if (offset === UNREAD) break;
      seconds = (Math.imul(Math.imul(hours, 60) + minutes - offset, 60) + Math.imul(back & 15, 10) + ones) | 0;
    }
    keyStarts[index] = at;
    writeSeconds(day, seconds, out, at);
    keyEnds[index] = at = writeFraction(view, fractionStart, fractionEnd, out, (at + SECONDS_BYTES) | 0) | 0;
  }
  keys.bytes.length = at;
  return index;
}

function dayAt(view: DataView, at: number): number {
  const year = view.getInt32(at) ^ 0x30303030;
  const month = view.getInt32((at + 4) | 0) ^ 0x2d30302d;
  const day = view.getUint16((at + 8) | 0) ^ 0x3030;
  const sums = (year + 0x76767676) | (month + 0x7f76767f) | (day + 0x7676);
  if (((sums | year | month | day) & TOP_BITS) !== 0) return NO_SUCH_DAY;
  return dayNumber(
    valueOfFour(view.getInt32(at, true) ^ 0x30303030),
    10 * (month >> 16) + ((month >> 8) & 15),
    10 * (day >> 8) + (day & 15),
  );
}

/** In minutes, of `+02:00`, `+0200`, `+02` or `CET`, if that and a space before it are all that is left of a value. */
function offsetAt({ view, buffer }: Bytes, at: number, end: number): number {
  if (view.getUint8(at) === SPACE) at++;
  const sign = view.getUint8(at);
  const length = end - at;
  if (length >= 3 && length <= 4 && isLetter(sign) && isLetter(view.getUint8(end - 1))) {
    const word = findDateWord(buffer, at, end);
    return word?.kind === 'zone' ? word.value : UNREAD;
  }
  const fits = length === 3 || length === 5 || (length === 6 && view.getUint8(at + 3) === COLON);
  if (!fits || (sign !== PLUS && sign !== MINUS)) return UNREAD;
  const minutes = length === 3 ? 0 : view.getUint16(end - 2, true) ^ 0x3030;
  const digits = (view.getUint16(at + 1, true) ^ 0x3030) | (minutes << 16);
  const offset = valueOfFour(digits);
  if (nonDigits(digits) !== 0 || offset >= 2400 || offset % 100 >= 60) return UNREAD;
  return (sign === PLUS ? 1 : -1) * (offset - 40 * ((offset / 100) | 0));
}
