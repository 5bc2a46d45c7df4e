// Input that lets the engine skip a comparison, a sort or a copy must come out as any other does.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Batch } from '../../../src/engine/records/sort/batch';
import { sortByBytes } from '../../../src/engine/records/sort/byte-sort';
import { asText, sortToParts, sortToText } from './jobs';

const check = (property, numRuns) => fc.assert(property, { seed: 20270104, numRuns });
const byUnits = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

test('keys that share a long start differ wherever they do, also in bytes that a double hides', () => {
  const [zero, minusZero, nan] = ['\0'.repeat(8), `${'\0'.repeat(7)}\x80`, '\xff'.repeat(8)];
  const start = fc.string({ unit: fc.constantFrom('a', 'prefix/', zero, minusZero, nan), maxLength: 7, size: 'max' });
  const change = fc.tuple(fc.nat(60), fc.constantFrom('\0', '\x80', 'b', ''), fc.boolean());
  check(
    fc.property(start, fc.array(fc.option(change, { freq: 2 })), fc.constantFrom(0, -1), (model, changes, flip) => {
      const keys = changes.map((one) => {
        if (!one) return model;
        const [at, byte, cut] = one;
        return model.slice(0, at) + byte + (cut ? '' : model.slice(at + 1));
      });
      const batch = new Batch();
      for (const key of keys) batch.add(Buffer.from(key, 'latin1'));
      const expected = keys.map((_, i) => i).sort((a, b) => (flip | 1) * byUnits(keys[a], keys[b]));
      expect([...sortByBytes(batch.records, flip)]).toEqual(expected);
    }),
    5000,
  );
});

test('rows in order, in reverse or nearly so sort stably, whatever their line ends', () => {
  const shape = fc.record({
    repeats: fc.constantFrom(1, 1, 3, 500),
    reversed: fc.boolean(),
    strays: fc.array(fc.nat(999), { maxLength: 2 }),
    oddEnds: fc.array(fc.nat(999), { maxLength: 3 }),
    eol: fc.constantFrom('\n', '\r\n'),
    key: fc.constantFrom('0:text', '1:number', '1:number:desc'),
    unique: fc.boolean(),
  });
  const settings = fc.record({
    splitSize: fc.constantFrom(300, '3k', '1m'),
    memory: fc.constantFrom('5k', '1g'),
    mergeFactor: fc.constantFrom(2, 64),
  });
  return check(
    fc.asyncProperty(shape, settings, async ({ repeats, reversed, strays, oddEnds, eol, key, unique }, options) => {
      const rows = Array.from({ length: 1000 }, (_, i) => {
        const rank = strays.includes(i) ? (i * 7) % 1000 : reversed ? 999 - i : i;
        return `${1000 + Math.floor(rank / repeats)} ${i % 7}`;
      });
      const otherEol = eol === '\n' ? '\r\n' : '\n';
      const input = rows.map((row, i) => row + (i > 0 && oddEnds.includes(i) ? otherEol : eol)).join('');
      const { text } = await sortToText(input, { ...options, format: 'lines', keys: [key], unique, threads: 1 });

      const keyOf = (row) => (key === '0:text' ? row : row.slice(0, 4));
      const sorted = rows.toSorted((a, b) => (key.endsWith('desc') ? -1 : 1) * byUnits(keyOf(a), keyOf(b)));
      const kept = sorted.filter((row, i) => !unique || i === 0 || keyOf(row) !== keyOf(sorted[i - 1]));
      expect(text).toBe(kept.join(eol) + eol);
    }),
    120,
  );
});

test.each([1, 3])('unique keeps the first row of each key across splits, on %d threads', async (threads) => {
  // The first row's key never recurs, so it is lost if a rehearsal counts as having seen it.
  const values = [990, ...fc.sample(fc.noBias(fc.nat(44)), { seed: 3, numRuns: 60_000 })];
  const keyOf = (value) => `${'k'.repeat(value % 15)}${value}`;
  const rows = values.map((value, i) => `${keyOf(value)} ${i} ${'.'.repeat(50)}`);
  const { text, report } = await sortToText(asText(rows), {
    keys: ['1:text'],
    unique: true,
    splitSize: '64k',
    threads,
  });
  const firsts = [...new Set(values)].sort((a, b) => byUnits(keyOf(a), keyOf(b)));
  expect(text).toBe(asText(firsts.map((value) => rows[values.indexOf(value)])));
  expect(report.records.duplicates).toBe(rows.length - firsts.length);
});

