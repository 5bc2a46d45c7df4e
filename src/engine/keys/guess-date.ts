import type { Spelling } from '../reading';
import { DOT } from './ascii';
import { DATE_ORDERS, type DateOrder, lacksYear, needsOrder, possibleOrders } from './calendar';
import { DateScanner } from './date-scanner';
import type { Hints } from './guess';
import { dateOrderOf } from './language';

/** Spares the scanner the values that cannot need an order. */
const THREE_NUMBERS = /(?<![\d:])\d\d?[-/. ] ?\d\d?[-/. ] ?\d\d(?!\d?:)/;

function scan(value: string, date: DateScanner): boolean {
  const bytes = Buffer.from(value.trim());
  return date.scan(bytes, 0, bytes.length);
}

/** What the values show comes before the locale, which may have been set for the sake of another key. */
function guessOrder(values: string[], locale: string | undefined): DateOrder | undefined {
  const date = new DateScanner();
  const local = locale === undefined ? undefined : dateOrderOf(locale);
  let orders = DATE_ORDERS;
  let dotted = false;
  for (const value of values) {
    if (!THREE_NUMBERS.test(value) || !scan(value, date) || !needsOrder(date)) continue;
    const possible = possibleOrders(date, local === 'ymd');
    const left = orders.filter((order) => possible.includes(order));
    if (left.length === 1) return left[0];
    if (left.length > 0) orders = left;
    dotted = date.separator === DOT;
  }
  if (local && orders.includes(local)) return local;
  // No country writes month.day.year.
  return dotted && orders.includes('dmy') ? 'dmy' : undefined;
}

/** Stamps without a year that are all of December and January are a log that ran over New Year. */
function spansNewYear(values: string[]): boolean {
  const date = new DateScanner();
  let december = false;
  for (const value of values) {
    if (!scan(value, date)) continue;
    if (!lacksYear(date) || date.hour < 0 || (date.month !== 12 && date.month !== 1)) return false;
    december ||= date.month === 12;
  }
  return december;
}

export function guessDateSpelling(values: string[], { locale }: Hints): Spelling {
  const dateOrder = guessOrder(values, locale);
  return { ...(dateOrder && { dateOrder }), ...(spansNewYear(values) && { spansNewYear: true }) };
}
