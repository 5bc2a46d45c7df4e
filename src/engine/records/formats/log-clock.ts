import { COLON, DOT, MINUS, PLUS, SPACE, ZERO } from '../../base/ascii';
import { type Bytes, decodeUtf8, encodeUtf8 } from '../../base/bytes';
import { quote, SortError } from '../../base/errors';
import type { StampLayout } from '../../base/input-schema';
import type { ValueFormat } from '../../base/value-format';
import {
  assumedDays,
  assumedYears,
  dateOfDay,
  dayInOrder,
  dayNumber,
  needsOrder,
  NO_SUCH_DAY,
  NO_YEAR,
  SECONDS_A_DAY,
} from '../keys/date/calendar';
import { lateYear } from '../keys/date/date';
import { Z } from '../keys/date/date-scanner';
import { Kind } from '../keys/date/stamp-scanner';
import type { StampFinder } from './stamp';

/** What it takes to read some entries of one log. Plain data: it goes to a worker with them. */
export interface LogContext {
  layouts: StampLayout[];
  /** That of the key, if the job sorts by time. */
  spelling?: ValueFormat;
  /** Whether some of the job's logs have stamps without a zone, and some an offset other than zero. */
  local: boolean;
  shifted: boolean;
  /** 1 if its stamps lack their year or day and it runs forward in time, -1 if the newest comes first, else 0. */
  direction: number;
  /** The stamp above them, if there is one: its year or day, and its `positionOf`. */
  last?: Pick<LogClock, 'turn' | 'position' | 'hasTurned'>;
  /** The `Kind` whose years or days are counted. */
  kind: number;
}

const MONTH_NAMES = encodeUtf8('JanFebMarAprMayJunJulAugSepOctNovDec');
const YEAR_START = dayNumber(NO_YEAR, 1, 1);
const MAX_YEAR = 9999;
/** The most that a stamp takes when it is spelled out, its fraction aside. */
const STAMP_BYTES = 32;

/** After how many seconds stamps of a `Kind` that lacks its year or day come round again. */
export function cycleOf(kind: number): number {
  return kind === Kind.time ? SECONDS_A_DAY : 366 * SECONDS_A_DAY;
}

export function isPartial(kind: number): boolean {
  return kind === Kind.time || kind === Kind.monthAndDay;
}

/** Of a stamp without a year. */
export function monthOf({ stamp, dateOrder }: StampFinder): number {
  return stamp.month || stamp.numbers[dateOrder === 'dmy' ? 1 : 0];
}

function dayOfMonth({ stamp, dateOrder }: StampFinder): number {
  return stamp.numbers[stamp.month > 0 || dateOrder === 'dmy' ? 0 : 1];
}

/** The seconds from the start of a partial stamp's year or day. Negative if there is no such day. */
export function positionOf(finder: StampFinder): number {
  const { kind, hour, seconds } = finder.stamp;
  const days = kind === Kind.time ? 0 : dayNumber(NO_YEAR, monthOf(finder), dayOfMonth(finder)) - YEAR_START;
  return days * SECONDS_A_DAY + 3600 * hour + seconds;
}

/** Gives each stamp that a finder finds a text that the `date` type reads right by itself. */
export class LogClock {
  /** The text of the last stamp. */
  start = 0;
  end = 0;
  /** The year or day of the last partial stamp, and its position in that; -1 before the first. */
  turn: number;
  position: number;
  hasTurned: boolean;

  private readonly years: number[];
  private readonly days: number[];

  /** Without a context, each stamp is read on its own, and its year or day is left to the `date` type. */
  constructor(
    private readonly finder: StampFinder,
    private readonly context?: LogContext,
  ) {
    this.years = assumedYears(context?.spelling ?? {});
    this.days = assumedDays(context?.spelling ?? {});
    this.turn = context?.last?.turn ?? 0;
    this.position = context?.last?.position ?? -1;
    this.hasTurned = context?.last?.hasTurned ?? false;
  }

  /**
   * Follows the log to the stamp just found, and returns whether that has a `turn`. A step back of more than half a
   * cycle starts a new one. After that, an entry may still be a little late: up to a day, or four minutes.
   */
  tick(): boolean {
    const { finder, context } = this;
    const { kind, hour } = finder.stamp;
    if (!context?.spelling || context.direction === 0 || kind !== context.kind) return false;
    const position = positionOf(finder);
    if (position < 0) return false;
    const { direction, spelling } = context;
    if (this.position < 0) {
      this.turn = kind === Kind.time ? this.days[hour] : this.years[monthOf(finder) - 1];
    } else {
      const step = (direction * (position - this.position)) / cycleOf(kind);
      // Years that nobody knows are all leap years.
      const stride = kind === Kind.time || spelling.nearMonth ? direction : 4 * direction;
      if (step < -0.5) this.turn += stride;
      else if (step > 365 / 366 && this.hasTurned) this.turn -= stride;
      this.hasTurned ||= step < -0.5;
    }
    this.position = position;
    return true;
  }

