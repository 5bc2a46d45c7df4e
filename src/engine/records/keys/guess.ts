import { Bytes } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { KeyTypeName } from '../../base/key-type-names';
import type { ValueFormat } from '../../base/value-format';
import { guessDateSpelling } from './date/guess-date';
import type { Hints, ValueEncoder } from './key-type';
import { checkLocale } from './language';
import { guessNumberSpelling, guessSizeSpelling, isNumber } from './number/guess-number';
import { KEY_TYPES } from './types';

/** `inf` without a sign is a number beside others, but no evidence of one: it is also a word, and a log's level. */
const MISSING = /^(?:#?n\/a|#[a-z/0]+[!?]|inf(?:inity)?|n\.?a\.?|nan|nil|null|none|tbd|unknown|\\N|[-.]{1,3}|[–—?])?$/i;
/** `2.4.15` could be a day in April, but is far more often a version. */
const LIKELY_VERSION = /^\s*(?:\d\.\d+|\d+\.\d)\.\d\d\s*$/;

/** As `du -h` and `docker` print them. A bare `B` after a fraction means billions. */
const SIZE = /^\s*(?:\d[\d.,]* ?(?:[KMGTP]|[kKMGTPE]i?B|[KMGTPE]i|k)|\d+ ?(?:B|bytes?))\s*$/;
/** `::` and `a::b` are addresses too, but far more often code. */
const ADDRESS = /^(?:(?:\d+\.){3}\d+|\[?(?=[^/]*\d)[\da-f]*:[\da-f]*:)/i;

const SPELLING_GUESSES: Partial<Record<KeyTypeName, (values: string[], hints: Hints) => ValueFormat>> = {
  number: guessNumberSpelling,
  size: guessSizeSpelling,
  date: guessDateSpelling,
};

/** Whether it is empty, or a stand-in such as `N/A` or `#DIV/0!`, and so says nothing of its column's type. */
export function isMissing(value: string): boolean {
  return MISSING.test(value.trim());
}

const encoders: Partial<Record<KeyTypeName, ValueEncoder>> = {};
const scratch = { value: new Bytes(), key: new Bytes() };

/** Whether the type can read the value in some spelling. */
export function fitsType(value: string, type: KeyTypeName): boolean {
  if (type === 'number') return isNumber(value);
  const encode = (encoders[type] ??= KEY_TYPES[type]({}));
  scratch.value.length = scratch.key.length = 0;
  scratch.value.appendText(value);
  try {
    return encode(scratch.value, 0, scratch.value.length, scratch.key);
  } catch (error) {
    if (error instanceof SortError && error.code === 'ambiguous') return true;
    throw error;
  }
}

/** Whether there are values, and at most one in ten does not fit. */
export function nineInTen(values: string[], fits: (value: string) => boolean): boolean {
  let allowed = values.length / 10;
  return values.length > 0 && values.every((value) => fits(value) || --allowed >= 0);
}

/** The types that are guessed, each with what counts as evidence of it. The first that the values show wins. */
const GUESSED_TYPES: [KeyTypeName, (value: string) => boolean][] = [
  ['number', isNumber],
  ['size', (value) => SIZE.test(value) || /^\s*\d+\s*$/.test(value)],
  ['ip', (value) => ADDRESS.test(value.trim()) && fitsType(value, 'ip')],
  ['date', (value) => !LIKELY_VERSION.test(value) && fitsType(value, 'date')],
];

export function guessType(samples: string[]): KeyTypeName {
  const values = samples.filter((value) => !isMissing(value));
  const shownBy = (some: string[]): KeyTypeName | undefined =>
    GUESSED_TYPES.find(([, fits]) => nineInTen(some, fits))?.[0];
  const type = shownBy(values);
  if (type) return type;
  // One word among several different values, such as `pending`, is the file's own stand-in.
  const word = values.find((value) => !/\d/.test(value));
  const others = word === undefined ? [] : values.filter((value) => value !== word);
  return (others.some((value) => value !== others[0]) && others.length > 2 && shownBy(others)) || 'text';
}

/**
 * Settles a key's type and spelling. Throws only for a bad locale: an ambiguity is left to the encoder, whose error
 * gets the place of the value.
 */
export function guessKey(samples: string[], hints: Hints): { type: KeyTypeName; spelling: ValueFormat } {
  const locale = hints.locale === undefined ? undefined : checkLocale(hints.locale);
  const type = hints.type === 'auto' ? guessType(samples) : hints.type;
  const spelling = SPELLING_GUESSES[type]?.(
    samples.filter((value) => !isMissing(value)),
    { ...hints, locale },
  );
  return { type, spelling: { ...spelling, ...(locale && { locale }) } };
}
