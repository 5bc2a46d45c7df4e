import { DOT, MINUS, SLASH } from '../../../base/ascii';
import type { ValueFormat } from '../../../base/value-format';
import type { DateScanner } from './date-scanner';

// From a scanned date to its day, counted from the start of the year 0.

export type DateOrder = NonNullable<ValueFormat['dateOrder']>;
export const DATE_ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd'];

export const NO_SUCH_DAY = -1;

/** Dates without a year get this one, which is a leap year and sorts before all real ones. */
export const NO_YEAR = 404;
export const SECONDS_A_DAY = 86_400;
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

export function dayNumber(year: number, month: number, day: number): number {
  if (month < 1 || month > 12 || day < 1) return NO_SUCH_DAY;
  const leapDay = (year & 3) === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  const dayOfYear = DAYS_BEFORE_MONTH[month - 1] + (month > 2 ? leapDay : 0) + day - 1;
  if (dayOfYear >= DAYS_BEFORE_MONTH[month] + (month > 1 ? leapDay : 0)) return NO_SUCH_DAY;
  return 365 * year + ((year + 3) >> 2) - (((year + 99) / 100) | 0) + (((year + 399) / 400) | 0) + dayOfYear;
}

export const UNIX_EPOCH = dayNumber(1970, 1, 1);

/** A day's date as one number, such as 20250501. */
export function dateOfDay(day: number): number {
  let year = Math.floor(day / 365.2425) + 1;
  while (dayNumber(year, 1, 1) > day) year--;
  let month = Math.min(12, 2 + ((day - dayNumber(year, 1, 1)) >> 5));
  while (dayNumber(year, month, 1) > day) month--;
  return 100 * (100 * year + month) + day - dayNumber(year, month, 1) + 1;
}

/** The year with these last two digits, of the hundred from `firstYear` on. */
export function fullYear(digits: number, firstYear: number): number {
  return firstYear + ((digits + 100 - (firstYear % 100)) % 100);
}

/** The day whose year is the scanned number at `index`. */
function dayInYearAt({ numbers, widths, firstYear }: DateScanner, index: number, month: number, day: number): number {
  if (widths[index] === 1) return NO_SUCH_DAY;
  return dayNumber(widths[index] === 4 ? numbers[index] : fullYear(numbers[index], firstYear), month, day);
}

/** The date's year, if it has only two digits. */
export function shortYear(date: DateScanner, order: DateOrder | undefined): number | undefined {
  const { numbers, widths, count, month } = date;
  if (month > 0 ? lacksYear(date) || widths[0] === 4 : !needsOrder(date) || !order) return undefined;
  const index = month === 0 && order === 'ymd' ? 0 : count - 1;
  return widths[index] === 2 && widths[count - 1] === 2 ? numbers[index] : undefined;
}

/** Whether the date is three numbers that could stand in more than one order, like `01/02/2026`. */
export function needsOrder({ count, month, widths }: DateScanner): boolean {
  return count === 3 && month === 0 && widths[0] < 4;
}

/** The day of a date that `needsOrder`. */
export function dayInOrder(date: DateScanner, order: DateOrder): number {
  const { numbers } = date;
  if (order === 'ymd') return date.widths[2] === 4 ? NO_SUCH_DAY : dayInYearAt(date, 0, numbers[1], numbers[2]);
  return order === 'dmy' ? dayInYearAt(date, 2, numbers[1], numbers[0]) : dayInYearAt(date, 2, numbers[0], numbers[1]);
}

/** The orders that make a real day of it. */
export function possibleOrders(date: DateScanner): DateOrder[] {
  return DATE_ORDERS.filter((order) => dayInOrder(date, order) !== NO_SUCH_DAY);
}

/** Whether it has a month's name and no year, as syslog's stamps do. `Jan-26` is a spreadsheet's January 2026. */
export function lacksYear({ count, month, widths, separator, hour, monthFirst }: DateScanner): boolean {
  if (month === 0 || count > 1) return false;
  return count === 0 || (widths[0] < 4 && !(monthFirst && separator === MINUS && hour < 0));
}

/** For each month, the year of a date that `lacksYear`. */
export function assumedYears({ nearMonth, spansNewYear, firstMonth = spansNewYear ? 7 : 1 }: ValueFormat): number[] {
  const [nearYear, near] = nearMonth?.split('-').map(Number) ?? [];
  return Array.from({ length: 12 }, (_, index) => {
    if (nearMonth) return nearYear + Math.round((near - 1 - index) / 12);
    return index + 1 < firstMonth ? NO_YEAR + 4 : NO_YEAR;
  });
}

/** A day's date, such as `2025-05-01`. */
export function isoDay(day: number): string {
  return new Date(1000 * SECONDS_A_DAY * (day - UNIX_EPOCH)).toISOString().slice(0, 10);
}

/** For each hour, the day of a time that has no date. */
export function assumedDays({ timesFrom }: ValueFormat): number[] {
  const [year, month, day, first] = timesFrom?.split(/[-T]/).map(Number) ?? [0, 1, 1, 0];
  return Array.from({ length: 25 }, (_, hour) => dayNumber(year, month, day) + (hour < first ? 1 : 0));
}

/** Whether it has a day and a time of day, as a log's stamps do. */
export function isStamp({ hour, count }: DateScanner): boolean {
  return hour >= 0 && count > 0;
}

/** The day of any other date. What is left out of it counts as the first: `2026-03` is the first of March. */
export function dayOf(date: DateScanner, years: readonly number[]): number {
  const { numbers, widths, count, month, separator } = date;
  if (lacksYear(date)) return dayNumber(years[month - 1], month, count === 1 ? numbers[0] : 1);
  if (month > 0) {
    if (count === 3) return NO_SUCH_DAY;
    if (count === 1) return dayInYearAt(date, 0, month, 1);
    return widths[0] === 4 ? dayNumber(numbers[0], month, numbers[1]) : dayInYearAt(date, 1, month, numbers[0]);
  }
  if (count === 3) return dayNumber(numbers[0], numbers[1], numbers[2]);
  if (date.hour >= 0) return count === 0 ? 0 : NO_SUCH_DAY;
  if (count === 1 && widths[0] === 4) return dayNumber(numbers[0], 1, 1);
  if (count === 2 && (separator === MINUS || separator === SLASH || separator === DOT)) {
    if (widths[0] === 4) return dayNumber(numbers[0], numbers[1], 1);
    if (widths[1] === 4) return dayNumber(numbers[1], numbers[0], 1);
  }
  return NO_SUCH_DAY;
}
