import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bytes } from '../../../src/engine/base/bytes';
import { delimiterAfter } from '../../../src/engine/records/formats/json';
import { inParts, sorted } from './jobs';

test('a document in any layout sorts as its array does, and each part is a document', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ n: fc.nat(5), v: fc.jsonValue({ maxDepth: 2 }) }), { minLength: 1 }),
      fc.constantFrom(0, 1, 4, '\t'),
      fc.boolean(),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom(1, 50, '1m'),
      async (rows, indent, wrapped, eol, splitSize) => {
        const spell = (data: unknown) =>
          JSON.stringify(wrapped ? { '"]': [1], page: { data }, next: '[' } : data, null, indent).replaceAll('\n', eol);
        const { joined, parts, folder } = await inParts(
          { 'a.json': spell(rows) },
          { keys: ['n'], partitions: 3, splitSize, threads: 1 },
        );
        const expected = rows.toSorted((a, b) => a.n - b.n);
        expect(joined).toBe(spell(expected));
        const arrays = parts.map((part) => JSON.parse(part)).map((value) => (wrapped ? value.page.data : value));
        expect(spell(arrays.flat())).toBe(spell(expected));
        const page = await folder.reader('part-r-00000').records(0, 99);
        expect(page.map((record) => JSON.parse(Buffer.from(record).toString()))).toEqual(arrays[0]);
      },
    ),
    { seed: 20270104, numRuns: 60 },
  ));

test('an element ends where it closes, whatever brackets, quotes and backslashes its strings hold', () => {
  const text = fc.string({ unit: fc.constantFrom(...'[]{}|\\",az^~ZÛ¢ݽ') });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, text, fc.array(tie('value')), fc.dictionary(text, tie('value'))),
  }));
  fc.assert(
    fc.property(value, fc.nat(), (element, seed) => {
      const own = JSON.stringify(element);
      const length = Buffer.byteLength(own);
      const bytes = Bytes.from(`${own},"]"]`);
      expect(delimiterAfter(bytes, 0, bytes.length)).toBe(length);
      expect(delimiterAfter(bytes, 0, seed % length)).toBe(seed % length);
    }),
    { seed: 20270105, numRuns: 500 },
  );
});

test('a large array spills, and its empty parts are documents too', async () => {
  const spell = (ids: number[]) => JSON.stringify({ rows: ids.map((id) => ({ id })) }, null, 3);
  const ids = Array.from({ length: 60_000 }, (_, i) => i);
  const options = { memory: '1m', partitioner: 'range' } as const;
  const { joined, parts, box } = await inParts(
    { a: spell(ids.map((i) => (i * 7919) % ids.length)) },
    { ...options, keys: ['id'], boundaries: [-1, 500] },
  );
  expect(box.read('out/_merge.log')).toMatch(/Spilling/);
  expect(joined).toBe(spell(ids));
  expect(JSON.parse(parts[0])).toEqual({ rows: [] });
});

const TWO = '{"a":[{"x":2},{"x":1}],"b":[{"y":2},{"y":1}]}';

test.each([
  ['[10, 9, 1e0]', {}, '[1e0, 9, 10]'],
  ['[4,\n\n3, 2, 1]', {}, '[1, 2, 3, 4]'],
  ['[]\n', { keys: ['a'] }, '[]\n'],
  ['[[2,"a"],[1,"b"]]', { keys: ['1'] }, '[[1,"b"],[2,"a"]]'],
  ['[{"x":NaN},{"x":Infinity},{"x":1}]', { keys: ['x'] }, '[{"x":1},{"x":Infinity},{"x":NaN}]'],
  [TWO, { keys: ['y'] }, '{"a":[{"x":2},{"x":1}],"b":[{"y":1},{"y":2}]}'],
  [TWO, { array: 'a' }, '{"a":[{"x":1},{"x":2}],"b":[{"y":2},{"y":1}]}'],
  ['[{"page":1},[2,1]]', { array: '1' }, '[{"page":1},[1,2]]'],
])('%s with %j', async (text, options, expected) => {
  expect(await sorted({ a: text }, options)).toBe(expected);
});

test('documents with the same text around their arrays are merged, and others refused', async () => {
  expect(await sorted({ a: '[3, 1]\n', b: '[]', c: '[\n2\n]' })).toBe('[1, 2, 3]\n');
  const pages = { a: '{"page":1,"r":[{}]}', b: '{"page":2,"r":[{}]}' };
  await expect(sorted(pages)).rejects.toThrow(/would be lost/);
});

test('a second array is asked about, however late it comes', async () => {
  for (const count of [1, 20_000]) {
    const text = `{"a":[${'{"x":1},'.repeat(count)}{"x":0}],"b":[{"x":2}]}`;
    await expect(sorted({ a: text }, { keys: ['x'] })).rejects.toMatchObject({
      failure: { option: 'array', choices: [{ value: 'a' }, { value: 'b' }] },
    });
  }
});

test.each([
  ['[\n{"a":1},\n{"a":', /cut off|not valid/],
  ['[\n1,\n2', /cut off/],
  ['[\n1,\n2,\n]', /not valid JSON/],
  ['[\n1,,\n2]', /not valid JSON/],
  ['[\n1 2]', /not valid JSON/],
  ['[\n1]\n[\n2]', /several JSON documents/],
  ['{\n"a": 1\n}', /no array/],
  ['// note\n[2,1]', /not valid JSON/],
])('%j is refused', async (text, message) => {
  await expect(sorted({ 'a.json': text })).rejects.toThrow(message);
});

test('JSON Lines with a long first line are no document', async () => {
  const long = JSON.stringify({ n: 2, items: Array(9000).fill({ n: 0 }) });
  expect(await sorted({ 'a.json': `${long}\n{"n":1}\n` }, { keys: ['n'] })).toBe(`{"n":1}\n${long}\n`);
});
