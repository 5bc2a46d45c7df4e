import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import type { JobOptions } from '../../../src/engine/base/options';
import { runJob } from '../../../src/engine/job/run-job';
import { folderOf } from './folder';
import { failureOf } from './read-all';
import { platform } from '../platform';

const context = { platform };

async function sort(contents: Record<string, string | Uint8Array>, options: JobOptions = {}) {
  const { dir, inputs } = folderOf(contents);
  const output = path.join(dir, 'sorted');
  await runJob({ inputs, options, output: { kind: 'file', path: output } }, context);
  return fs.readFileSync(output);
}

const CASES = new Map(
  fs
    .readFileSync('test/fixtures/user-cases.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((userCase) => [userCase.id, userCase]),
);

test.each<[string, JobOptions]>([
  ['negative-prefix', { keys: ['1'] }],
  ['byte-order', {}],
  ['locale-romanian', { keys: ['0:locale'], locale: 'ro' }],
  ['final-newline', {}],
  ['paragraph-records', { format: 'paragraphs' }],
  ['mixed-eol', {}],
  ['csv-header-numeric', { keys: ['km:desc'] }],
  ['csv-multiline', { keys: ['id:number'] }],
  ['log-merge', {}],
  ['sort-by-key-only', { keys: ['1'] }],
])('user case %s, whole and at every split size with spills', async (id, options) => {
  const { input, expected } = CASES.get(id);
  const contents = typeof input === 'string' ? { input } : input;
  const sorted = expected.records?.map((record: string) => `${record}\r\n`).join('') ?? expected;
  expect((await sort(contents, options)).toString()).toBe(sorted);
  for (let splitSize = 1; splitSize <= 40; splitSize++) {
    expect((await sort(contents, { ...options, splitSize, memory: 1 })).toString()).toBe(sorted);
  }
});

const table = (...rows: string[]) => ['Städte', 'name;km', ...rows, ''].join('\n');

test.each<[string, (text: string) => string | Uint8Array, JobOptions?]>([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['UTF-8 with a mark', (text) => `\ufeff${text}`],
  ['UTF-16', (text) => iconv.encode(text, 'utf16be', { addBOM: true })],
  ['Windows-1252', (text) => iconv.encode(text, 'windows1252'), { encoding: 'windows1252' }],
  ['Windows-1252, undeclared', (text) => iconv.encode(text, 'windows1252')],
])('a table saved as %s comes back so', async (_, save, options) => {
  const sorted = await sort({ 'a.csv': save(table('Köln;10', '"Zü\nrich";9,5')) }, { keys: ['km'], ...options });
  expect(sorted).toEqual(Buffer.from(save(table('"Zü\nrich";9,5', 'Köln;10'))));
});

test.each([
  ['a.csv', 'id,note\n', '1,"a\nb"\n', '2,"open\n', 40_002],
  ['a.csv.gz', 'id,note\n', '1,"a\nb"\n', '2,"open\n', 40_002],
  ['a.jsonl', '', '{"id":1}\n\n', '{"id":2,}\n', 40_001],
])('a fault deep in %s is given its line', async (name, header, good, bad, line) => {
  const content = header + good.repeat(20_000) + bad;
  const failure = await failureOf(
    sort({ [name]: name.endsWith('.gz') ? gzipSync(content) : content }, { keys: ['id'] }),
  );
  expect(failure?.place).toMatchObject({ input: expect.stringContaining(name), line });
});

test('an output folder is an input, with its header once', async () => {
  const { dir, inputs } = folderOf({ 'a.csv': 'name,town\nc,x\na,z\nb,y\n' });
  const [parts, whole] = [path.join(dir, 'parts'), path.join(dir, 'whole')];
  await runJob({ inputs, options: { partitions: 3 }, output: { kind: 'parts', dir: parts } }, context);
  const again = { inputs: [{ kind: 'file' as const, path: parts }], options: { keys: ['2'] } };
  await runJob({ ...again, output: { kind: 'file', path: whole } }, context);
  expect(fs.readFileSync(whole, 'utf8')).toBe('name,town\nc,x\nb,y\na,z\n');
});
