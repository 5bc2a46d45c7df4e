import { COLON, COMMA, DOT, FOUR_ZEROS, isLetter, MINUS, PLUS, SPACE, ZERO } from '../../../base/ascii';
import { type Bytes, type Column, encodeUtf8, SLACK } from '../../../base/bytes';
import { endOfDigits, nonDigits, valueOfFour } from '../../sort/digits';
import { dayNumber, NO_SUCH_DAY } from './calendar';
import { findDateWord } from './date-words';
import { SECONDS_BYTES, writeFraction, writeSeconds } from './instant';

// A short cut for the commonest dates, a word at a time. A word is xored with its pattern, which turns each digit into
// its value and each mark into a zero. Adding 0x76 and 0x7f to those then carries into the top bit of any other byte.

const [T, Z] = encodeUtf8('TZ');
const DAY_END = 10;
export const ISO_MINUTES_END = 16;
const SECONDS_END = 19;
const TOP_BITS = 0x80808080 | 0;
const UNREAD = 1 << 30;

/** Whether a line starts like `2025-05-01T08:00:`, or so with a space. */
export function startsWithIsoTime(view: DataView, at: number, end: number): boolean {
  if (end - at <= ISO_MINUTES_END || !isIsoDay(view, at)) return false;
  const hour = view.getInt32((at + DAY_END) | 0);
  const gap = hour >> 24;
  const front = (hour & 0xffffff) ^ 0x30303a;
  const back = view.getInt32((at + 13) | 0) ^ 0x3a30303a;
  return (((front + 0x76767f) | front | (back + 0x7f76767f) | back) & TOP_BITS) === 0 && (gap === T || gap === SPACE);
}

/** Whether the ten bytes at `at` are shaped like `2025-05-01`. */
function isIsoDay(view: DataView, at: number): boolean {
  const year = view.getInt32(at) ^ FOUR_ZEROS;
  const month = view.getInt32((at + 4) | 0) ^ 0x2d30302d;
  const day = view.getUint16((at + 8) | 0) ^ 0x3030;
  return (((year + 0x76767676) | year | (month + 0x7f76767f) | month | (day + 0x7676) | day) & TOP_BITS) === 0;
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
    if (!(length === DAY_END ? isIsoDay(view, start) : length >= SECONDS_END && startsWithIsoTime(view, start, end)))
      break;
    const day =
      dayNumber(
        valueOfFour(view.getInt32(start, true) ^ FOUR_ZEROS),
        pairAt(view, start + 5),
        pairAt(view, start + 8),
      ) | 0;
    if (day === NO_SUCH_DAY) break;
    let seconds = 0;
    let fractionStart = end;
    let fractionEnd = end;
    if (length !== DAY_END) {
      const hours = pairAt(view, start + 11);
      const minutes = pairAt(view, start + 14);
      const tail = view.getInt32((start + ISO_MINUTES_END) | 0);
      const tens = ((tail >> 16) & 0xff) ^ ZERO;
      const ones = ((tail >> 8) & 0xff) ^ ZERO;
      if (hours > 23 || minutes > 59 || tens > 5 || ones > 9) break;
      fractionStart = fractionEnd = (start + SECONDS_END) | 0;
      const mark = tail & 0xff;
      if (length > SECONDS_END && (mark === DOT || mark === COMMA)) {
        fractionEnd = endOfDigits(view, (fractionStart = (fractionStart + 1) | 0), end) | 0;
        if (fractionEnd === fractionStart) break;
      }
      const inUtc = fractionEnd === end || (((end - fractionEnd) | 0) === 1 && view.getUint8(fractionEnd) === Z);
      const offset = inUtc ? 0 : offsetAt(values.bytes, fractionEnd, end) | 0;
      if (offset === UNREAD) break;
      seconds = (Math.imul(Math.imul(hours, 60) + minutes - offset, 60) + Math.imul(tens, 10) + ones) | 0;
    }
    keyStarts[index] = at;
    writeSeconds(day, seconds, out, at);
    keyEnds[index] = at = writeFraction(view, fractionStart, fractionEnd, out, (at + SECONDS_BYTES) | 0) | 0;
  }
  keys.bytes.length = at;
  return index;
}

/** The value of two bytes that are known to be digits. */
function pairAt(view: DataView, at: number): number {
  const pair = view.getUint16(at | 0);
  return 10 * ((pair >> 8) & 15) + (pair & 15);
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
