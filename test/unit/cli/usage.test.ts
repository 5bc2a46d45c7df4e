import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { version } from '../../../package.json';
import { flagOf } from '../../../src/cli/flags';
import { OPTION_NAMES } from '../../../src/engine/base/options';
import { asLines, sandbox } from '../output/sandbox';
import { CLI, expectOneError, runCli } from './run-cli';

const SAMPLE = fs.readFileSync(new URL('../../../media/samples/numbers.txt', import.meta.url));
const posix = process.platform !== 'win32';

test('sorts standard input to standard output, and tells how it read on standard error', async () => {
  const { code, stdout, stderr } = await runCli(sandbox(), '', { stdin: '10\n9\n007\n' });
  expect({ code, stdout }).toEqual({ code: 0, stdout: '007\n9\n10\n' });
  expect(stderr).toMatch(/^Read as /);
});

test('takes several keys, - among files, and flags after the inputs', async () => {
  const box = sandbox({ 'a.csv': 'b,1\na,1\n' });
  const outcome = await runCli(box, 'a.csv - --no-header -k 1 --key 2:number:desc --quiet', { stdin: 'a,10\n' });
  expect(outcome).toMatchObject({ code: 0, stdout: 'a,10\na,1\nb,1\n', stderr: '' });
});

test('--output may be the input, whose lines then stay lines', async () => {
  const box = sandbox({ list: '3 1\n2 9\n' });
  expect(await runCli(box, 'list --output list')).toMatchObject({ code: 0, stdout: '' });
  expect([box.list(), box.read('list')]).toEqual([['list'], '2 9\n3 1\n']);
});

test.runIf(posix)('a named pipe and the name of standard output are written, not replaced', async () => {
  const box = sandbox({ in: 'b\na\n', log: 'earlier\n' });
  execFileSync('mkfifo', [box.at('pipe')]);
  const [, piped] = await Promise.all([runCli(box, 'in -o pipe'), fs.promises.readFile(box.at('pipe'), 'utf8')]);
  expect([piped, fs.statSync(box.at('pipe')).isFIFO()]).toEqual(['a\nb\n', true]);
  await runCli(box, 'in -o /dev/stdout', { command: ['sh', '-c', '"$@" >> log', 'sh', process.execPath, CLI] });
  expect(box.read('log')).toBe('earlier\na\nb\n');
});

test('--parts shows boundaries, parts and verdict, and --overwrite replaces them', async () => {
  const box = sandbox({ in: SAMPLE });
  const { stderr } = await runCli(box, 'in --boundaries 50,100,150 --parts out');
  expect(stderr).toContain('Boundaries: 50, 100, 150\n  part-r-00000  36 records   18.0%  0 to 49\n');
  expect(stderr).toContain('Wrote 200 records in 4 parts to out. The output is totally ordered.');
  expectOneError(await runCli(box, 'in --parts out'), /already exists.*--overwrite/);
  const hashed = await runCli(box, 'in --partitioner hash --partitions 2 --parts out --overwrite');
  expect(hashed.stderr).toMatch(/not totally ordered: part-r-00000 ends with \d+, and part-r-00001 starts with 1/);
  expect([box.list(), box.parts('out').length]).toEqual([['in', 'out'], 2]);
});

test('what was skipped or unreadable is counted, with its first places', async () => {
  const box = sandbox({ in: '1\n2 oops\n', 't.csv': 'n\n5\nlots\n' });
  expect((await runCli(box, 'in --format numbers --parts out')).stderr).toMatch(
    /1 record .* _skipped:\n.*in, line 2: "oops"/,
  );
  expect((await runCli(box, 't.csv --key n:number')).stderr).toMatch(/1 record .* unreadable .*\n.*line 3: "lots"/);
});

test('the remedy for skew is given as flags, which work', async () => {
  const box = sandbox({ in: asLines([1, 2, ...Array(1000).fill(5), 9]) });
  const { stderr } = await runCli(box, 'in --parts skewed');
  const flags = /Run it with (--[^.]*?)(?: and without .*)?\.$/m.exec(stderr)?.[1];
  expect(flags).toContain('--spread-hot-keys');
  await runCli(box, `in --parts even ${flags}`);
  expect(Math.max(...box.parts('even').map((part) => part.length / 2))).toBeLessThan(260);
});

