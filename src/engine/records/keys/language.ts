import { badOption, quote, type SortError } from '../../base/errors';
import type { DateOrder } from './date/calendar';
import type { DecimalMark } from './number/numeral';

// Intl takes tens of milliseconds to load, so a job gets here only if it was given a locale.

/** The canonical tag. `de_DE.UTF-8` will do for `de-DE`. */
export function checkLocale(locale: string): string {
  let known: string[] | undefined;
  try {
    known = Intl.NumberFormat.supportedLocalesOf(locale.replace(/\..*/, '').replaceAll('_', '-'));
  } catch {
    // A malformed tag gets the same message as an unknown one.
  }
  if (known?.length) return known[0];
  if (known && !hasEveryLanguage()) throw lacksLanguage(locale);
  throw badOption('locale', `${quote(locale)} is not a known language tag such as en-US or de.`);
}

/** Node has all of ICU's languages. Chromium, and so desktop VS Code, has about half, and Icelandic is not among them. */
function hasEveryLanguage(): boolean {
  return Intl.Collator.supportedLocalesOf('is').length > 0;
}

function lacksLanguage(locale: string): SortError {
  const message = `This VS Code or browser has no rules for the language ${quote(locale)}. The command line has more languages.`;
  return badOption('locale', message);
}

/**
 * A language with no rules of its own, such as Basque, has the root order, which is English's. The machine's own locale
 * would make a job's order depend on where it runs, and so would rules that were left out of this program.
 */
export function collatorFor(locale = 'en', options?: Intl.CollatorOptions): Intl.Collator {
  if (Intl.Collator.supportedLocalesOf(locale).length === 0 && !hasEveryLanguage()) throw lacksLanguage(locale);
  return new Intl.Collator([locale, 'en'], options);
}

export function decimalMarkOf(locale: string): DecimalMark {
  return new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(0.5).includes(',') ? ',' : '.';
}

export function dateOrderOf(locale: string): DateOrder {
  const parts = new Intl.DateTimeFormat(locale, { calendar: 'gregory', timeZone: 'UTC' }).formatToParts(0);
  const first = parts.find(({ type }) => type === 'day' || type === 'month' || type === 'year')?.type;
  return first === 'day' ? 'dmy' : first === 'month' ? 'mdy' : 'ymd';
}
