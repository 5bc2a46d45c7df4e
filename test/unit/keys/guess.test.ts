import { expect, test } from 'vitest';
import { fitsType, guessKey, guessType } from '../../../src/engine/records/keys/guess';
import { failureOf } from './column';

const many = (count, value) => Array(count).fill(value);

test.each([
  ['number', ['1', ' -2.5 ', '$3', '1,234']],
  ['number', ['1', '', 'N/A', 'null', '-', '#DIV/0!', '#NAME?', '-inf', 'Infinity']],
  ['date', ['2026-01-05', '01/02/2026', 'Jan 5, 2026', '']],
  ['text', []],
  ['text', ['', 'N/A']],
  ['text', ['2.4.15', '1.10.12']],
  ['text', ['555-0100', '555-0199']],
  ['text', ['SKU 123', 'INV 5']],
  ['text', ['2026-01-05 started', '2026-01-06 stopped']],
])('%s is the type of %j', (type, values) => expect(guessType(values)).toBe(type));

test.each([10, 1000])('nine in ten of %i values make the type, and one fewer does not', (count) => {
  const mix = (others) => [...many(others, 'x'), ...many(count - others, '5')];
  expect(guessType(mix(count / 10))).toBe('number');
  expect(guessType(mix(count / 10 + 1))).toBe('text');
});

test('a pattern in the sample does not fool the guess', () => {
  expect(guessType(Array.from({ length: 900 }, (_, i) => (i % 2 ? 'label' : '5')))).toBe('text');
});

test('one value anywhere in the sample settles the spelling', () => {
  const guess = (values) => guessKey(values, { type: 'auto' }).spelling;
  expect(guess([...many(999, '1,234'), '1,5'])).toEqual({ decimal: ',' });
  expect(guess([...many(999, '01/02/2026'), '01/13/2026'])).toEqual({ dateOrder: 'mdy' });
});

test('a value fits a type even if its spelling is open', () => {
  expect([fitsType('1,234', 'number'), fitsType('01/02/2026', 'date'), fitsType('1,5K', 'size')]).toEqual(
    many(3, true),
  );
  expect([fitsType('price', 'number'), fitsType('day', 'date'), fitsType('1.x', 'version')]).toEqual(many(3, false));
});

test.each(['not a tag', 'german', 'xx'])('the locale %j is refused', (locale) => {
  expect(failureOf(() => guessKey([], { type: 'locale', locale }))).toMatchObject({
    code: 'bad-option',
    option: 'locale',
  });
});

test('long values are guessed without backtracking', () => {
  const values = [' ', '1', '1 ', '1,', '(', '$', '1/', 'Jan '].map((piece) => `${piece.repeat(200_000)}x`);
  expect(guessType(values)).toBe('text');
  for (const type of ['number', 'size', 'date']) {
    for (const words of [false, true]) expect(guessKey(values, { type, words }).spelling.decimal).toBeUndefined();
  }
});
