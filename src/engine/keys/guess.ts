import { Bytes } from '../bytes';
import { SortError } from '../errors';
import type { KeyTypeName } from '../options';
import type { Spelling } from '../reading';
import { guessDateSpelling } from './guess-date';
import { guessNumberSpelling, guessSizeSpelling, isNumber } from './guess-number';
import type { KeyEncoder } from './key-type';
import { checkLocale } from './language';
import { KEY_TYPES } from './types';

export interface Hints {
  type: KeyTypeName | 'auto';
  locale?: string;
  delimiter?: string;
  /** The values are loose words, as in the `numbers` format, and not the cells of a column. */
  words?: boolean;
}

/** Enough to judge nine in ten. Guessing runs before any code is warm, at a few microseconds a value. */
const TYPE_SAMPLE_SIZE = 200;
const MISSING = /^\s*(?:#?n\/a|na|nan|null|none|\\N|[-–—])?\s*$/i;
/** `2.4.15` could be a day in April, but is far more often a version. */
const LIKELY_VERSION = /^\s*(?:\d\.\d+|\d+\.\d)\.\d\d\s*$/;

const SPELLING_GUESSES: Partial<Record<KeyTypeName, (values: string[], hints: Hints) => Spelling>> = {
  number: guessNumberSpelling,
  size: guessSizeSpelling,
  date: guessDateSpelling,
};

/** Whether it is empty, or a stand-in such as `N/A`, and so says nothing of its column's type. */
export function isMissing(value: string): boolean {
  return MISSING.test(value);
}

const encoders: Partial<Record<KeyTypeName, KeyEncoder>> = {};
const scratch = { value: new Bytes(), key: new Bytes() };

/** Whether the type can read the value in some spelling. */
export function fitsType(value: string, type: KeyTypeName): boolean {
  if (type === 'number') return isNumber(value);
  const encode = (encoders[type] ??= KEY_TYPES[type]({}));
  scratch.value.reserve(3 * value.length);
  scratch.key.length = 0;
  try {
    return encode(scratch.value, 0, scratch.value.buffer.write(value), scratch.key);
  } catch (error) {
    if (error instanceof SortError && error.code === 'ambiguous') return true;
    throw error;
  }
}

/** Some of the values, from all over. Steps of the golden ratio never fall in with a pattern in the data. */
function thin(values: string[]): string[] {
  if (values.length <= TYPE_SAMPLE_SIZE) return values;
  return Array.from({ length: TYPE_SAMPLE_SIZE }, (_, i) => values[Math.floor(((i * 0.618034) % 1) * values.length)]);
}

function nineInTen(values: string[], fits: (value: string) => boolean): boolean {
  let misfits = 0;
  return values.length > 0 && values.every((value) => fits(value) || 10 * ++misfits <= values.length);
}

export function guessType(samples: string[]): 'number' | 'date' | 'text' {
  const values = thin(samples.filter((value) => !isMissing(value)));
  if (nineInTen(values, isNumber)) return 'number';
  return nineInTen(values, (value) => !LIKELY_VERSION.test(value) && fitsType(value, 'date')) ? 'date' : 'text';
}

/**
 * Settles a key's type and spelling. Throws only for a bad locale: an ambiguity is left to the encoder, whose error
 * gets the place of the value.
 */
export function guessKey(samples: string[], hints: Hints): { type: KeyTypeName; spelling: Spelling } {
  const locale = hints.locale === undefined ? undefined : checkLocale(hints.locale);
  const type = hints.type === 'auto' ? guessType(samples) : hints.type;
  const spelling = SPELLING_GUESSES[type]?.(
    samples.filter((value) => !isMissing(value)),
    { ...hints, locale },
  );
  return { type, spelling: { ...spelling, ...(locale && { locale }) } };
}
