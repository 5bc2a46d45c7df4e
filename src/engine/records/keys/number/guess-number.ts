import type { ValueFormat } from '../../../base/value-format';
import type { Hints } from '../key-type';
import { decimalMarkOf } from '../language';
import { infinityIn, splitAmount } from './amount';
import { type DecimalMark, markShown } from './numeral';

const PLAIN = /^\s*[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\s*$/;
/** One mark, with one to three digits before it and three after. */
const AMBIGUOUS = /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/;
/** So many values that show their mark are enough. One that disagrees is an error when the job reaches it. */
const ENOUGH = 20;

/**
 * Samples are decoded as UTF-8, which turns the no-break space and the currency signs of a one-byte encoding into
 * U+FFFD. The encoder sees the real bytes.
 */
function markIn(value: string): ReturnType<typeof markShown> {
  const amount = splitAmount(value.replace(/(?<=\d)\ufffd(?=\d)/g, ' ').replace(/\ufffd+/g, '¤'));
  return amount && markShown(amount.numeral);
}

export function isNumber(value: string): boolean {
  return PLAIN.test(value) || markIn(value) !== undefined || infinityIn(value) !== undefined;
}

function markShownBy(values: string[]): DecimalMark | undefined {
  const votes = { '.': 0, ',': 0 };
  for (const value of values) {
    if (!/[.,]/.test(value) || AMBIGUOUS.test(value)) continue;
    const mark = PLAIN.test(value) && !/e/i.test(value) ? '.' : markIn(value);
    if ((mark === '.' || mark === ',') && ++votes[mark] === ENOUGH) break;
  }
  return votes[','] > votes['.'] ? ',' : votes['.'] > 0 ? '.' : undefined;
}

/** Whether the likes of `1.234`, with nothing to settle them, may be thousands. */
function doubtsPoint(values: string[], delimiter: string | undefined): boolean {
  if (delimiter === ';') return true;
  const dotted = values.filter((value) => value.includes('.') && AMBIGUOUS.test(value));
  if (dotted.some((value) => !PLAIN.test(value))) return true;
  // Whoever prints 950 for a whole number prints 12.5 and not 12.500, and seldom has three decimals every time.
  const alwaysThree = dotted.length >= ENOUGH || dotted.some((value) => /0\s*$/.test(value));
  return (
    alwaysThree &&
    values.some((value) => /^\s*-?\d{1,3}\s*$/.test(value)) &&
    !values.some((value) => /\d{4}/.test(value))
  );
}

/** What the values show comes before the locale, which may have been set for the sake of another key. */
function guessDecimal(values: string[], { locale, delimiter }: Hints): ValueFormat {
  const decimal = markShownBy(values) ?? (locale === undefined ? undefined : decimalMarkOf(locale));
  if (decimal) return { decimal };
  return doubtsPoint(values, delimiter) ? { decimal: 'either' } : {};
}

/**
 * Among loose words, `1,000` or `(4)` is a number only if the file is written that way: many are, or it has
 * separators and no plain number, such as `2500` or `3.5`, speaks against them.
 */
function arePlain(words: string[]): boolean {
  const unusual = words.filter((word) => !PLAIN.test(word) || /\..*\./.test(word));
  const dressed = unusual.filter((word) => isNumber(word) && !infinityIn(word) && !splitAmount(word)?.plain);
  if (dressed.length === 0) return true;
  if (dressed.length >= (words.length - unusual.length) / 9) return false;
  const separated = dressed.filter((word) => /\d\D\d/.test(word));
  if (separated.length === 0) return true;
  const against = markShownBy(separated) === ',' ? /\.(?!\d{3}$)/ : /^[-+]?\d{4}/;
  return words.some((word) => PLAIN.test(word) && against.test(word));
}

export function guessNumberSpelling(values: string[], hints: Hints): ValueFormat {
  if (hints.words) {
    const spelling = guessDecimal(values, hints);
    const grouped = spelling.decimal === 'either' || (spelling.decimal === ',' && hints.locale !== undefined);
    return !grouped && arePlain(values) ? { plain: true } : spelling;
  }
  const few = values.slice(0, ENOUGH);
  const labelled = few.filter((value) => !isNumber(value) && isNumber(firstWord(value)));
  if (2 * labelled.length < few.length || few.length === 0) return guessDecimal(values, hints);
  return { ...guessDecimal(values.map(firstWord), hints), labelled: true };
}

function firstWord(value: string): string {
  return value.trimStart().split(/[ \t]/, 1)[0];
}

/** `MB` is a million where the data has another name for 1,024², or spells `kB` as the standard does. */
export function guessSizeSpelling(values: string[], hints: Hints): ValueFormat {
  const amounts = values.map((value) => value.trimEnd().replace(/[a-z]{1,5}$/i, ''));
  const spelling = guessDecimal(amounts, hints);
  return values.some((value) => /(?:i[bB]?|kB)\s*$/.test(value)) ? { ...spelling, metric: true } : spelling;
}
