import { isDigit, skipDigits, SPACE } from '../../base/ascii';
import { type Bytes, encodeUtf8 } from '../../base/bytes';
import { findByte } from '../../base/search';
import { ZONE_NAMES } from '../keys/date/date-words';
import { ISO_MINUTES_END, startsWithIsoTime } from '../keys/date/iso-date';

// Finds a log line's time stamp by its shape. Reading it is the `date` key type's job. Each `…End` function returns
// where its part ends if one starts at `at`, else NONE; given NONE, it returns NONE, so that they chain.

/** A stamp lies within this many bytes of its line's start, so the rest of a line never decides whether it has one. */
export const STAMP_WINDOW = 256;

const NONE = -1;
const ESCAPE = 0x1b;
const [PLUS, COMMA, MINUS, DOT, SLASH, COLON, LESS, GREATER, OPEN, CLOSE, T, Z, ZERO] = encodeUtf8('+,-./:<>[]TZ0');
/** In UTF-8. Java and browsers put the narrow one before `PM`. */
const [NO_BREAK_SPACE, NARROW_NO_BREAK_SPACE] = [0xc2a0, 0xe280af];

const [MONTH, WEEKDAY, LEVEL, ZONE] = [1, 2, 4, 8];
/** For any three letters, the kinds of name that start with them. A `Set` would take a tenth of a job's time. */
const KINDS = new Uint8Array(1 << 15);

/** Three letters of either case as an index into `KINDS`. Other bytes give 0, which starts no name. */
function trigram(buffer: Uint8Array, at: number): number {
  const three = (buffer[at] << 16) | (buffer[at + 1] << 8) | buffer[at + 2];
  return (three & 0xc0c0c0) === 0x404040 ? ((three >> 6) & 0x7c00) | ((three >> 3) & 0x3e0) | (three & 0x1f) : 0;
}

function startsName(buffer: Uint8Array, at: number, kind: number): boolean {
  return (KINDS[trigram(buffer, at)] & kind) !== 0;
}

function addNames(kind: number, names: string[]): void {
  for (const name of names) KINDS[trigram(encodeUtf8(name), 0)] |= kind;
}

const LONG_ZONE_NAMES = ZONE_NAMES.filter((name) => name.length > 2);
addNames(MONTH, 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' '));
addNames(WEEKDAY, 'mon tue wed thu fri sat sun'.split(' '));
addNames(LEVEL, 'trace debug info notice warn error severe fatal critical'.split(' '));
addNames(ZONE, LONG_ZONE_NAMES);

/** Each name's bytes as one number. In lower case, most would be words of the message. */
const ZONES = new Set(
  [...LONG_ZONE_NAMES.map((name) => name.toUpperCase()), 'utc', 'gmt'].map((name) =>
    encodeUtf8(name).reduce((packed, byte) => (packed << 8) | byte, 0),
  ),
);

export class StampFinder {
  /** The stamp that `find` last found. */
  start = 0;
  end = 0;

  /** Whether the line in `[start, end)` is stamped. */
  find({ buffer, view }: Bytes, start: number, end: number): boolean {
    if (end > start + STAMP_WINDOW) end = start + STAMP_WINDOW;
    const iso = optional(buffer, start, end, OPEN);
    if (startsWithIsoTime(view, iso, end)) {
      return this.take(iso, zoneEnd(buffer, secondsEnd(buffer, iso + ISO_MINUTES_END, end), end));
    }
    if (buffer[start] === ESCAPE) start = colourEnd(buffer, start, end);
    if (start === end || buffer[start] <= SPACE) return false;
    if (this.take(start, stampEnd(buffer, start, end))) return true;
    const at = prefixEnd(buffer, start, end);
    if (at > start && this.take(at, stampEnd(buffer, at, end))) return true;
    // A web server writes the client and the user first.
    const bracket = findByte(view, start, end, OPEN);
    return bracket < end && this.take(bracket + 1, webStampEnd(buffer, bracket + 1, end));
  }

  private take(start: number, end: number): boolean {
    this.start = start;
    this.end = end;
    return end !== NONE;
  }
}

/** Passes a terminal's colour codes, each of which ends with its first letter. */
function colourEnd(buffer: Uint8Array, at: number, end: number): number {
  while (at < end && buffer[at] === ESCAPE) {
    while (at < end && !isLetter(buffer[at++]));
  }
  return at;
}

