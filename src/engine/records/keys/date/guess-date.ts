import { DOT } from '../../../base/ascii';
import { encodeUtf8 } from '../../../base/bytes';
import type { ValueFormat } from '../../../base/value-format';
import type { Hints } from '../key-type';
import { dateOrderOf } from '../language';
import {
  assumedYears,
  DATE_ORDERS,
  type DateOrder,
  dayInOrder,
  dayOf,
  fullYear,
  isoDay,
  isStamp,
  lacksYear,
  needsOrder,
  NO_SUCH_DAY,
  possibleOrders,
  shortYear,
} from './calendar';
import { DateScanner } from './date-scanner';
import { zoneNamed } from './zone';

/** Spares the scanner the values that cannot need an order. */
const THREE_NUMBERS = /(?<![\d:])\d\d?[-/. ] ?\d\d?[-/. ] ?\d\d(?!\d?:)/;
const CONVINCING_ODDS = 20;
const OCTOBER = 10;
/** The last of a column's two-digit years is taken to be no later. */
const LATEST_YEAR = 2049;

function scan(value: string, date: DateScanner): boolean {
  const bytes = encodeUtf8(value.trim());
  return date.scan(bytes, 0, bytes.length);
}

/** What the values show comes before the locale, which may have been set for the sake of another key. */
function guessOrder(values: string[], locale: string | undefined): DateOrder | undefined {
  const date = new DateScanner();
  const ends = new Map<number, [first: number, last: number]>();
  let orders = DATE_ORDERS;
  let dotted = false;
  for (const value of values) {
    if (!THREE_NUMBERS.test(value) || !scan(value, date) || !needsOrder(date)) continue;
    const possible = possibleOrders(date);
    const left = orders.filter((order) => possible.includes(order));
    if (left.length === 1) return left[0];
    if (left.length === 0) continue;
    orders = left;
    dotted = date.separator === DOT;
    const [first, middle, last] = date.numbers;
    ends.set(100 * (100 * last + middle) + first, [first, last]);
  }
  const local = locale === undefined ? undefined : dateOrderOf(locale);
  if (local && orders.includes(local)) return local;
  // No country writes month.day.year.
  if (!orders.includes('dmy') || (orders.includes('mdy') && !dotted)) return undefined;
  return !orders.includes('ymd') || startWithDays([...ends.values()]) ? 'dmy' : undefined;
}

/**
 * `24/03/15` is a day in 2015 or in 2024. Days spread over their month while years crowd together, so each distinct date
 * multiplies the odds by the ratio of the two ends' spans. The reverse shows nothing: `15/01/20`, `15/01/21` and so on
 * may be one day of each year.
 */
function startWithDays(ends: [first: number, last: number][]): boolean {
  const spanOf = (end: number): number => span([...new Set(ends.map((pair) => pair[end]))]);
  return ends.length > 0 && (spanOf(0) / spanOf(1)) ** ends.length >= CONVINCING_ODDS;
}

function span(numbers: number[]): number {
  return Math.max(...numbers) - Math.min(...numbers) + 1;
}

/** Stamps without a year take it from those that have one, or else are placed by their months alone. */
function guessYears(values: string[], dateOrder: DateOrder | undefined, firstYear?: number): ValueFormat {
  const date = new DateScanner(firstYear);
  const years = assumedYears({});
  const months = new Set<number>();
  let latest = NO_SUCH_DAY;
  for (const value of values) {
    if (!value.includes(':') || !scan(value, date) || !isStamp(date)) continue;
    if (lacksYear(date)) months.add(date.month);
    else if (!needsOrder(date)) latest = Math.max(latest, dayOf(date, years));
    else latest = Math.max(latest, dayInOrder(date, dateOrder ?? possibleOrders(date).at(0) ?? 'dmy'));
  }
  const yearless = months.size > 0 && { yearless: true };
  if (latest !== NO_SUCH_DAY) return { ...yearless, nearMonth: isoDay(latest).slice(0, 7) };
  return yearless ? { ...yearless, ...(spansNewYear([...months]) && { spansNewYear: true }) } : {};
}

/** Whether the months lie closer together if read across New Year, or are of a log that may soon reach it. */
function spansNewYear(months: number[]): boolean {
  return Math.min(...months) >= OCTOBER || span(months.map((month) => (month + 5) % 12)) < span(months);
}

/** Lengths and race times leave their hours out when there are none. Times of day would reach ten o'clock. */
function areDurations(values: string[]): boolean {
  const have = (pattern: RegExp): boolean => values.some((value) => pattern.test(value));
  const arePastADay = have(/^\s*(?:2[5-9]|[3-5]\d):\d\d\s*$/);
  return (
    have(/^\s*\d\d?:\d\d\s*$/) && have(/^\s*\d\d?:\d\d:\d\d\s*$/) && (arePastADay || !have(/^\s*\d\d:\d\d:\d\d\s*$/))
  );
}

/** Years of two digits take the century that keeps them together: it starts in the middle of their widest gap. */
function guessFirstYear(values: string[], dateOrder: DateOrder | undefined): number | undefined {
  const date = new DateScanner();
  const seen = new Set<number>();
  for (const value of values) {
    if (/^\s*\d{4}/.test(value) || !scan(value, date)) continue;
    const year = shortYear(date, dateOrder);
    if (year !== undefined) seen.add(fullYear(year, date.firstYear));
  }
  const years = [...seen].sort((a, b) => b - a);
  if (years.length === 0) return undefined;
  const gaps = years.map((year, index) => (index === 0 ? years[years.length - 1] + 100 : years[index - 1]) - year);
  const widest = Math.max(...gaps);
  const latest = fullYear(years[gaps.indexOf(widest)] % 100, LATEST_YEAR - 99);
  return latest + Math.ceil(widest / 2) - 100;
}

export function guessDateSpelling(values: string[], { locale, zone }: Hints): ValueFormat {
  const dateOrder = guessOrder(values, locale);
  const firstYear = guessFirstYear(values, dateOrder);
  if (zone !== undefined) zoneNamed(zone);
  return {
    ...(dateOrder && { dateOrder }),
    ...(firstYear && { firstYear }),
    ...(zone !== undefined && { zone }),
    ...guessYears(values, dateOrder, firstYear),
    ...(areDurations(values) && { minutesFirst: true }),
  };
}
