import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { MIN_RECUT_BYTES, recut, recutEarlierJob } from '../../../src/engine/job/recut';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { platform } from '../platform';
import { folderWith, sorted } from './scratch';

const ROWS = Math.ceil(MIN_RECUT_BYTES / 1000);
const padding = 'x'.repeat(1000);
const keyOf = (i) => (i % 97 === 0 ? 'N/A' : (i * 7919) % 500);
const rows = (row) => Array.from({ length: ROWS }, (_, i) => row(keyOf(i), i)).join('');
const TABLE = `\uFEFFn,note\r\n${rows((n, i) => `${n},"${i}\r\n${padding}"\r\n`)}`;

const jobOn = (input, options) => ({
  inputs: [{ kind: 'file', path: input }],
  output: { kind: 'parts', dir: path.join(folderWith(), 'out') },
  options: { threads: 1, ...options },
});

test.each([
  ['a.csv', TABLE, ['n:number']],
  ['a.jsonl', rows((n, i) => ` {"n": ${JSON.stringify(n)}, "note": "${i}${padding}"}\n`), ['n:number']],
  ['a.txt', rows((n, i) => `${n} ${i} ${padding}\n`), ['1:number:desc']],
  ['b.txt', rows((n, i) => `${n} ${i} ${padding}\r\n`), ['1:number']],
])('parts of %s that are cut anew are those of a sort', { timeout: 120_000 }, async (name, content, keys) => {
  const earlier = await sorted(name, content, { keys, partitions: 3 });
  const anywhere = fc.oneof(
    fc.integer({ min: -50, max: 550 }),
    fc.constantFrom(...earlier.report.boundaries.map(Number)),
  );
  const property = fc.asyncProperty(fc.uniqueArray(anywhere, { minLength: 1, maxLength: 8 }), async (values) => {
    const boundaries = values.sort((a, b) => (keys[0].endsWith('desc') ? b - a : a - b));
    const job = jobOn(earlier.dir, { keys, boundaries, threads: 1 + (values.length % 2) });
    const copied = await recut(job, { platform });
    const fresh = await runJob(jobOn(earlier.inputs[0].path, { keys, boundaries }), { platform });
    expect(copied.parts).toEqual(fresh.parts);
    expect(fs.readFileSync(path.join(job.output.dir, '_merge.log'), 'utf8')).toContain('anew by copying');
    expect((await verifyOutput(job.output.dir, earlier.inputs, {}, { platform })).fault).toBeUndefined();
  });
  await fc.assert(property, { seed: 19, numRuns: 8 });
});

test.each([
  ['a.md', `| n | note |\n| - | - |\n${rows((n) => `| ${n} | ${padding} |\n`)}\nThe end.\n`, {}],
  ['a.csv', `n,note\n${rows((n) => `${n},${padding}\n`)}# The end.\n`, { comment: '#' }],
])('what follows the rows of %s ends each new part once', { timeout: 60_000 }, async (name, content, options) => {
  const same = { keys: ['n:number'], ...options };
  const earlier = await sorted(name, content, same);
  const [again, fresh] = [earlier.dir, earlier.inputs[0].path].map((input) =>
    jobOn(input, { ...same, boundaries: [200] }),
  );
  expect((await runJob(again, { platform })).parts).toEqual((await runJob(fresh, { platform })).parts);
});

test('another order, a damaged part and a small output are left to the sort', { timeout: 60_000 }, async () => {
  const same = { keys: ['n:number'], boundaries: [100] };
  const { dir } = await sorted('a.csv', TABLE, { keys: same.keys });
  const attempt = async (input, options) => {
    const job = jobOn(input, { ...same, ...options });
    const report = await recut(job, { platform });
    expect(fs.readdirSync(path.dirname(job.output.dir))).toEqual(report ? ['out'] : []);
    return report;
  };
  expect(await attempt(dir)).toBeDefined();
  const others = [
    { keys: ['n:text'] },
    { keys: ['n:number:desc'] },
    { unique: true },
    { top: 5 },
    { spreadHotKeys: true },
  ];
  for (const options of others) expect(await attempt(dir, options), JSON.stringify(options)).toBeUndefined();
  expect(await attempt((await sorted('a.csv', 'n\n2\n1\n', { keys: same.keys })).dir)).toBeUndefined();

  const part = path.join(dir, 'part-r-00002');
  fs.writeFileSync(part, fs.readFileSync(part, 'utf8').replace('xx', 'xy'));
  expect(await attempt(dir)).toBeUndefined();
});

test('a job that is cut anew keeps its inputs and what it set aside', { timeout: 60_000 }, async () => {
  const earlier = await sorted('a.txt', `word\n${rows((_, i) => `${i}.${'7'.repeat(1000)}\n`)}`, { format: 'numbers' });
  const job = jobOn(earlier.dir, { format: 'numbers', boundaries: [10] });
  const { inputs, records, parts } = await recutEarlierJob(job, { platform });
  expect({ inputs, records }).toEqual({ inputs: earlier.report.inputs, records: earlier.report.records });
  expect(parts.map((part) => part.records)).toEqual([10, ROWS - 10]);
  expect((await verifyOutput(job.output.dir, earlier.inputs, {}, { platform })).fault).toBeUndefined();
});
