import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { version } from '../../../package.json';
import { createProgram } from '../../../src/cli/program';
import { sandbox } from '../output/sandbox';
import { CLI, expectOneError, runCli } from './run-cli';

const gnuSort = (args: string[]) =>
  spawnSync('sort', ['-s', ...args], { env: { ...process.env, LC_ALL: 'C' }, encoding: 'latin1' });
const hasGnuSort = /GNU coreutils/.test(gnuSort(['--version']).stdout ?? '');

// No word starts with a dot and a letter, or is NaN: GNU's order of those differs from release to release.
const WORDS = (
  '0 -0 7 007 -7 +7 10 1.5 1.50 -.5 2. 1e3 1E-2 1e 0x1F 0x.8p1 -inf Infinity 1,234 12abc - 2K 2k 1500K 1M 1m -1G 0K 1.5G ' +
  'jan Feb MARCH dec ja a A b B _x Z é É 1.9 1.10 1.2~rc1 v1.2 a01 a1 a1.tar.gz a1.5.zip a-1 "q" #c 99999999999999999999'
).split(' ');
const GAPS = [' ', ' ', '  ', '\t', ':', ':', ': ', '::', ''];

const word = fc.constantFrom(...WORDS);
const line = fc.oneof(
  word,
  fc.array(fc.tuple(fc.constantFrom(...GAPS), word), { maxLength: 4 }).map((pairs) => pairs.flat().join('')),
  fc.array(word, { minLength: 3, maxLength: 3 }).chain((words) => fc.constantFrom(words.join(' '), words.join(':'))),
);
const letters = fc
  .tuple(fc.constantFrom('', '', 'n', 'g', 'h', 'V', 'M'), fc.subarray(['b', 'f', 'r']))
  .map((parts) => parts.flat().join(''));
const field = fc.integer({ min: 1, max: 3 });
const byte = fc.constantFrom('', '', '', '.1', '.2');
const key = fc
  .tuple(field, byte, fc.constantFrom('', '', 'b'), fc.option(fc.tuple(fc.nat(1), byte)), fc.option(letters))
  .map(([from, first, blanks, to, own]) =>
    to ? `-k${from}${first}${blanks},${from + to[0]}${to[1]}${own ?? ''}` : `-k${from}${first}${own || 'b'}`,
  );
const flags = fc
  .tuple(
    letters.map((all) => `-s${all}`),
    fc.constantFrom([], [], ['-t:'], ['-t', ' '], ['--field-separator=\t']),
    fc.array(key, { maxLength: 2 }),
    fc.subarray(['-z', '-S1M', '--parallel=1']),
  )
  .map((parts) => parts.flat());

describe.runIf(hasGnuSort)('on plain lines', () => {
  test('any mix of flags sorts as LC_ALL=C sort -s does', async () => {
    const box = sandbox();
    const property = fc.asyncProperty(flags, fc.array(line, { maxLength: 40, size: 'max' }), async (args, lines) => {
      box.write('in', lines.map((text) => text + (args.includes('-z') ? '\0' : '\n')).join(''));
      await createProgram()
        .parseAsync([...args, box.at('in'), '-qo', box.at('out')], { from: 'user' })
        .catch((error) => {
          // A key that no line has is an error of ours.
          fc.pre(!/^No record has a/.test(error.message));
          throw error;
        });
      expect(fs.readFileSync(box.at('out'), 'latin1')).toBe(gnuSort([...args, box.at('in')]).stdout);
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 20), numRuns: Number(process.env.RUNS ?? 400) });
  });

  test.each(['-rn', '-n', '-k2,2n -k1,1r', '-V'])('%s agrees across spills and threads', async (args) => {
    const rows = Array.from({ length: 60_000 }, (_, i) =>
      i % 50 ? `${(i * 7919) % 5003}` : WORDS[(i / 50) % WORDS.length],
    );
    const box = sandbox({
      in: rows.map((row, i) => (args.includes('-k') ? `${row} ${i % 97}\n` : `${row}\n`)).join(''),
    });
    const { stderr } = await runCli(box, `${args} -S 64K --parallel=2 -T . in -qo out`);
    expect(stderr).toBe('');
    expect(fs.readFileSync(box.at('out'), 'latin1')).toBe(gnuSort([...args.split(' '), box.at('in')]).stdout);
  });
});

