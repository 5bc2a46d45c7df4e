import { COLON, DOT, MINUS, PLUS, SPACE, ZERO } from '../../base/ascii';
import { type Bytes, decodeUtf8, encodeUtf8 } from '../../base/bytes';
import { question, quote, SortError } from '../../base/errors';
import type { StampLayout } from '../../base/input-schema';
import type { ValueFormat } from '../../base/value-format';
import {
  assumedDays,
  assumedYears,
  dateOfDay,
  type DateOrder,
  dayInOrder,
  dayNumber,
  dayOf,
  needsOrder,
  NO_SUCH_DAY,
  NO_YEAR,
  SECONDS_A_DAY,
} from '../keys/date/calendar';
import { lateYear } from '../keys/date/date';
import { Z } from '../keys/date/date-scanner';
import { Kind } from '../keys/date/stamp-scanner';
import { type Zone, zoneNamed } from '../keys/date/zone';
import { hasSummerTime, isEarlyHour, mayRepeat, secondOffset } from './repeated-hour';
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
  /** Whether it runs forward in local time, so that a step back may be that of the clocks. */
  watchesHours: boolean;
  /** Whether a time without a day that is out of order is put to the user, who has named no key. */
  asksForDays: boolean;
  /** Where the stamps above them have left the clock. */
  last?: ClockState;
  /** The `Kind` whose years or days are counted. */
  kind: number;
}

type ClockState = Pick<LogClock, 'turn' | 'position' | 'hasTurned' | 'openHour' | 'inOpenHour' | 'isRepeat'>;

const MONTH_NAMES = encodeUtf8('JanFebMarAprMayJunJulAugSepOctNovDec');
const YEAR_START = dayNumber(NO_YEAR, 1, 1);
const ANY_YEARS = assumedYears({});
const MAX_YEAR = 9999;
/** The most that a stamp takes when it is spelled out, its fraction aside. */
const STAMP_BYTES = 48;
/** Threads and buffers delay an entry by up to so many seconds. A longer step back may have another cause. */
const USUAL_DELAY = 60;
/** A fraction that starts so is later than any that a logger writes. */
const LAST_MOMENT = '9999999999';

/** After how many seconds stamps of a `Kind` that lacks its year or day come round again. */
export function cycleOf(kind: number): number {
  return kind === Kind.time ? SECONDS_A_DAY : 366 * SECONDS_A_DAY;
}

export function isPartial(kind: number): boolean {
  return kind === Kind.time || kind === Kind.monthAndDay;
}

