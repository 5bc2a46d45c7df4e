import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { asRecords, asText, fixtures, sortToParts, userCase } from './jobs';

const rangeJob = (...names) => fs.readFileSync(path.join(fixtures, 'hadoop/range-job', ...names));
const sample = rangeJob('sample', 'input.txt');
const boundaries = [50, 100, 150];
const hadoopParts = (name) =>
  [0, 1, 2, 3].map((part) => rangeJob(name, 'output', `part-r-0000${part}`).toString().replaceAll('\t', ''));

test.each(['sample', 'empty-partitions', 'empty-input'])("the parts of %s are Hadoop's, less its tab", async (name) => {
  const { parts, dir } = await sortToParts(rangeJob(name, 'input.txt'), { boundaries });
  expect(parts).toEqual(hadoopParts(name));
  expect(fs.readdirSync(dir).sort().slice(0, 3)).toEqual(['_SUCCESS', '_merge.log', '_report.json']);
});

test("every kind of blank separates numbers, and parts take the file's BOM and line ending", async () => {
  const { parts } = await sortToParts(rangeJob('line-endings', 'input.txt'), { boundaries });
  expect(parts).toEqual(hadoopParts('line-endings').map((part) => `\uFEFF${part.replaceAll('\n', '\r\n')}`));
});

test.each(['range', 'hash'])(
  'with %s, words that are not numbers go to _skipped with their places',
  async (partitioner) => {
    const options = { format: 'numbers', partitioner, boundaries, splitSize: 4 };
    const { parts, read, report } = await sortToParts('5 007\n+3 abc 60\n\n 12x\n', options);
    expect(asRecords(parts.join('')).sort()).toEqual(['+3', '007', '5', '60']);
    expect(read('_skipped')).toBe('12x\nabc\n');
    expect(report.records).toEqual({ read: 6, written: 4, skipped: 2, duplicates: 0, unreadableKeys: 0 });
    expect(report.sightings.skipped).toMatchObject([
      { text: 'abc', place: { line: 2, column: 4 } },
      { text: '12x', place: { line: 4, column: 2 } },
    ]);
  },
);

describe('each branch of the final merge, through the engine', () => {
  const everyTime = ['disk', 'memory'];
  test.each([
    ['all retained', {}, [...everyTime, 'final'], /Merging 8 segments, \d+ bytes from memory into reduce/],
    [
      'memory merged to disk',
      { reduceBufferPercent: 0 },
      ['spill', ...everyTime, 'final'],
      /Merged 8 segments, \d+ bytes to disk/,
    ],
    [
      'disk beside retained memory',
      { memory: 800, splitSize: 90 },
      [...everyTime, 'final'],
      /Merging 1 files, \d+ bytes from disk/,
    ],
    [
      'memory kept for the first pass',
      { memory: 0, splitSize: 180, mergeFactor: 2 },
      ['keep', ...everyTime, 'pass', 'final'],
      /Keeping 1 segments.*\n(.*\n){3}Merging 3 intermediate segments out of a total of 4/,
    ],
  ])('%s', async (_, options, ops, logged) => {
    const { parts, report, log } = await sortToParts(sample, { boundaries, ...options });
    expect(parts).toEqual(hadoopParts('sample'));
    expect(report.merges[1].steps.map(({ op }) => op)).toEqual(ops);
    expect(log).toMatch(logged);
    expect(report.spilledRecords > 0).toBe(Object.keys(options).length > 0);
  });
});

test('many-spills', async () => {
  const numbers = Array.from({ length: 25 }, (_, i) => i + 1);
  const options = { partitions: 1, memory: 0, splitSize: 1, mergeFactor: 10 };
  const { parts, report } = await sortToParts(asText(numbers.toReversed()), options);
  const fanIns = report.merges[0].steps.filter(({ op }) => op === 'pass' || op === 'final').map(({ count }) => count);
  expect(parts).toEqual([asText(numbers)]);
  expect(fanIns).toEqual(userCase('many-spills').expected.mergeFanIns);
});

test("a small job's trace takes each segment's records in the order of the part, and steps point at their log lines", async () => {
  const { parts, report, log } = await sortToParts(sample, { boundaries, memory: 200, splitSize: 40, mergeFactor: 3 });
  report.merges.forEach(({ steps, segments }, part) => {
    const { trace, members } = steps.at(-1);
    expect(trace.map(({ key }) => key)).toEqual(asRecords(parts[part]));
    for (const member of members) {
      expect(trace.filter(({ segment }) => segment === member)).toHaveLength(
        segments.find(({ id }) => id === member).records,
      );
    }
    const pass = steps.find(({ op }) => op === 'pass');
    expect(log.split('\n')[pass.logLines[0]]).toBe(
      `Merging ${pass.count} intermediate segments out of a total of ${pass.of}`,
    );
  });
});

test('a large job has no trace, and lists its many memory segments as one', async () => {
  const { report } = await sortToParts(asText(Array.from({ length: 3000 }, (_, i) => i % 7)), {
    partitions: 1,
    splitSize: 60,
  });
  const [{ segments, steps }] = report.merges;
  expect(segments).toMatchObject([{ id: 'm0', records: 3000, groupSize: 100 }]);
  expect(steps.at(-1)).toMatchObject({ members: ['m0'], count: 100 });
  expect(steps.at(-1).trace).toBeUndefined();
});