test.each(['lines', 'paragraphs'])('%s that are in order give each part its first and last key', async (format) => {
  const records = Array.from({ length: 4000 }, (_, i) => `k${10_000 + i}`);
  const input = records.join(format === 'lines' ? '\r\n' : '\r\n\r\n');
  const { report } = await sortToParts(input, { format, partitions: 2, splitSize: '2k' });
  expect(report.parts.flatMap(({ firstKey, lastKey }) => [firstKey, lastKey])).toEqual(
    [0, 1999, 2000, 3999].map((i) => records[i]),
  );
});

test.each([1, 3])('pages that threads put into the pool outlast its spills, on %d threads', async (threads) => {
  // With six keys, the pages of the short rows are far larger than their splits, and overrun the budget.
  const values = fc.sample(fc.noBias(fc.nat(99_999)), { seed: 5, numRuns: 150_000 });
  const rows = values.map((value, i) => `${100_000 + value}${i % 50_000 < 15_000 ? '.'.repeat(60) : ''}`);
  const keys = Array(6).fill('1:text');
  const { text, report } = await sortToText(asText(rows), { keys, splitSize: '128k', memory: '8m', threads });
  expect(report.spilledRecords).toBeGreaterThan(rows.length / 2);
  expect(text === asText(rows.toSorted(byUnits))).toBe(true);
});

test.each([1, 3])('input a little past the budget spills only its start, on %d threads', async (threads) => {
  const rows = Array.from({ length: 100_000 }, (_, i) => `${10_000 + ((i * 7919) % 30_000)} ${i}${'.'.repeat(70)}`);
  const options = { keys: ['1:text'], splitSize: '32k', memory: '8m', threads };
  const { text, report } = await sortToText(asText(rows), options);
  expect(report.spilledRecords).toBeGreaterThan(0);
  expect(report.spilledRecords).toBeLessThan(0.6 * rows.length);
  expect(text === asText(rows.toSorted((a, b) => byUnits(a.slice(0, 5), b.slice(0, 5))))).toBe(true);
});

test('rows that each come a little late sort stably, in memory and across spills', () => {
  const options = fc.record({
    splitSize: fc.constantFrom('1k', '8k'),
    memory: fc.constantFrom('20k', '1g'),
    partitions: fc.constantFrom(1, 3),
  });
  const delays = fc.array(fc.nat(12), { minLength: 3, maxLength: 40 });
  return check(
    fc.asyncProperty(delays, fc.constantFrom(1, 4), options, async (late, repeats, options) => {
      const rows = Array.from({ length: 5000 }, (_, i) => {
        return `${10_100 + Math.floor(i / repeats) - late[i % late.length]} ${i % 7}`;
      });
      const { parts } = await sortToParts(asText(rows), { ...options, format: 'lines', keys: ['1:text'], threads: 1 });
      expect(parts.join('')).toBe(asText(rows.toSorted((a, b) => byUnits(a.slice(0, 5), b.slice(0, 5)))));
    }),
    30,
  );
});

test('no spill is larger than the budget, however many splits are on their way', async () => {
  const rows = Array.from({ length: 100_000 }, (_, i) => `${(i * 7919) % 100_000}${'.'.repeat(75)}`);
  const { log } = await sortToParts(asText(rows), { splitSize: '128k', memory: '1m', threads: 8, partitions: 1 });
  const spills = [...log.matchAll(/Spilling map output\n.*\n.* (\d+) bytes/g)].map(([, bytes]) => Number(bytes));
  expect(spills.length).toBeGreaterThan(6);
  expect(Math.max(...spills)).toBeLessThanOrEqual(2 ** 20);
});

test("a log's first entry is sorted by the stamp that the report gives for it", async () => {
  const entries = ['loading 10%\r2025-05-01 07:00:00 up\n2025-05-01 09:00:00 a', '2025-05-01 08:00:00 b'];
  const { parts, report } = await sortToParts(asText(entries), { format: 'log', partitions: 1 });
  expect(parts).toEqual([asText(entries)]);
  expect(report.parts[0].firstKey).toBe('2025-05-01 07:00:00');
});