/** Of a stamp without a year. */
function monthOf({ stamp, dateOrder }: StampFinder): number {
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

/** The day of a stamp that has one and names no zone, else `NO_SUCH_DAY`. `year` and `order` stand in for what it lacks. */
export function localDay(finder: StampFinder, year: number, order: DateOrder | undefined): number {
  const { stamp, dateOrder = order } = finder;
  if (stamp.zoned || stamp.kind === Kind.time) return NO_SUCH_DAY;
  if (stamp.kind === Kind.monthAndDay) return dayNumber(year, monthOf(finder), dayOfMonth(finder));
  if (!needsOrder(stamp)) return dayOf(stamp, ANY_YEARS);
  return dateOrder ? dayInOrder(stamp, dateOrder) : NO_SUCH_DAY;
}

/** Gives each stamp that a finder finds a text that the `date` type reads right by itself. */
export class LogClock {
  /** The text of the last stamp. */
  start = 0;
  end = 0;
  /** The year or day of the last partial stamp, and its position in that; -1 before the first. */
  turn = 0;
  position = -1;
  hasTurned = false;
  /** The last stamp's hour, counted from day 0, if the clocks may repeat it; else -1. */
  openHour = -1;
  /** The seconds from the start of that hour, and whether the log has stepped back within it. */
  inOpenHour = 0;
  isRepeat = false;

  /** By how many seconds the last partial stamp is out of order. */
  private delay = 0;
  private zone?: Zone;
  private readonly years: number[];
  private readonly days: number[];

  /** Without a context, each stamp is read on its own, and its year or day is left to the `date` type. */
  constructor(
    private readonly finder: StampFinder,
    private readonly context?: LogContext,
  ) {
    this.years = assumedYears(context?.spelling ?? {});
    this.days = assumedDays(context?.spelling ?? {});
    Object.assign(this, context?.last);
  }

  get state(): ClockState {
    const { turn, position, hasTurned, openHour, inOpenHour, isRepeat } = this;
    return { turn, position, hasTurned, openHour, inOpenHour, isRepeat };
  }

  /** Follows the log to the stamp just found, and returns whether that has a `turn`. */
  tick(): boolean {
    const hasTurn = this.countTurns();
    const { finder, context } = this;
    const { kind, hour, seconds } = finder.stamp;
    const isWatched = context?.watchesHours && isEarlyHour(hour) && (hasTurn || kind === Kind.date);
    const day = isWatched ? localDay(finder, this.turn, context.spelling?.dateOrder) : NO_SUCH_DAY;
    const openHour = mayRepeat(day, hour, !hasTurn) ? 24 * day + hour : -1;
    this.isRepeat =
      openHour >= 0 && openHour === this.openHour && (this.isRepeat || this.inOpenHour - seconds > USUAL_DELAY);
    this.openHour = openHour;
    this.inOpenHour = seconds;
    return hasTurn;
  }

  /**
   * A step back of more than half a cycle starts a new one. After that, an entry may still be a little late: up to a
   * day, or four minutes.
   */
  private countTurns(): boolean {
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
      this.delay = step < -0.5 ? 0 : direction * (this.position - position);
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
    const hasTurn = this.tick();
    if (this.isRepeat && this.spellRepeat(bytes, hasTurn)) return;
    if (hasTurn) {
      const { turn } = this;
      if (stamp.kind === Kind.time) {
        if (context?.asksForDays && this.delay > USUAL_DELAY) throw this.openDay(bytes);
        return this.spell(bytes, dateOfDay(turn));
      }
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

  private openDay({ buffer }: Bytes): SortError {
    const text = quote(decodeUtf8(buffer.subarray(this.start, this.end)));
    const message = `${text} is out of order and has no date, so it may be of another day. If it is, the log needs dates to be sorted.`;
    return question('keys', message, { timestamp: 'take it for the same day' }, { offset: this.start });
  }

  /** Spells a stamp so that it follows its hour's first round. False if the zone does not repeat that hour. */
  private spellRepeat(bytes: Bytes, lacksYear: boolean): boolean {
    const name = this.context?.spelling?.zone;
    if (name === undefined) {
      const text = quote(decodeUtf8(bytes.buffer.subarray(this.start, this.end)));
      const message = `${text} steps back in an hour that is repeated where summer time ends, so its order depends on the log's zone, such as America/New_York or UTC.`;
      throw new SortError('ambiguous', message, { option: 'zone', offset: this.start });
    }
    const { stamp } = this.finder;
    const zone = (this.zone ??= zoneNamed(name));
    const day = Math.floor(this.openHour / 24);
    const offset = secondOffset(zone, day, stamp.hour);
    if (offset !== undefined) {
      stamp.zoned = true;
      stamp.offsetMinutes = offset / 60;
      this.spell(bytes, dateOfDay(day));
    } else if (lacksYear && hasSummerTime(zone)) {
      // The assumed year has no room for the second round, so that goes into the last moment of the first.
      const lead = LAST_MOMENT + String(stamp.seconds).padStart(4, '0');
      stamp.seconds = 3599;
      this.spell(bytes, dateOfDay(day), lead);
    } else {
      return false;
    }
    return true;
  }

  /** Appends `2025-05-01 08:00:03.250+02:00` for a `date` of 20250501, and `May 01 08:00:03` for one of 501. */
  private spell(bytes: Bytes, date: number, fractionLead = ''): void {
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
    at = putPair(buffer, at, Math.min(59, Math.floor(seconds / 60)), COLON);
    at = putPair(buffer, at, seconds === 3600 ? 60 : seconds % 60, DOT);
    for (let i = 0; i < fractionLead.length; i++) buffer[at++] = fractionLead.charCodeAt(i);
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
