import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSkewed } from '../../../src/engine/base/partitioning';
import { balance } from '../../../src/engine/partition/balanced';
import { asText, sortToParts, sortToText } from './jobs';

/** The sizes of the parts for keys with these numbers of records. */
async function partSizes(counts, partitions) {
  const edges = counts.reduce((all, count) => [...all, all.at(-1) + count], [0]);
  const groupAt = (rank) => ({ from: edges.findLast((edge) => edge <= rank), to: edges.find((edge) => edge > rank) });
  const starts = [0, ...(await balance(edges.at(-1), partitions, groupAt)), edges.at(-1)];
  expect(starts.every((start) => edges.includes(start))).toBe(true);
  return starts.slice(1).map((start, i) => start - starts[i]);
}

const ones = (count) => Array(count).fill(1);

test.each([
  [ones(22), 4, [5, 6, 5, 6]],
  [[700, ...ones(300)], 4, [700, 100, 100, 100]],
  [[...ones(100), 700, ...ones(200)], 4, [100, 700, 100, 100]],
  [[500, 300, ...ones(200)], 4, [500, 300, 100, 100]],
  [[1, 100, ...ones(50)], 2, [101, 50]],
])('a hot key gets a part of its own, and the rest is shared evenly (%#)', async (counts, partitions, sizes) => {
  expect(await partSizes(counts, partitions)).toEqual(sizes);
});

test('there are fewer parts than asked for only if there are fewer keys, and none is empty', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 500 })), {
        minLength: 1,
        maxLength: 40,
      }),
      fc.integer({ min: 1, max: 30 }),
      async (counts, partitions) => {
        const sizes = await partSizes(counts, partitions);
        expect(sizes.length).toBe(Math.min(partitions, counts.length));
        expect(Math.min(...sizes)).toBeGreaterThan(0);
      },
    ),
    { seed: 1, numRuns: 2000 },
  ));

test.each([
  ['differ early', (i) => `${i}`.padEnd(20_000, 'x'), 50],
  ['differ late', (i) => `${'x'.repeat(3000)}${i}`.padEnd(20_000, 'y'), 50],
  ['differ past the limit', (i) => `${i % 2}${'x'.repeat(70_000)}${i}`, 2],
])('long keys that %s give short boundaries, which make the same parts again', async (_, lineOf, count) => {
  const input = asText(Array.from({ length: 100 }, (_, i) => lineOf(100 + i)));
  for (const keys of [['0:text'], ['0:text:desc']]) {
    const { parts, report, dir } = await sortToParts(input, { keys, partitions: 50 });
    expect(parts.length).toBe(count);
    expect(fs.statSync(path.join(dir, '_report.json')).size).toBeLessThan(2 ** 20);
    expect((await sortToParts(input, { keys, boundaries: report.boundaries })).parts).toEqual(parts);
  }
});

test('a boundary among unreadable keys is marked, and can be given again', async () => {
  const input = asText(['1', '2', 'X', 'X', 'Y', 'Y']);
  const options = { format: 'lines', keys: ['0:number'] };
  const { parts, report } = await sortToParts(input, { ...options, partitions: 3 });
  expect([parts, report.boundaries]).toEqual([
    ['1\n2\n', 'X\nX\n', 'Y\nY\n'],
    ['?X', '?Y'],
  ]);
  expect((await sortToParts(input, { ...options, boundaries: report.boundaries })).parts).toEqual(parts);
  await expect(sortToParts(input, { ...options, boundaries: ['X'] })).rejects.toThrow('does not fit the key');
});

test.each([
  ['a b\nc d\n', { keys: ['3'] }, 'No record has a value in field "3"'],
  ['a b\nc d\n', { keys: ['1', '3'] }, 'No record has a value in field "3"'],
  ['a b\nc d\n', { keys: ['2:date'] }, 'No record has a readable date in field "2"'],
  ['a b\nc d\n', { format: 'numbers' }, 'No record has a readable number'],
])('a job with nothing to sort by is refused (%#)', async (input, options, message) => {
  await expect(sortToText(input, options)).rejects.toThrow(message);
});

test('parts that are as even as whole records allow are not skewed', () => {
  expect([2, 3].map((largest) => isSkewed(largest, 5, 4))).toEqual([false, true]);
  expect([374, 375].map((largest) => isSkewed(largest, 1000, 4))).toEqual([false, true]);
});