/** Passes what may stand before a stamp: syslog's `<34>1 `, a level such as `[INFO] `, and a bracket. */
function prefixEnd(buffer: Uint8Array, at: number, end: number): number {
  const priority = byteEnd(buffer, digitsEnd(buffer, byteEnd(buffer, at, end, LESS), end, 1, 3), end, GREATER);
  if (priority !== NONE) return Math.max(priority, spacesEnd(buffer, digitsEnd(buffer, priority, end, 1, 1), end));
  at = optional(buffer, at, end, OPEN);
  if (at + 3 > end || !startsName(buffer, at, LEVEL)) return at;
  while (at < end && isLetter(buffer[at])) at++;
  while (at < end && (buffer[at] === SPACE || buffer[at] === COLON || buffer[at] === CLOSE)) at++;
  return optional(buffer, at, end, OPEN);
}

function stampEnd(buffer: Uint8Array, at: number, end: number): number {
  if (at >= end) return NONE;
  if (!isDigit(buffer[at])) return syslogStampEnd(buffer, at, end);
  const numeric = numericStampEnd(buffer, at, end);
  return numeric !== NONE ? numeric : webStampEnd(buffer, at, end);
}

/** `2025-05-01T08:00:03.250+02:00`, `25/05/01 08:00:03`, `01.05.2025 8:00 PM`. */
function numericStampEnd(buffer: Uint8Array, start: number, end: number): number {
  let at = digitsEnd(buffer, start, end, 1, 4);
  if (at === NONE || at === end) return NONE;
  const separator = buffer[at];
  if (separator !== MINUS && separator !== SLASH && separator !== DOT) return NONE;
  const yearFirst = at - start === 4;
  at = byteEnd(buffer, digitsEnd(buffer, at + 1, end, 1, 2), end, separator);
  at = yearFirst ? digitsEnd(buffer, at, end, 1, 2) : digitsEnd(buffer, at, end, 2, 4);
  if (at === NONE || at === end) return NONE;
  at = buffer[at] === T ? at + 1 : spacesEnd(buffer, optional(buffer, at, end, COMMA), end);
  return zoneEnd(buffer, timeEnd(buffer, at, end), end);
}

/** `May  1 08:00:03`, Java's `May 01, 2025 8:00:03 AM`, and Apache's `Thu May 01 08:00:03.250 2025`. */
function syslogStampEnd(buffer: Uint8Array, start: number, end: number): number {
  const afterWeekday = spacesEnd(buffer, nameEnd(buffer, start, end, WEEKDAY), end);
  let at = spacesEnd(buffer, nameEnd(buffer, Math.max(start, afterWeekday), end, MONTH), end);
  at = digitsEnd(buffer, at, end, 1, 2);
  if (at === NONE) return NONE;
  at = spacesEnd(buffer, optional(buffer, at, end, COMMA), end);
  const afterYear = spacesEnd(buffer, digitsEnd(buffer, at, end, 4, 4), end);
  at = timeEnd(buffer, Math.max(at, afterYear), end);
  if (afterYear !== NONE) return zoneEnd(buffer, at, end);
  // In syslog the next word is the host's name.
  if (afterWeekday === NONE) return at;
  at = zoneEnd(buffer, at, end);
  return Math.max(at, digitsEnd(buffer, spacesEnd(buffer, at, end), end, 4, 4));
}

/** `01/May/2025:08:00:03 +0200`, and Tomcat's `01-May-2025 08:00:03.250`. */
function webStampEnd(buffer: Uint8Array, at: number, end: number): number {
  at = digitsEnd(buffer, at, end, 1, 2);
  if (at === NONE) return NONE;
  const separator = buffer[at] === MINUS ? MINUS : SLASH;
  at = byteEnd(buffer, nameEnd(buffer, byteEnd(buffer, at, end, separator), end, MONTH), end, separator);
  at = digitsEnd(buffer, at, end, 4, 4);
  at = Math.max(byteEnd(buffer, at, end, COLON), byteEnd(buffer, at, end, SPACE));
  return zoneEnd(buffer, timeEnd(buffer, at, end), end);
}

function timeEnd(buffer: Uint8Array, at: number, end: number): number {
  at = colonAndPairEnd(buffer, digitsEnd(buffer, at, end, 1, 2), end);
  return at === NONE ? NONE : secondsEnd(buffer, at, end);
}

/** Passes what follows the minutes, if anything does. */
function secondsEnd(buffer: Uint8Array, at: number, end: number): number {
  const seconds = colonAndPairEnd(buffer, at, end);
  if (seconds !== NONE) at = Math.max(seconds, fractionEnd(buffer, seconds, end));
  return Math.max(at, halfEnd(buffer, at, end));
}