const FILES = {
  a: '10 x\n9 y\n',
  b: '1\n5\n',
  'a.csv': 'name,price\n"b, c",$10\na,$9\nd,\n',
};

test.each([
  ['--numeric-sort a', '9 y\n10 x\n'],
  ['--sort=numeric --reverse b', '5\n1\n'],
  ['-m -n b b', '1\n1\n5\n5\n'],
  ['-r -k 2 a', '9 y\n10 x\n'],
  ['-t, -k2,2n a.csv', 'name,price\na,$9\n"b, c",$10\nd,\n'],
  ['-r -k price a.csv', 'name,price\n"b, c",$10\na,$9\nd,\n'],
  ['-r a.csv', 'name,price\nd,\n"b, c",$10\na,$9\n'],
])('%s', async (args, stdout) => expect(await runCli(sandbox(FILES), args)).toMatchObject({ code: 0, stdout }));

test('-R keeps every line, in an order that the seed repeats', async () => {
  const lines = Array.from({ length: 100 }, (_, i) => `${100 + i}\n`);
  const box = sandbox({ in: lines.join('') });
  const { stdout } = await runCli(box, '-R --seed 1 in');
  expect(stdout).not.toBe(lines.join(''));
  expect(stdout.split(/^/m).sort()).toEqual(lines);
  expect((await runCli(box, '-R --seed 1 in')).stdout).toBe(stdout);
});

test('-c names the first line that is out of order, however late', async () => {
  const sorted = Array.from({ length: 400_000 }, (_, i) => `${i}\n`).join('');
  const box = sandbox({ sorted, late: `${sorted}7\n`, twice: '1\n1\n' });
  expect(await runCli(box, '-cn sorted')).toMatchObject({ code: 0, stdout: '', stderr: '' });
  const { code, stderr } = await runCli(box, '-cn late');
  expect([code, stderr]).toEqual([1, `${box.at('late')}, line 400001: "7" is out of order.\n`]);
  expect(await runCli(box, '--check=quiet sorted')).toMatchObject({ code: 1, stderr: '' });
  expect([(await runCli(box, '-c twice')).code, (await runCli(box, '-cu twice')).code]).toEqual([0, 1]);
});

test.each([
  ['-d a', /--dictionary-order is not supported.*0:dictionary/],
  ['--batch-size=4 a', /--merge-factor/],
  ['--debug a', /no equivalent/],
  ['-k1,1d a', /-k1,1d is not supported/],
  ['-nV a', /-n and -V are different orders/],
  ['-k0,1 a', /count from 1/],
  ['-k1.2,1.3 a.csv', /--format lines/],
  ['-S lots a', /-S must be a size/],
  ['-c a -o b', /no use for --output/],
])('%s is refused', async (args, message) => expectOneError(await runCli(sandbox(FILES), args), message));

test('-h and -V alone sort what is piped in, and else give the help and the version', async () => {
  expect((await runCli(sandbox(), '-h', { stdin: '1G\n2K\n' })).stdout).toBe('2K\n1G\n');
  const ask = (flag: string) =>
    spawnSync(process.execPath, [CLI, flag], { stdio: ['ignore', 'pipe'], encoding: 'utf8' });
  expect(ask('-V').stdout).toBe(`${version}\n`);
  const help = ask('-h').stdout.split('\n');
  expect(help[0]).toMatch(/^Usage/);
  expect(help.length).toBeLessThan(50);
  expect(help.filter((text) => text.length > 80)).toEqual([]);
});
