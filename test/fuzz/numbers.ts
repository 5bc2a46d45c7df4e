import assert from 'node:assert/strict';
import fc from 'fast-check';
import { SortError } from '../../src/engine/base/errors';
import { guessKey } from '../../src/engine/records/keys/guess';
import { numberValue } from '../../src/engine/records/keys/number/number-value';
import { compareValues, keyOf, ordersLike, piecesOf, survives } from './key-contract';

const PLAIN = /^([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i;

/** As a whole number and a power of ten. */
function exactly(text) {
  const [, sign, whole, fraction, exponent = '0'] = PLAIN.exec(text);
  return { units: BigInt(sign + whole + fraction), power: Number(exponent) - fraction.length };
}

function compareExact(a, b) {
  // The generated values have fewer than 200 digits, so a wider gap decides as one of 200 does.
  const gap = Math.max(-200, Math.min(200, a.power - b.power));
  return compareValues(a.units * 10n ** BigInt(Math.max(gap, 0)), b.units * 10n ** BigInt(Math.max(-gap, 0)));
}

const digits = fc.oneof(piecesOf([...'0019'], 4), piecesOf([...'0123456789', '0000', '9999'], 12));
const exponent = fc.oneof(
  fc.integer({ min: -4, max: 4 }),
  fc.integer({ min: -70, max: 70 }),
  fc.constantFrom(999_999_998, 999_999_999, -999_999_999, 2 ** 32, 1 - 1e15),
);
const unsigned = fc
  .tuple(digits, fc.constantFrom('', '.'), digits)
  .map((parts) => parts.join(''))
  .filter((text) => /\d/.test(text));
const plain = fc
  .tuple(fc.constantFrom('', '-', '+'), unsigned, fc.option(exponent, { freq: 2 }), fc.constantFrom('e', 'E'))
  .map(([sign, number, power, e]) => sign + number + (power === null ? '' : e + power));

const LOCALES = ['en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'sv-SE', 'pt-BR', 'nl-NL', 'pl-PL', 'ja-JP', 'es-ES'];
const STYLES = [
  {},
  { useGrouping: false },
  { minimumFractionDigits: 3 },
  { style: 'currency', currency: 'EUR', maximumFractionDigits: 3 },
  { style: 'currency', currency: 'USD', currencySign: 'accounting', maximumFractionDigits: 3 },
  { style: 'currency', currency: 'GBP', currencyDisplay: 'code', maximumFractionDigits: 3 },
  { style: 'percent', maximumFractionDigits: 1 },
];
const formats = LOCALES.flatMap((locale) => STYLES.map((style) => new Intl.NumberFormat(locale, style)));
const amount = fc
  .tuple(fc.oneof(fc.integer({ min: -20_000, max: 20_000 }), fc.integer()), fc.constantFrom(1, 10, 100, 1000))
  .map(([units, divisor]) => units / divisor);
const column = fc
  .tuple(fc.constantFrom(...formats), fc.array(amount, { minLength: 1, maxLength: 8 }))
  .map(([format, values]) => ({ locale: format.resolvedOptions().locale, values, cells: values.map(format.format) }));

const SIZE_UNITS = { '': 1n, B: 1n, ' bytes': 1n, k: 1024n, K: 1024n, kB: 1000n, ' MB': 10n ** 6n, Mi: 2n ** 20n };
Object.assign(SIZE_UNITS, { GiB: 2n ** 30n, gb: 10n ** 9n, T: 2n ** 40n, E: 2n ** 60n, YiB: 2n ** 80n });
const size = fc.tuple(fc.constantFrom('', '-'), unsigned, fc.constantFrom(...Object.keys(SIZE_UNITS)));
function exactSize([sign, number, unit]) {
  const { units, power } = exactly(sign + number);
  return { units: units * SIZE_UNITS[unit], power };
}

const debris = piecesOf([..."0015.,-+eE ()%$€'\u00a0−K", '000', '234', 'USD', 'iB']);
const SPELLINGS = [{}, { decimal: '.' }, { decimal: ',' }, { decimal: 'either' }, { plain: true }, { labelled: true }];

export const properties = {
  'numbers order as exact decimals do': ordersLike('number', plain, (a, b) => compareExact(exactly(a), exactly(b))),

  'sizes order as their exact bytes do': ordersLike('size', size, (a, b) => compareExact(exactSize(a), exactSize(b)), {
    spell: (parts) => parts.join(''),
    spelling: { metric: true },
  }),

  'among plain words, only the plain grammar is a number': fc.property(piecesOf([...'007.,-+eE_x$%']), (word) => {
    assert.equal(keyOf('number', word, { plain: true }) !== undefined, PLAIN.test(word));
  }),

  'a key decodes to its number': fc.property(plain, (text) => {
    const value = numberValue(keyOf('number', text), 0);
    if (typeof value === 'number') return value === Number(text);
    return !Number.isSafeInteger(Number(value)) && compareExact({ units: value, power: 0 }, exactly(text)) === 0;
  }),

  'a column in any local style is read right, given its locale': fc.property(column, ({ locale, values, cells }) => {
    const { type, spelling } = guessKey(cells, { type: 'auto', locale });
    assert.equal(type, 'number');
    cells.forEach((cell, i) => assert.deepEqual(keyOf(type, cell, spelling), keyOf(type, String(values[i])), cell));
  }),

  'without its locale, a column in a `;` file is read right or refused, whatever the sample': fc.property(
    column,
    fc.nat(8),
    ({ values, cells }, sampled) => {
      const { spelling } = guessKey(cells.slice(0, sampled), { type: 'number', delimiter: ';' });
      try {
        cells.forEach((cell, i) => assert.deepEqual(keyOf('number', cell, spelling), keyOf('number', `${values[i]}`)));
      } catch (error) {
        if (!(error instanceof SortError && error.code === 'ambiguous')) throw error;
      }
    },
  ),

  'numbers survive any value': survives('number', debris, SPELLINGS),
  'sizes survive any value': survives('size', debris, SPELLINGS),
};
