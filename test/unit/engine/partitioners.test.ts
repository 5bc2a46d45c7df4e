import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseOptions } from '../../../src/engine/base/parse-options';
import { asRecords, asText, jsonRows, sortToParts, tempFile, userCase } from './jobs';

const asKey = { int: '0:number', long: '0:number', text: '0:text' };
const partOf = (parts) => (key) => parts.findIndex((part) => asRecords(part).includes(key));
const script = (body) => tempFile('partitioner.mjs', `export function getPartition(key, record, count) {\n${body}\n}`);

describe("Hadoop's results", () => {
  test.each(Object.keys(asKey))('HashPartitioner on %s keys', async (type) => {
    const rows = jsonRows('hadoop/hash-partitioner.jsonl').filter((row) => row.type === type);
    const keys = rows.map(({ key }) => key);
    for (const count of Object.keys(rows[0].partitions)) {
      const { parts } = await sortToParts(asText(keys), {
        format: 'lines',
        keys: [asKey[type]],
        partitioner: 'hash',
        partitions: +count,
      });
      expect(keys.map(partOf(parts))).toEqual(rows.map(({ partitions }) => partitions[count]));
    }
  });

  const oneField = jsonRows('hadoop/key-field-partitioner.jsonl').filter(({ spec }) => /^-k ?(\d),\1[nr]*$/.test(spec));
  test.each(oneField)(
    'KeyFieldBasedPartitioner $spec with $separator',
    async ({ spec, separator, keys, partitions }) => {
      // A blank line is no record of a table.
      const isRow = (_, i) => keys[i] !== '';
      for (const count of ['2', '7']) {
        const table = { format: 'csv', delimiter: separator, header: false, keys: ['1:text'] };
        const { parts } = await sortToParts(asText(keys), {
          ...table,
          hashField: /\d/.exec(spec)[0],
          partitions: +count,
        });
        expect(keys.filter(isRow).map(partOf(parts))).toEqual(partitions[count].filter(isRow));
      }
    },
  );

  const ranges = jsonRows('hadoop/total-order-partitioner.jsonl').filter(({ type }) => type in asKey);
  test.each(ranges)(
    'TotalOrderPartitioner at $splitPoints',
    async ({ type, reducers, splitPoints, keys = [], partitions, error }) => {
      const job = sortToParts(asText(keys), {
        format: 'lines',
        keys: [asKey[type]],
        boundaries: splitPoints,
        partitions: reducers,
      });
      if (error)
        await expect(job).rejects.toThrow(
          error.includes('order') ? /strictly in sort order/ : /boundaries make \d parts/,
        );
      else expect(keys.map(partOf((await job).parts))).toEqual(partitions);
    },
  );
});

test('every partitioner deals out each record once, and the range kinds in total order', () => {
  const kinds = fc.constantFrom(
    { partitioner: 'balanced' },
    { spreadHotKeys: true, partitions: 5 },
    { boundaries: [2, 5, 9] },
    { boundaries: [3, 3, 3, 7], spreadHotKeys: true },
    { partitioner: 'hash', partitions: 3 },
    { hashField: 2 },
    { script: script('return record.length % count;') },
  );
  const lines = fc.array(fc.tuple(fc.constantFrom(1, 3, 3, 3, 5, 7, 8, 12), fc.nat(200)), {
    maxLength: 200,
    size: 'max',
  });
  const property = fc.asyncProperty(kinds, lines, fc.constantFrom(0, 600, '1g'), async (kind, pairs, memory) => {
    const records = pairs.map((pair) => pair.join(' '));
    const inOrder = (some) => some.toSorted((a, b) => parseInt(a) - parseInt(b));
    const options = { ...kind, format: 'lines', keys: ['1:number'], memory, mergeFactor: 3, threads: 1 };
    const { parts, report } = await sortToParts(asText(records), options);

    const dealt = asRecords(parts.join(''));
    expect(dealt.toSorted()).toEqual(records.toSorted());
    for (const part of parts) expect(asRecords(part)).toEqual(inOrder(asRecords(part)));
    if (['balanced', 'range'].includes(report.options.partitioner)) expect(dealt).toEqual(inOrder(records));
    expect(report.totallyOrdered).toBe(asText(inOrder(dealt)) === asText(dealt));
  });
  return fc.assert(property, { seed: 4, numRuns: 60 });
});

const pad = (i) => String(i).padStart(2, '0');
test.each([
  ['text', (i) => `k${pad(i)}`],
  ['nocase', (i) => `${i % 2 ? 'K' : 'k'}${pad(i)}`],
  ['natural', (i) => `file${i}`],
  ['locale', (i) => `é${pad(i)}`],
  ['number', (i) => `${i}.5`],
  ['size', (i) => `${i}K`],
  ['date', (i) => `20${pad(i)}-03-04`],
  ['version', (i) => `1.${i}.0`],
  ['ip', (i) => `10.0.${i}.1`],
  ['length', (i) => 'x'.repeat(i + 1)],
])('balanced gives equal parts of %s keys, and its boundaries give them again as a range', async (type, spell) => {
  const input = asText(Array.from({ length: 42 }, (_, i) => `same,${spell((i * 11) % 42)}`));
  for (const keys of [[`2:${type}`], ['1:text', `2:${type}:desc`]]) {
    const options = { format: 'csv', header: false, delimiter: ',', keys };
    const balanced = await sortToParts(input, options);
    expect(balanced.report.parts.map(({ records }) => records)).toEqual([10, 11, 10, 11]);
    expect((await sortToParts(input, { ...options, boundaries: balanced.report.boundaries })).parts).toEqual(
      balanced.parts,
    );
  }
});

