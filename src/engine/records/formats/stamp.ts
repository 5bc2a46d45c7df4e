import { CLOSE_BRACKET, COLON, isDigit, isLetter, OPEN_BRACKET, QUOTE, skipDigits, SPACE } from '../../base/ascii';
import { type Bytes, encodeUtf8, viewOf } from '../../base/bytes';
import type { StampLayout } from '../../base/input-schema';
import { findBlank, findByte, skipBlanks } from '../../base/search';
import { type DateOrder, dayInOrder, needsOrder, NO_SUCH_DAY } from '../keys/date/calendar';
import { FAILED } from '../keys/date/date-scanner';
import { Kind, StampScanner, Words } from '../keys/date/stamp-scanner';

/** A stamp that has no name lies within this many bytes of its line's start. */
const STAMP_WINDOW = 512;

const ESCAPE = 0x1b;
const LESS = 0x3c;
const threeLetters = (view: DataView, at: number): number => (view.getInt32(at) >> 8) | 0x202020;
const LEVELS = new Set(
  'trace debug info notice warn error severe fatal critical'
    .split(' ')
    .map((name) => threeLetters(viewOf(encodeUtf8(name)), 0)),
);

/** The layout that takes a day and a time in any spelling, where logs usually have them. */
export const USUAL_STAMP: StampLayout = {};

/** Scans a layout's example. */
export function scanExample({ example = '' }: StampLayout): StampScanner {
  const stamp = new StampScanner();
  const bytes = encodeUtf8(example);
  stamp.scanStamp(bytes, 0, bytes.length, Words.all);
  return stamp;
}

interface Pattern {
  marker: Uint8Array;
  nth: number;
  /** Any, if negative. */
  shape: number;
  words: number;
  dateOrder?: DateOrder;
}

/** Finds a log line's time stamp, by the layouts of its file or of all the files that were merged. */
export class StampFinder {
  /** The stamp that `find` last found, its parts, and the order of its numbers if its layout has one. */
  start = 0;
  end = 0;
  readonly stamp = new StampScanner();
  dateOrder?: DateOrder;

  /** Whether the layouts disagree on that order. */
  readonly mixesOrders: boolean;

  private readonly patterns: Pattern[];
  private readonly takesUsual: boolean;

  /** With `anySpelling`, only the layouts' places count. */
  constructor(layouts: readonly StampLayout[] = [USUAL_STAMP], anySpelling = false) {
    const learned = layouts.filter(({ example }) => anySpelling || example !== undefined);
    this.mixesOrders = new Set(layouts.flatMap(({ dateOrder }) => dateOrder ?? [])).size > 1;
    this.takesUsual = learned.length < layouts.length;
    this.patterns = learned.map((layout) => {
      const { after = '', nth = 1, dateOrder } = layout;
      const { shape, words } = anySpelling ? { shape: -1, words: Words.all } : scanExample(layout);
      return { marker: encodeUtf8(after), nth, shape, words, dateOrder };
    });
  }

  /** Whether the line in `[start, end)` is stamped. Of several layouts, that which gives the longest stamp counts. */
  find(bytes: Bytes, start: number, end: number): boolean {
    const { buffer } = bytes;
    start = afterColours(buffer, start, end);
    if (start === end || buffer[start] <= SPACE) return false;
    const { patterns } = this;
    let best = -1;
    for (let i = 0, longest = 0; i < patterns.length; i++) {
      if (!this.findBy(patterns[i], bytes, start, end) || this.end - this.start <= longest) continue;
      best = i;
      longest = this.end - this.start;
      if (i === patterns.length - 1) return true;
    }
    if (best >= 0) return this.findBy(patterns[best], bytes, start, end);
    this.dateOrder = undefined;
    return this.takesUsual && this.findUsual(bytes, start, Math.min(end, start + STAMP_WINDOW));
  }

