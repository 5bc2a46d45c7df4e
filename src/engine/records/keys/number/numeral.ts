import { question, quote, SortError } from '../../../base/errors';
import type { ValueFormat } from '../../../base/value-format';

// Digits with separators between them, as in `1,234.5` or `1 234,5`.

export type DecimalMark = '.' | ',';

/** Spaces and apostrophes, which only ever group. 0x92 is the apostrophe of Windows-1252. */
const GAPS = " \u00a0\u2009\u202f'\u2019\u0092";

/** The source of a pattern that finds a possible numeral. `readNumeral` judges it. */
export const NUMERAL = `[.,]?\\d(?:[\\d.,${GAPS}]*\\d)?\\.?`;

const pattern = (point: string, separators: string): RegExp =>
  new RegExp(
    `^(\\d*|[1-9]\\d{0,2}([${separators}${GAPS}])(?:(?:\\d{3}\\2)*|(?:\\d\\d\\2)+)\\d{3})(?:[${point}](\\d*))?$`,
  );
const PATTERNS = { '.': pattern('.', ','), ',': pattern(',', '.') };

/** The numeral as plain digits around a point, if `mark` can be its decimal mark. */
function readWith(numeral: string, mark: DecimalMark): string | undefined {
  const match = PATTERNS[mark].exec(numeral);
  if (!match) return undefined;
  const [, whole, separator, fraction = ''] = match;
  return `${separator ? whole.replaceAll(separator, '') : whole}.${fraction}`;
}

/** What a numeral shows of the decimal mark: `1,5` a comma, `15` nothing, and `1,500` that it matters. */
export function markShown(numeral: string): DecimalMark | 'nothing' | 'ambiguous' | undefined {
  const withPoint = readWith(numeral, '.');
  const withComma = readWith(numeral, ',');
  if (withPoint === undefined) return withComma === undefined ? undefined : ',';
  if (withComma === undefined) return '.';
  return withPoint === withComma ? 'nothing' : 'ambiguous';
}

const POINT_CHOICE = { 'en-US': 'decimal point: 1,234.5' };
const COMMA_CHOICE = { 'de-DE': 'decimal comma: 1.234,5' };
const MARK_NAMES = { '.': 'point', ',': 'comma' };

/** The numeral as plain digits around a point, or undefined if it is none. Throws rather than risk a misreading. */
export function readNumeral(numeral: string, decimal: ValueFormat['decimal']): string | undefined {
  const settled = decimal === '.' || decimal === ',';
  const plain = settled ? readWith(numeral, decimal) : undefined;
  if (plain !== undefined) return plain;

  const shown = markShown(numeral);
  if (shown === undefined) return undefined;
  if (settled) {
    throw new SortError(
      'bad-input',
      `${quote(numeral)} does not fit the decimal ${MARK_NAMES[decimal]} that this key is read with. ` +
        'Spell all its numbers one way, or sort it as text.',
    );
  }
  if (shown === 'ambiguous' && (decimal === 'either' || numeral.includes(','))) {
    const mark = MARK_NAMES[numeral.includes(',') ? ',' : '.'];
    const message = `The ${mark} in ${quote(numeral)} could mark decimals or thousands.`;
    throw question('locale', message, { ...POINT_CHOICE, ...COMMA_CHOICE });
  }
  // Another thread may already have read a `1.234` as a fraction, which this value puts in doubt.
  if (shown === ',' && decimal === undefined) {
    const message = `${quote(numeral)} calls for decimal commas, which the first values did not show.`;
    throw question('locale', message, COMMA_CHOICE);
  }
  return readWith(numeral, shown === ',' ? ',' : '.');
}
