import { quote, SortError } from '../../base/errors';
import type { DateOrder } from './date/calendar';
import type { DecimalMark } from './number/numeral';

// Intl takes tens of milliseconds to load, so a job gets here only if it was given a locale.

/** The canonical tag. `de_DE.UTF-8` will do for `de-DE`. */
export function checkLocale(locale: string): string {
  let known: string[] = [];
  try {
    known = Intl.NumberFormat.supportedLocalesOf(locale.replace(/\..*/, '').replaceAll('_', '-'));
  } catch {
    // A malformed tag gets the same message as an unknown one.
  }
  if (known.length > 0) return known[0];
  throw new SortError('bad-option', `${quote(locale)} is not a known language tag such as en-US or de.`, {
    option: 'locale',
  });
}

export function decimalMarkOf(locale: string): DecimalMark {
  return new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(0.5).includes(',') ? ',' : '.';
}

export function dateOrderOf(locale: string): DateOrder {
  const parts = new Intl.DateTimeFormat(locale, { calendar: 'gregory', timeZone: 'UTC' }).formatToParts(0);
  const first = parts.find(({ type }) => type === 'day' || type === 'month' || type === 'year')?.type;
  return first === 'day' ? 'dmy' : first === 'month' ? 'mdy' : 'ymd';
}
