import { expect, test } from 'vitest';
import { formatKeySpec, parseKeySpec, rejectMistypedKey } from '../../../src/engine/base/key-spec';
import { failureOf } from './column';

test.each([
  ['price', 'price', 'auto', false],
  ['2:number:desc', '2', 'number', true],
  ['price:DESC', 'price', 'auto', true],
  ['price:Date:asc', 'price', 'date', false],
  ['date', 'date', 'auto', false],
  ['desc:desc', 'desc', 'auto', true],
  ['dc:title:text', 'dc:title', 'text', false],
  ['dc:date:auto', 'dc:date', 'auto', false],
  ['10:30', '10:30', 'auto', false],
])('%s is read, and written so that it reads the same', (text, field, type, descending) => {
  const spec = { field, type, descending };
  expect(parseKeySpec(text)).toEqual(spec);
  expect(parseKeySpec(formatKeySpec(spec))).toEqual(spec);
});

test.each([':number', '1:numbr', '1:desc:number', '2:'])('%j is refused', (text) => {
  expect(failureOf(() => parseKeySpec(text))).toMatchObject({ code: 'bad-option', option: 'keys' });
});

test('a mistyped type after a real column lists the types', () => {
  const isField = (name) => name === 'price';
  expect(failureOf(() => rejectMistypedKey('price:numbr', isField)).message).toMatch(/"numbr".*number, size/);
  expect(failureOf(() => rejectMistypedKey('cost:numbr', isField))).toBeUndefined();
});