/** `.25`, `,250` or `:250`. Fewer digits after a comma are a table's next cell. */
function fractionEnd(buffer: Uint8Array, at: number, end: number): number {
  if (at === end) return NONE;
  if (buffer[at] === DOT) return digitsEnd(buffer, at + 1, end, 1, 12);
  if (buffer[at] === COMMA) return digitsEnd(buffer, at + 1, end, 3, 9);
  return buffer[at] === COLON ? digitsEnd(buffer, at + 1, end, 3, 3) : NONE;
}

/** `AM` or `PM`, with or without a space before it. */
function halfEnd(buffer: Uint8Array, at: number, end: number): number {
  at = Math.max(at, spaceEnd(buffer, at, end));
  if (at + 2 > end || (buffer[at + 1] | 0x20) !== 0x6d) return NONE;
  const half = buffer[at] | 0x20;
  return (half === 0x61 || half === 0x70) && endsWord(buffer, at + 2, end) ? at + 2 : NONE;
}

/** Passes a zone if there is one: `Z`, `+02`, `+02:00`, ` -0700` or ` CET`. */
function zoneEnd(buffer: Uint8Array, at: number, end: number): number {
  if (at === NONE || at === end) return at;
  if (buffer[at] === Z) return at + 1;
  const spaced = optional(buffer, at, end, SPACE);
  const named = zoneNameEnd(buffer, spaced, end);
  const sign = Math.max(spaced, named);
  if (sign < end && (buffer[sign] === PLUS || buffer[sign] === MINUS)) {
    const hours = digitsEnd(buffer, sign + 1, end, 2, 2);
    const minutes = colonAndPairEnd(buffer, hours, end);
    // After a space, ` -03` is PostgreSQL's offset, but ` -12` may start the message.
    const hoursAlone = sign === at || buffer[sign + 1] === ZERO ? hours : NONE;
    const offset = Math.max(minutes, digitsEnd(buffer, sign + 1, end, 4, 4), hoursAlone);
    // No zone is more than 14 hours off: anything else is the message's first number.
    if (offset !== NONE && (buffer[sign + 1] & 15) * 10 + (buffer[sign + 2] & 15) <= 14) return offset;
  }
  return Math.max(at, named);
}

function zoneNameEnd(buffer: Uint8Array, start: number, end: number): number {
  if (!startsName(buffer, start, ZONE)) return NONE;
  let at = start;
  let name = 0;
  while (at < end && at < start + 4 && isLetter(buffer[at])) name = (name << 8) | buffer[at++];
  return endsWord(buffer, at, end) && ZONES.has(name) ? at : NONE;
}

function digitsEnd(buffer: Uint8Array, at: number, end: number, least: number, most: number): number {
  if (at === NONE) return NONE;
  const after = skipDigits(buffer, at, end);
  return after - at >= least && after - at <= most ? after : NONE;
}

/** A colon and just two digits. */
function colonAndPairEnd(buffer: Uint8Array, at: number, end: number): number {
  if (at === NONE || at + 3 > end || buffer[at] !== COLON) return NONE;
  const isPair = isDigit(buffer[at + 1]) && isDigit(buffer[at + 2]) && (at + 3 === end || !isDigit(buffer[at + 3]));
  return isPair ? at + 3 : NONE;
}

function byteEnd(buffer: Uint8Array, at: number, end: number, byte: number): number {
  return at !== NONE && at < end && buffer[at] === byte ? at + 1 : NONE;
}

function optional(buffer: Uint8Array, at: number, end: number, byte: number): number {
  return at < end && buffer[at] === byte ? at + 1 : at;
}

function spaceEnd(buffer: Uint8Array, at: number, end: number): number {
  if (at === NONE || at + 3 > end || buffer[at] < 0x80) return byteEnd(buffer, at, end, SPACE);
  const three = (buffer[at] << 16) | (buffer[at + 1] << 8) | buffer[at + 2];
  return three === NARROW_NO_BREAK_SPACE ? at + 3 : three >> 8 === NO_BREAK_SPACE ? at + 2 : NONE;
}

/** One space, or the two that pad a day of the month. */
function spacesEnd(buffer: Uint8Array, at: number, end: number): number {
  at = spaceEnd(buffer, at, end);
  return at === NONE ? NONE : optional(buffer, at, end, SPACE);
}

function nameEnd(buffer: Uint8Array, at: number, end: number, kind: number): number {
  const found = at !== NONE && at + 3 <= end && startsName(buffer, at, kind) && endsWord(buffer, at + 3, end);
  return found ? at + 3 : NONE;
}

function endsWord(buffer: Uint8Array, at: number, end: number): boolean {
  return at === end || !isLetter(buffer[at]);
}

function isLetter(byte: number): boolean {
  return (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;
}
