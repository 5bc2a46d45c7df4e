import { COLON, COMMA, DOT, isDigit, MINUS, PLUS, skipDigits, SPACE, valueOfDigits, ZERO } from '../../../base/ascii';
import { dateOfDay, SECONDS_A_DAY, UNIX_EPOCH } from './calendar';
import { DateScanner, FAILED, pairAt, skipWord, Z } from './date-scanner';
import { findDateWord } from './date-words';

/** What a stamp says besides its time of day. An epoch counts seconds, or their thousandths, since 1970. */
export const Kind = { date: 0, epoch: 1, monthAndDay: 2, time: 3 } as const;

/** What may follow a stamp's time after a space, as bits. Either could be the first word of a message instead. */
export const Words = { none: 0, half: 1, zone: 2, all: 3 } as const;

/** Reads the time stamp that a text starts with: the dates of `DateScanner`, and the compact ones that only logs have. */
export class StampScanner extends DateScanner {
  kind: number = Kind.date;
  /** The `Words` that it has. */
  words = 0;
  /** Whether the `date` type would misread its text. */
  isCompact = false;
  /** How many zeros the fraction lacks in front: `:35` is 35 milliseconds. */
  fractionZeros = 0;

  /** Equal for stamps that are spelled alike. */
  get shape(): number {
    const numbers = this.count === 3 && this.widths[0] === 4 ? 4 : this.count;
    return this.kind | (numbers << 2) | (this.month > 0 ? 32 : 0) | (this.separator << 6);
  }

  /** Where the stamp at `start` ends, or `FAILED`. It takes only the `allowed` words. */
  scanStamp(bytes: Uint8Array, start: number, end: number, allowed: number): number {
    this.kind = Kind.date;
    this.words = this.fractionZeros = 0;
    this.isCompact = false;
    let i = this.begin(bytes, start, end);
    if (i === start) i = this.readDayAndTime(bytes, start, end);
    if (i === FAILED || this.hour > 24) return FAILED;
    if (this.kind === Kind.epoch) return i;
    if (this.fractionEnd - this.fractionStart < 3 && this.fractionEnd > 0 && bytes[this.fractionStart - 1] === COMMA) {
      // Those digits are a table's next cell.
      this.fractionEnd = this.fractionStart;
      return this.fractionStart - 1;
    }
    if (i < end && bytes[i] === Z) {
      this.zoned = true;
      return i + 1;
    }
    return this.readTail(bytes, start, i, end, allowed);
  }

  private readDayAndTime(bytes: Uint8Array, start: number, end: number): number {
    let i = isDigit(bytes[start])
      ? this.readCompact(bytes, start, end)
      : startsWithName(bytes, start, end)
        ? start
        : FAILED;
    while (this.hour < 0 && i < end && i !== FAILED) i = this.readToken(bytes, i, end);
    if (this.hour < 0 || i === FAILED) return FAILED;
    if (this.kind === Kind.epoch) return i;
    const { count, month, widths } = this;
    if (month > 0) {
      if (count === 1) this.kind = Kind.monthAndDay;
      return count === 2 || (count === 1 && widths[0] < 4) ? i : FAILED;
    }
    if (count === 0) {
      this.kind = Kind.time;
      return isDigit(bytes[start]) && i - start >= 7 ? i : FAILED;
    }
    if (count === 1 || this.separator === SPACE) return FAILED;
    if (count === 3) return i;
    this.kind = Kind.monthAndDay;
    this.isCompact = true;
    return widths[0] === 2 && widths[1] === 2 ? i : FAILED;
  }

  /** An epoch, klog's `0501 `, Hadoop's `250501 `, or `20250501-8:0:3:25`. Else it returns `start`. */
  private readCompact(bytes: Uint8Array, start: number, end: number): number {
    const i = skipDigits(bytes, start, end);
    const width = i - start;
    if (width >= 10 && width <= 19 && width % 3 === 1) return this.readEpoch(bytes, start, i, end);
    if (width === 8 && bytes[i] === MINUS && isDigit(bytes[i + 1]) && skipDigits(bytes, i + 1, end) <= i + 3) {
      this.setYearFirst(valueOfDigits(bytes, start, start + 4), pairAt(bytes, start + 4), pairAt(bytes, start + 6));
      return this.readUnpaddedTime(bytes, i, end);
    }
    if (bytes[i] !== SPACE || (width !== 6 && (width !== 4 || bytes[i + 3] !== COLON))) return start;
    const month = pairAt(bytes, i - 4);
    const day = pairAt(bytes, i - 2);
    if (month < 1 || month > 12 || day < 1 || day > 31) return FAILED;
    this.isCompact = true;
    if (width === 6) {
      this.setYearFirst(2000 + pairAt(bytes, start), month, day);
      return skipDigits(bytes, i + 1, end) === i + 5 ? FAILED : i;
    }
    this.numbers[0] = month;
    this.numbers[1] = day;
    this.widths[0] = this.widths[1] = this.count = 2;
    return i;
  }

