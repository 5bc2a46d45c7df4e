// Threads read a large file in blocks. The same text in memory is read by the coordinating thread alone.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { platform } from '../platform';
import { tempFile } from './jobs';

const scattered = (i) => (i * 7919) % 100_003;
const rows = (row, count = 40_000) => Array.from({ length: count }, (_, i) => row(i, scattered(i))).join('');
const stamp = (n) => new Date(17e11 + 1000 * n).toISOString();
const line = (i, n) => `name${n} and some more words ${i % 5}\n`;

const JOBS = {
  'numbers.txt': [rows((i, n) => `${n}${n % 9 === 8 ? '\n' : ' '}`, 200_000)],
  'one-line.txt': [rows((_, n) => `${n} `, 200_000), { format: 'numbers' }],
  'crlf.txt': [rows(line).replaceAll('\n', '\r\n').slice(0, -2)],
  'shuffled.txt': [rows(line), { shuffle: true, seed: 5 }],
  'top.txt': [rows(line), { top: 7 }],
  'long-line.txt': [
    `${rows(line, 20_000)}${'long '.repeat(60_000)}\n${rows(line, 20_000)}`,
    { shuffle: true, seed: 5 },
  ],
  'quoted.csv': [
    `id,note,n\n${rows((i, n) => `${i},"one\n""${i}"",\ntwo",${i % 999 ? n : 'n/a'}\n`)}`,
    { keys: ['n'] },
  ],
  'array.json': [
    `{ "all": [\n${rows((i, n) => `  { "n": ${n}, "s": "],\\"${i}" },\n`)}  { "n": 0 }\n] }\n`,
    { keys: ['n'] },
  ],
  'traces.log': [rows((i, n) => `${stamp(n)} INFO ${i}\n${i % 3 ? '' : '  at here\n\n  at there\n'}`)],
  'paragraphs.txt': [rows((i, n) => `${line(i, n)}${i}\n\n`), { format: 'paragraphs' }],
};

async function sort(input, options, files = platform.files) {
  const output = { kind: 'file', path: tempFile('sorted', '') };
  const job = { inputs: [input, input], output, options: { ...options, splitSize: '64k' } };
  const report = await runJob(job, { platform: { ...platform, files } });
  return { text: fs.readFileSync(output.path, 'utf8'), records: report.records, sightings: report.sightings };
}

test.each(Object.keys(JOBS))('%s comes out as it does from memory, with the same places', async (name) => {
  const [text, options] = JOBS[name];
  const path = tempFile(name, text);
  const expected = await sort({ kind: 'text', name: path, text }, { ...options, threads: 1 });
  for (const tuning of [{ threads: 1 }, { threads: 4 }, { threads: 3, memory: '600k' }]) {
    const { text, ...counts } = await sort({ kind: 'file', path }, { ...options, ...tuning });
    expect({ ...counts, text: text === expected.text }).toEqual({ ...expected, text: true });
  }
});

test('a fault deep in a file is named by its line', async () => {
  const path = tempFile(
    'rows.jsonl',
    rows((i, n) => (i === 30_000 ? '{"n": oops\n' : `{"n": ${n}, "pad": "0123456789"}\n`)),
  );
  await expect(sort({ kind: 'file', path }, { keys: ['n'], threads: 3 })).rejects.toMatchObject({
    failure: { place: { input: path, line: 30_001 } },
  });
});

test('a file that is cut while its blocks are read is refused', async () => {
  const path = tempFile('lines.txt', rows(line));
  const read = (file, into, at, length, position) => {
    if (position > 400_000) fs.truncateSync(path, 600_000);
    return platform.files.read(file, into, at, length, position);
  };
  await expect(sort({ kind: 'file', path }, { threads: 1 }, { ...platform.files, read })).rejects.toThrow(
    /changed while/,
  );
});