  private findBy(pattern: Pattern, { buffer, view }: Bytes, at: number, end: number): boolean {
    const { marker, nth } = pattern;
    if (marker.length === 0) {
      // klog puts the level's letter first.
      return this.take(pattern, buffer, isLetter(buffer[at]) && isDigit(buffer[at + 1]) ? at + 1 : at, end);
    }
    if (marker.length === 1) {
      end = Math.min(end, at + STAMP_WINDOW);
      for (let seen = 0; seen < nth && at < end; seen++) {
        at =
          marker[0] === SPACE
            ? skipBlanks(buffer, findBlank(view, at, end), end)
            : findByte(view, at, end, marker[0]) + 1;
      }
      return this.take(pattern, buffer, at, end);
    }
    for (const start = at; (at = findByte(view, at, end, marker[0])) + marker.length < end; at++) {
      let same = 1;
      while (same < marker.length && buffer[at + same] === marker[same]) same++;
      const startsName = at === start || marker[0] === QUOTE || buffer[at - 1] <= SPACE;
      if (same === marker.length && startsName && this.take(pattern, buffer, at + same, end)) return true;
    }
    return false;
  }

  private take({ shape, words, dateOrder }: Pattern, buffer: Uint8Array, at: number, end: number): boolean {
    while (at < end && !isDigit(buffer[at])) {
      const byte = buffer[at];
      if (byte === ESCAPE) at = afterColours(buffer, at, end);
      else if (byte === SPACE || byte === COLON || byte === QUOTE || byte === OPEN_BRACKET) at++;
      else break;
    }
    this.dateOrder = dateOrder;
    const { stamp } = this;
    if (!this.scan(buffer, at, end, words) || (shape >= 0 && stamp.shape !== shape)) return false;
    return !this.mixesOrders || !dateOrder || !needsOrder(stamp) || dayInOrder(stamp, dateOrder) !== NO_SUCH_DAY;
  }

  private findUsual({ buffer, view }: Bytes, start: number, end: number): boolean {
    if (buffer[start] === OPEN_BRACKET) start++;
    if (this.takeUsual(buffer, start, end)) return true;
    const at = prefixEnd(buffer, view, start, end);
    if (at > start && this.takeUsual(buffer, at, end)) return true;
    // A web server writes the client and the user first.
    const bracket = findByte(view, start, end, OPEN_BRACKET) + 1;
    return isDigit(buffer[bracket]) && this.takeUsual(buffer, bracket, end) && this.stamp.month > 0;
  }

  private takeUsual(buffer: Uint8Array, start: number, end: number): boolean {
    const { stamp } = this;
    return (
      this.scan(buffer, start, end, Words.all) && stamp.kind !== Kind.time && !stamp.isCompact && stamp.separator > 0
    );
  }

  private scan(buffer: Uint8Array, start: number, end: number, words: number): boolean {
    this.start = start;
    this.end = start < end ? this.stamp.scanStamp(buffer, start, end, words) : FAILED;
    return this.end !== FAILED;
  }
}

/** Passes a terminal's colour codes, each of which ends with its first letter. */
function afterColours(buffer: Uint8Array, at: number, end: number): number {
  while (at < end && buffer[at] === ESCAPE) while (at < end && !isLetter(buffer[at++]));
  return at;
}

/** Passes syslog's `<34>1 `, or a level such as `INFO] `. */
function prefixEnd(buffer: Uint8Array, view: DataView, at: number, end: number): number {
  if (buffer[at] === LESS) {
    at = skipDigits(buffer, at + 1, end) + 1;
    return buffer[at + 1] === SPACE ? at + 2 : at;
  }
  if (!LEVELS.has(threeLetters(view, at))) return at;
  while (at < end && isLetter(buffer[at])) at++;
  while (at < end && (buffer[at] === SPACE || buffer[at] === COLON || buffer[at] === CLOSE_BRACKET)) at++;
  return buffer[at] === OPEN_BRACKET ? at + 1 : at;
}