test('with too few distinct keys, balanced makes fewer parts and says so', async () => {
  const { report } = await sortToParts('1 1 1 1 2 2 2 2', { partitions: 4 });
  expect(report.boundaries).toEqual(['2']);
  expect(report.notes).toEqual([expect.stringContaining('the job made 2')]);
});

test('spread-hot-key', async () => {
  const { input, expected } = userCase('spread-hot-key');
  const { parts } = await sortToParts(input, { keys: ['1'], partitions: 3, spreadHotKeys: true });
  expect(parts).toEqual(Object.values(expected));
});

test.each([
  ['poor boundaries', (i) => i, { boundaries: [1, 2, 3] }, []],
  ['a hot key', (i) => (i % 5 ? 7000 : i), {}, [{ key: '7000', records: 8001 }]],
  ['a hot key under hash', (i) => (i % 5 ? 7000 : i), { partitioner: 'hash' }, [{ key: '7000', records: 8001 }]],
])('the remedy for %s evens out the parts', async (_, keyAt, options, hotKeys) => {
  const input = asText(Array.from({ length: 10_000 }, (_, i) => keyAt(i)));
  const { report } = await sortToParts(input, options);
  expect(report.skew.hotKeys).toEqual(hotKeys);
  expect(report.distribution.reduce((total, { records }) => total + records, 0)).toBe(10_000);

  const mended = await sortToParts(input, parseOptions({ ...report.options, ...report.skew.remedy.options }));
  expect(mended.report.parts.map(({ records }) => records)).toEqual([2500, 2500, 2500, 2500]);
  expect(mended.report.skew).toMatchObject({ ratio: 1, emptyParts: [], remedy: undefined });
});

test('the verdict names the first two parts that overlap', async () => {
  const { report } = await sortToParts('4 8 1 3 7', { partitioner: 'hash' });
  expect(report.overlap).toEqual({ part: 'part-r-00000', lastKey: '8', nextPart: 'part-r-00001', firstKey: '1' });
  expect(report.skew.emptyParts).toEqual(['part-r-00002']);
});

test.each([{ hashField: 1 }, { script: 'any.js' }, { spreadHotKeys: true }])(
  'unique is refused with %o',
  async (option) => {
    await expect(sortToParts('1', { unique: true, ...option })).rejects.toMatchObject({
      failure: { option: Object.keys(option)[0] },
    });
  },
);

test('a boundary that does not fit the key is an error', async () => {
  await expect(sortToParts('1 2', { boundaries: ['m'] })).rejects.toMatchObject({ code: 'bad-boundaries' });
});

describe('a script', () => {
  test('gets numbers, bigints past 2^53, strings and the record', async () => {
    const typed = script(
      `return ['number,string,5 a', 'bigint,string,9007199254740993 b'].indexOf(key.map((k) => typeof k) + ',' + record);`,
    );
    const { parts } = await sortToParts('9007199254740993 b\n5 a\n', {
      script: typed,
      keys: ['1:number', '2:text'],
      partitions: 2,
    });
    expect(parts).toEqual(['5 a\n', '9007199254740993 b\n']);
  });

  test('may be CommonJS, and an edit takes effect on the next run', async () => {
    const file = tempFile('partitioner.cjs', 'module.exports = { getPartition: () => 0 };');
    expect((await sortToParts('1', { script: file, partitions: 2 })).parts).toEqual(['1\n', '']);
    fs.writeFileSync(file, 'module.exports = { getPartition: () => 1 };');
    expect((await sortToParts('1', { script: file, partitions: 2 })).parts).toEqual(['', '1\n']);
  });

  test.each([
    ['if (key === 7) throw new Error("no");\nreturn 0;', /key "7".*threw Error: no \(.*partitioner.mjs, line 2\)/],
    ['return key;', /key "7".*returned 7\. It must return a whole number from 0 to 3/],
    ['return key > 1 ? 0.5 : 0;', /key "7".*returned 0.5/],
  ])('that fails names the key: %s', async (body, message) => {
    await expect(sortToParts('1\n7\n', { script: script(body) })).rejects.toMatchObject({
      message: expect.stringMatching(message),
      failure: { code: 'script', place: { line: 2 } },
    });
  });

  test('that never returns ends with a cancel', async () => {
    const started = tempFile('started', '');
    const looping = script(
      `process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(started)}, 'yes');\nfor (;;);`,
    );
    const cancel = new AbortController();
    const job = sortToParts('1', { script: looping }, { signal: cancel.signal });
    await expect.poll(() => fs.readFileSync(started, 'utf8'), { timeout: 60_000 }).toBe('yes');
    cancel.abort();
    await expect(job).rejects.toMatchObject({ code: 'cancelled' });
  });
});