  /** Sets `start` and `end` for the stamp just found. A text that is not in the line is appended to `bytes`. */
  read(bytes: Bytes): void {
    const { finder, context } = this;
    const { stamp, dateOrder } = finder;
    this.start = finder.start;
    this.end = finder.end;
    if (context?.spelling) this.check(bytes, context, context.spelling);
    if (this.tick()) {
      const { turn } = this;
      if (stamp.kind === Kind.time) return this.spell(bytes, dateOfDay(turn));
      const year = Math.max(0, Math.min(turn, MAX_YEAR));
      const day = dayNumber(year, monthOf(finder), dayOfMonth(finder));
      if (day !== NO_SUCH_DAY) return this.spell(bytes, dateOfDay(day));
      // February 29, in a year that was taken from another log.
      stamp.hour = stamp.seconds = stamp.fractionEnd = stamp.fractionStart = 0;
      return this.spell(bytes, 10_000 * year + 301);
    }
    if (stamp.kind === Kind.monthAndDay) {
      if (stamp.isCompact && positionOf(finder) >= 0) this.spell(bytes, 100 * monthOf(finder) + dayOfMonth(finder));
    } else if (stamp.isCompact) {
      this.spell(bytes, 100 * (100 * stamp.numbers[0] + stamp.numbers[1]) + stamp.numbers[2]);
    } else if (
      dateOrder &&
      needsOrder(stamp) &&
      (context ? dateOrder !== context.spelling?.dateOrder : finder.mixesOrders)
    ) {
      const day = dayInOrder(stamp, dateOrder);
      if (day !== NO_SUCH_DAY) this.spell(bytes, dateOfDay(day));
    }
  }

  /** Refuses a stamp that cannot be placed among those of the job's other logs. */
  private check({ buffer }: Bytes, { local, shifted }: LogContext, { zone, nearMonth }: ValueFormat): void {
    const { kind, zoned, offsetMinutes } = this.finder.stamp;
    const lacksZone = zone === undefined && (zoned ? local && offsetMinutes !== 0 : shifted);
    if (!lacksZone && (nearMonth !== undefined || isPartial(kind))) return;
    const text = decodeUtf8(buffer.subarray(this.start, this.end));
    if (!lacksZone) throw SortError.from({ ...lateYear(text).failure, offset: this.start });
    const problem = zoned
      ? 'has an offset, but other stamps name no zone'
      : 'names no zone, but other stamps have an offset';
    throw new SortError('ambiguous', `${quote(text)} ${problem}, so their order is open.`, {
      option: 'zone',
      offset: this.start,
    });
  }

  /** Appends `2025-05-01 08:00:03.250+02:00` for a `date` of 20250501, and `May 01 08:00:03` for one of 501. */
  private spell(bytes: Bytes, date: number): void {
    const { hour, seconds, fractionStart, fractionEnd, fractionZeros, zoned, offsetMinutes } = this.finder.stamp;
    bytes.reserve(STAMP_BYTES + fractionEnd - fractionStart);
    const { buffer } = bytes;
    const year = Math.floor(date / 10_000);
    const month = Math.floor(date / 100) % 100;
    let at = (this.start = bytes.length);
    if (year > 0) {
      at = putPair(buffer, putPair(buffer, at, Math.floor(year / 100), 0) - 1, year % 100, MINUS);
      at = putPair(buffer, at, month, MINUS);
    } else {
      for (let i = 0; i < 3; i++) buffer[at++] = MONTH_NAMES[3 * month - 3 + i];
      buffer[at++] = SPACE;
    }
    at = putPair(buffer, putPair(buffer, at, date % 100, SPACE), hour, COLON);
    at = putPair(
      buffer,
      putPair(buffer, at, Math.min(59, Math.floor(seconds / 60)), COLON),
      seconds === 3600 ? 60 : seconds % 60,
      DOT,
    );
    for (let i = 0; i < fractionZeros; i++) buffer[at++] = ZERO;
    for (let i = fractionStart; i < fractionEnd; i++) buffer[at++] = buffer[i];
    if (buffer[at - 1] === DOT) at--;
    if (zoned) buffer[at++] = offsetMinutes === 0 ? Z : offsetMinutes < 0 ? MINUS : PLUS;
    if (offsetMinutes !== 0) {
      const minutes = Math.abs(offsetMinutes);
      at = putPair(buffer, putPair(buffer, at, Math.floor(minutes / 60), COLON), minutes % 60, 0) - 1;
    }
    this.end = bytes.length = at;
  }
}

/** Writes two digits and a mark, and returns where they end. */
function putPair(buffer: Uint8Array, at: number, value: number, mark: number): number {
  buffer[at] = ZERO + Math.floor(value / 10);
  buffer[at + 1] = ZERO + (value % 10);
  buffer[at + 2] = mark;
  return at + 3;
}
