import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { numberValue } from '../../../src/engine/records/keys/number/number-value';
import { keyOf } from '../../fuzz/key-contract';
import { failureOf, resorted, sortColumn } from './column';

describe('infinities', () => {
  test('lie beyond every other number', () => {
    const values = ['-Inf', '-9e99999999999999', '-7', '0', '2.5', '9e99999999999999', 'inf'];
    expect(resorted(values)).toEqual(values);
  });

  test.each([
    [Infinity, ['inf', '+Inf', 'INFINITY', ' ∞ ', '+∞']],
    [-Infinity, ['-inf', '-Infinity', '−∞']],
  ])('%d has several spellings', (value, spellings) => {
    for (const spelled of spellings) {
      expect(numberValue(keyOf('number', spelled), 0), spelled).toBe(value);
      expect(keyOf('number', spelled, { plain: true })).toEqual(keyOf('number', spellings[0]));
      expect(keyOf('number', spelled, { finite: true })).toBeUndefined();
    }
  });

  test('are no words that start like them, and no sizes', () => {
    for (const word of ['info', 'infinite', '--inf', '∞∞']) expect(keyOf('number', word), word).toBeUndefined();
    expect(keyOf('size', '∞')).toBeUndefined();
  });

  test("make a column numbers, but a log's levels stay text", () => {
    expect(sortColumn(['+Inf', '-Inf']).type).toBe('number');
    expect(sortColumn([...Array(30).fill('INF'), 'WRN']).type).toBe('text');
  });

  test('do not let a stray bracket count among loose words', () => {
    expect(sortColumn(['1', '-inf', '∞', '(4)', ...'23456789012'], { words: true }).unreadable).toEqual(['(4)']);
  });
});

describe('spellings', () => {
  test.each([
    ['7', ['007', '+7', '7.0', '7.', '0.7e1', '700E-2', ' 7\t', '\u00a07', '$7', '7 €', 'USD 7', '7 kr', '700%']],
    ['0', ['-0', '+0.000', '0e999999999', '(0)', '.0']],
    ['-5', ['−5', '(5)', '5-', '-$5', '$-5', '($5.00)', '$ (5.00)', '\u200e-5']],
    ['1234567.5', ['1,234,567.5', '1 234 567.5', '1\u202f234\u202f567.5', "1'234'567.5", '12,34,567.5']],
  ])('of %s', (plain, spellings) => {
    for (const value of spellings) expect(keyOf('number', value), value).toEqual(keyOf('number', plain));
  });

  test('with the signs and spaces of Windows-1252', () => {
    const bytes = Buffer.from('\x961\xa0234,50\xa0\x80', 'latin1');
    expect(keyOf('number', bytes, { decimal: ',' })).toEqual(keyOf('number', '-1234.5'));
    const cells = ['1\xa0234,50\xa0\x80', '\xa39,50'].map((cell) => Buffer.from(cell, 'latin1'));
    expect(sortColumn(cells, {}, cells.map(String)).sorted).toEqual(cells.toReversed());
  });

  test.each([
    '',
    ' ',
    '.',
    '-',
    'e5',
    '1e',
    '1e+',
    '--5',
    '-5-',
    '(5',
    '0x10',
    '1.2.3',
    '12,34,5',
    '1 23',
    'SKU 123',
    'N/A',
  ])('%j is unreadable', (value) => expect(keyOf('number', value)).toBeUndefined());

  test('a value is not read with the digits or the verdict of an earlier one', () => {
    for (const value of ['$1,234', '$9,876', '$0,876', '$1,000']) {
      const read = () => keyOf('number', value, { decimal: '.' });
      if (value.startsWith('$0')) expect(failureOf(read).code).toBe('bad-input');
      else expect(read()).toEqual(keyOf('number', value.replace(/\D/g, '')));
    }
  });
});

test('numbers are exact at any length, and an exponent costs only its spelling', () => {
  const long = '9'.repeat(100_000);
  const values = ['-1e999999999', '-1e-999999999', '9007199254740992', '9007199254740993', `${long}8`, `${long}9`];
  expect(resorted([...values, '1e999999999'])).toEqual([...values, '1e999999999']);
  expect(keyOf('number', '1e999999999')).toHaveLength(10);
  expect(keyOf('number', `1e${long}`)).toBeUndefined();
});

