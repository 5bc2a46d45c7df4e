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
  isStamp,
  lacksYear,
  monthOf,
  needsOrder,
  NO_SUCH_DAY,
  possibleOrders,
} from './calendar';
import { DateScanner } from './date-scanner';

/** Spares the scanner the values that cannot need an order. */
const THREE_NUMBERS = /(?<![\d:])\d\d?[-/. ] ?\d\d?[-/. ] ?\d\d(?!\d?:)/;
const CONVINCING_ODDS = 20;
const OCTOBER = 10;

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
function guessYears(values: string[], dateOrder: DateOrder | undefined): ValueFormat {
  const date = new DateScanner();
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
  if (latest !== NO_SUCH_DAY) return { ...yearless, nearMonth: monthOf(latest) };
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

export function guessDateSpelling(values: string[], { locale }: Hints): ValueFormat {
  const dateOrder = guessOrder(values, locale);
  return {
    ...(dateOrder && { dateOrder }),
    ...guessYears(values, dateOrder),
    ...(areDurations(values) && { minutesFirst: true }),
  };
}
