// With three threads or more, each opens its own group of small files. One thread reads them all in turn.
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { platform } from '../platform';
import { tempFile } from './jobs';

/** The guess opens up to 64 of them itself. */
const FILES = 150;
const rows = (file, row) => Array.from({ length: 20 }, (_, i) => row(((20 * file + i) * 7919) % 1009, file)).join('');
const lines = (file) => rows(file, (n) => `name${n} from ${file}\n`);
const table = (file) => `n,file\n${rows(file, (n) => `${n % 97 ? n : 'n/a'},${file}\n`)}`;
const except = (odd, usual) => (file) => odd[file] ?? usual(file);

const JOBS = {
  lines: ['txt', lines, { keys: ['1'] }],
  'a shuffle': ['txt', except({ 100: lines(100).repeat(900) }, lines), { shuffle: true, seed: 3 }],
  numbers: ['txt', (file) => rows(file, (n) => `${n} `), { top: 40 }],
  'empty files and other line ends': ['txt', except({ 0: '', 90: '', 100: 'b\r\na', 101: '\ufeffc\rd\r' }, lines), {}],
  'UTF-16': ['txt', (file) => Buffer.from(`\ufeffé${lines(file)}`, 'utf16le'), {}],
  'a file that inflates far': [
    'txt',
    except({ 90: gzipSync(lines(90).repeat(300)) }, lines),
    { shuffle: true, seed: 3 },
  ],
  tables: ['csv', except({ 90: 'n,file\n' }, table), { keys: ['n'] }],
  'a title above one table': ['csv', except({ 100: `Export\n${table(100)}` }, table), { keys: ['n'] }],
};

function folderOf(ending, contentOf) {
  const folder = path.dirname(tempFile('_SUCCESS', ''));
  for (let file = 0; file < FILES; file++)
    fs.writeFileSync(path.join(folder, `${1000 + file}.${ending}`), contentOf(file));
  return folder;
}

async function sort(folder, options, files = platform.files) {
  const output = { kind: 'file', path: tempFile('sorted', '') };
  const job = { inputs: [{ kind: 'file', path: folder }], output, options: { splitSize: '4k', ...options } };
  const { records, sightings, inputs } = await runJob(job, { platform: { ...platform, files } });
  return { text: fs.readFileSync(output.path, 'latin1'), records, sightings, inputs };
}

test.each(Object.keys(JOBS))('%s: the same output, counts and places on any number of threads', async (name) => {
  const [ending, contentOf, options] = JOBS[name];
  const folder = folderOf(ending, contentOf);
  const given = { format: ending === 'txt' && name !== 'numbers' ? 'lines' : undefined, ...options };
  expect(await sort(folder, { ...given, threads: 4 })).toEqual(await sort(folder, { ...given, threads: 1 }));
});

test.each([
  ['csv', except({ 110: 'other,names\n1,2\n', 120: 'n,file\n"' }, table), /lacks the header/],
  ['txt', except({ 110: Buffer.from('\ufeffa\n', 'utf16le') }, lines), /1000.txt is in .*1110.txt is in/],
  ['jsonl', except({ 110: '{"n":1}\n{"n":\n' }, (file) => rows(file, (n) => `{"n":${n}}\n`)), /JSON/],
])('the first fault in a later .%s file is reported as one thread would', async (ending, contentOf, message) => {
  const folder = folderOf(ending, contentOf);
  const keys = ending === 'txt' ? undefined : ['n'];
  const [many, one] = await Promise.all(
    [4, 1].map((threads) => sort(folder, { keys, threads }).catch((error) => error)),
  );
  expect(many.message).toMatch(message);
  expect(many.failure).toEqual(one.failure);
});

test('the coordinating thread leaves files to the others', async () => {
  const opened = new Set();
  const open = (name) => (opened.add(name), platform.files.open(name));
  // A script's tasks never run on that thread.
  const options = {
    script: tempFile('first.mjs', 'export const getPartition = () => 0;'),
    format: 'lines',
    threads: 4,
  };
  const inputs = [{ kind: 'file', path: folderOf('txt', (file) => lines(file).repeat(10)) }];
  const output = { kind: 'parts', dir: `${tempFile('out', '')}-parts` };
  const report = await runJob(
    { inputs, output, options },
    { platform: { ...platform, files: { ...platform.files, open } } },
  );
  expect(report.records.written).toBe(200 * FILES);
  expect(opened.size).toBeLessThan(FILES / 4);
});