describe('the decimal mark', () => {
  test.each([
    [['1,234', '1.5', '2000'], {}, ['1.5', '1,234', '2000']],
    [['1,234', '1,5', '1.000'], {}, ['1,234', '1,5', '1.000']],
    [['1.234', '2', '1'], {}, ['1', '1.234', '2']],
    [['1,234', '2'], { locale: 'en-US' }, ['2', '1,234']],
    [['1.234', '2'], { locale: 'de_DE.UTF-8' }, ['2', '1.234']],
    [['2.5', '1.234'], { locale: 'de' }, ['1.234', '2.5']],
  ])('of %j with %j', (values, hints, sorted) => expect(sortColumn(values, hints).sorted).toEqual(sorted));

  test.each([
    [['1,234', '2'], {}],
    [['1.234', '2'], { delimiter: ';' }],
    [['1.234 €', '2 €'], {}],
    [['12.500', '950'], {}],
  ])('of %j with %j is ambiguous', (values, hints) => {
    expect(failureOf(() => sortColumn(values, hints))).toMatchObject({
      code: 'ambiguous',
      option: 'locale',
      choices: [{ value: 'en-US' }, { value: 'de-DE' }],
    });
  });

  test('is never changed in silence by values after the sample', () => {
    expect(failureOf(() => sortColumn(['1.234', '1,5'], {}, ['1', '2'])).code).toBe('ambiguous');
    expect(failureOf(() => sortColumn(['1,5'], {}, ['2.5'])).message).toMatch(/"1,5" does not fit the decimal point/);
    expect(failureOf(() => sortColumn(['2.5'], {}, ['1,5'])).message).toMatch(/"2.5" does not fit the decimal comma/);
    expect(sortColumn(['2', '1,5'], { delimiter: ';' }, ['2']).sorted).toEqual(['1,5', '2']);
  });
});

describe('loose words', () => {
  const hints = { type: 'number', words: true };

  test('odd ones are unreadable, and fail no job', () => {
    const text = fs.readFileSync('test/fixtures/hadoop/range-job/odd-tokens/input.txt', 'utf8');
    expect(sortColumn(text.trim().split(/[ \t\r\n]+/), hints).unreadable).toEqual([
      ...['abc', '12x', '0x10', '1,000', '1_000', '-', '+', '--5'],
      ...['１２３', '٤٢', '70\u00a071', '72\u300073'],
    ]);
  });

  test('a file written with separators is read with them, however few need one', () => {
    const small = Array.from({ length: 50 }, (_, i) => String(i));
    expect(sortColumn([...small, '0,5'], hints).sorted[1]).toBe('0,5');
    expect(sortColumn(['1,000,000', ...small], hints).sorted.at(-1)).toBe('1,000,000');
    expect(failureOf(() => sortColumn([...small, '1,000'], hints)).code).toBe('ambiguous');
    expect(sortColumn([...small, '(4)'], hints).unreadable).toEqual(['(4)']);
  });
});

test('a number key reads the number that starts each value, if most are like that', () => {
  expect(sortColumn(['-3 cold', '7 mild', '-20 frozen', '  0\tzero', '1 234 kg'], { type: 'number' })).toMatchObject({
    sorted: ['-20 frozen', '-3 cold', '  0\tzero', '7 mild'],
    unreadable: ['1 234 kg'],
  });
  expect(sortColumn(['1', '2', '5 million'], { type: 'number' }).unreadable).toEqual(['5 million']);
});

test.each([
  [['0', '900 bytes', '1K', '1025', '1.5k', '3 MB', '1.1G', '2GiB', '1T']],
  [['1,023 KB', '1.00 MB']],
  [['1 GB', '1000 MiB', '1 GiB']],
  [['1,25 GB', '1,5 GB', '2.000 GB']],
  [['9007199254740992', '9007199254740993B', '8.000000000000001P']],
])('sizes sort as %j', (sizes) => expect(resorted(sizes, { type: 'size' })).toEqual(sizes));

test.each(['K', '1X', '1 2K', '1kilobytes'])('the size %j is unreadable', (value) => {
  expect(keyOf('size', value)).toBeUndefined();
});