  private readEpoch(bytes: Uint8Array, start: number, i: number, end: number): number {
    // Seconds of ten digits that start with 1 lie between 2001 and 2033.
    if (bytes[start] !== ZERO + 1) return FAILED;
    const seconds = valueOfDigits(bytes, start, start + 10);
    const date = dateOfDay(UNIX_EPOCH + Math.floor(seconds / SECONDS_A_DAY));
    this.setYearFirst(Math.floor(date / 10_000), Math.floor(date / 100) % 100, date % 100);
    this.hour = Math.floor(seconds / 3600) % 24;
    this.seconds = seconds % 3600;
    this.kind = Kind.epoch;
    this.isCompact = this.zoned = true;
    const hasPoint = i === start + 10 && bytes[i] === DOT && isDigit(bytes[i + 1]);
    this.fractionStart = start + (hasPoint ? 11 : 10);
    return (this.fractionEnd = skipDigits(bytes, this.fractionStart, end));
  }

  private readUnpaddedTime(bytes: Uint8Array, i: number, end: number): number {
    let time = 0;
    for (let part = 0; part < 3; part++) {
      const after = skipDigits(bytes, i + 1, end);
      const value = valueOfDigits(bytes, i + 1, after);
      if (after === i + 1 || value > 59 || (part > 0 && bytes[i] !== COLON)) return FAILED;
      time = 60 * time + value;
      i = after;
    }
    this.hour = Math.floor(time / 3600);
    this.seconds = time % 3600;
    this.isCompact = true;
    if (i === end || (bytes[i] !== COLON && bytes[i] !== DOT) || !isDigit(bytes[i + 1])) return i;
    this.fractionStart = i + 1;
    this.fractionEnd = skipDigits(bytes, i + 1, end);
    if (bytes[i] === COLON) this.fractionZeros = Math.max(0, i + 4 - this.fractionEnd);
    return this.fractionEnd;
  }

  /** Reads what follows the time at `i`: its half of the day, its zone and, as in `Thu May 1 08:00:03 2025`, its year. */
  private readTail(bytes: Uint8Array, start: number, i: number, end: number, allowed: number): number {
    const lacksYear = this.month > 0 && this.count === 1;
    // In syslog, which starts with the month, the next word is the host's name.
    const isSyslog = lacksYear && findDateWord(bytes, start, start + 3)?.kind !== 'filler';
    if (isSyslog) allowed &= ~Words.zone;
    for (;;) {
      const at = bytes[i] === SPACE ? i + 1 : i;
      if (at >= end) return i;
      const isYear = lacksYear && !isSyslog && this.count === 1 && skipDigits(bytes, at, end) === at + 4;
      const word = at > i && allowed === Words.none ? Words.none : wordAt(bytes, at, end);
      const belongs = isYear || (word !== Words.none && (at === i || (word & allowed) !== 0));
      const next = belongs ? this.readToken(bytes, at, end) : FAILED;
      if (next === FAILED) return i;
      if (isYear) this.kind = Kind.date;
      if (at > i) this.words |= word;
      i = next;
    }
  }
}

/** Whether a month or a weekday starts here. */
function startsWithName(bytes: Uint8Array, start: number, end: number): boolean {
  const kind =
    start + 3 < end && skipWord(bytes, start, start + 3) === start + 3 && findDateWord(bytes, start, start + 3)?.kind;
  return kind === 'month' || kind === 'filler';
}

/** Which of the `Words` stands at `at`, if any. */
function wordAt(bytes: Uint8Array, at: number, end: number): number {
  if (bytes[at] === PLUS || bytes[at] === MINUS) {
    // After a space, ` -03` is PostgreSQL's offset, but ` -12` may start the message. No zone is over 14 hours off.
    const width = skipDigits(bytes, at + 1, end) - at - 1;
    const isHours = bytes[at - 1] !== SPACE || bytes[at + 1] === ZERO || bytes[at + 3] === COLON;
    return (width === 4 || (width === 2 && isHours)) && pairAt(bytes, at + 1) <= 14 ? Words.zone : Words.none;
  }
  const length = skipWord(bytes, at, end) - at;
  const word = length > 1 && length <= 5 ? findDateWord(bytes, at, at + length) : undefined;
  if (word?.kind === 'half') return Words.half;
  // In lower case, most names of zones would be words of the message.
  const isName = bytes[at + length - 1] < 0x60 ? length > 2 : length === 3 && word?.value === 0;
  return word?.kind === 'zone' && isName ? Words.zone : Words.none;
}