test('JSON boundaries keep big integers exact', async () => {
  const box = sandbox({ in: '9007199254740993\n9007199254740992\n' });
  await runCli(box, 'in --boundaries [9007199254740993] --parts out');
  expect(box.parts('out')).toEqual(['9007199254740992\n', '9007199254740993\n']);
});

test.each(['points.json', '_partition.lst'])('boundaries exported to %s make the same parts again', async (file) => {
  const box = sandbox({ in: SAMPLE });
  await runCli(box, `in --partitions 5 --parts first --export-boundaries ${file}`);
  expect(box.read(file).startsWith('SEQ')).toBe(file.endsWith('.lst'));
  await runCli(box, `in --boundaries-file ${file} --parts second`);
  expect(box.parts('second')).toEqual(box.parts('first'));
  expect(box.parts('second')).toHaveLength(5);
});

test.each([
  ['missing', /missing.*no such file/],
  ['in --partitons 3', /unknown option '--partitons'.*--partitions/],
  ['in --key', /argument missing/],
  ['in --memory lots', /"lots" is not valid.*Change --memory/],
  ['in --merge-factor 1', /2 or more.*--merge-factor/],
  ['in --partitions 1001 --parts out', /1 to 1000.*--partitions/],
  ['in --partitions 2', /--partitions is for a folder of parts/],
  ['in --boundaries 5 --output out', /--boundaries is for a folder of parts/],
  ['in --output a --parts b', /cannot be used with/],
  ['in --parts=', /--parts is empty/],
  ['in --boundaries 9,5 --parts out', /sort order.*--boundaries/],
  ['in --boundaries [5, --parts out', /not a JSON list/],
  ['in --boundaries-file in --parts out', /Cannot take boundaries from in/],
  ['in --key 0:desc --parts out --export-boundaries p.lst', /descending/],
  ['in --hash-field 0 --parts out --export-boundaries p.json', /hash partitioner has no boundaries/],
  ['in --parts out --export-boundaries in', /is an input/],
  ['in --parts out --export-boundaries none/p.json', /no such file or folder/],
  ['in --parts out --export-boundaries out/p.json', /lies in the output folder/],
  ['. --parts out', /read its own output/],
  ['verify', /missing required argument/],
  ['verify none', /none.*no such file/],
  ['verify .', /has no part files/],
])('"%s" gets one message, and leaves nothing', async (args, message) => {
  const box = sandbox({ in: '2\n1\n' });
  expectOneError(await runCli(box, args), message);
  expect([box.list(), box.read('in')]).toEqual([['in'], '2\n1\n']);
});

test('verify exits with 0, or with 1 and the place of the fault', async () => {
  const box = sandbox({ in: '4\n3\n2\n1\n' });
  await runCli(box, 'in --partitions 2 --parts out');
  expect(await runCli(box, 'verify out in --quiet')).toMatchObject({ code: 0, stdout: '', stderr: '' });
  box.write('out/part-r-00001', '4\n3\n');
  expect(await runCli(box, 'verify out')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/part-r-00001, line 2: Out of order/),
  });
});

test('--help has every option, and examples that run', async () => {
  const box = sandbox({
    'names.txt': 'b\na\n',
    'numbers.txt': SAMPLE,
    'sales.csv': 'region,price\nnorth,5\neast,7\n',
    'events.jsonl.gz': zlib.gzipSync('{"user":{"id":2}}\n{"user":{"id":1}}\n'),
  });
  const { code, stdout: help } = await runCli(box, '--help');
  expect(code).toBe(0);
  for (const option of OPTION_NAMES) expect(help.split(/[\s,]+/)).toContain(flagOf(option));
  const examples = [...help.matchAll(/^ {2}total-sort (.*)/gm)];
  expect(examples.length).toBeGreaterThan(3);
  for (const [, args] of examples) expect(await runCli(box, args), args).toMatchObject({ code: 0 });
  expect((await runCli(box, '--version')).stdout).toBe(`${version}\n`);
});

test('the summary of a count tells keys from records', async () => {
  const { stderr } = await runCli(sandbox(), '--format words --count --top 1', { stdin: 'a a a b b c\n' });
  expect(stderr).toBe('Read as words, whole record as text.\nWrote the counts of 1 key.\n');
});
