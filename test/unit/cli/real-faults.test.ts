import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { type Sandbox, sandbox, shuffledNumbers } from '../output/sandbox';
import { CLI, expectOneError, limited, runCli, startCli } from './run-cli';

const { input, sorted } = shuffledNumbers(400_000);
const SPILLING = '--memory 64k --split-size 32k --temp-dir temp';
const NOBODY = { uid: 65534, gid: 65534 };
const EARLIER = { 'out/part-r-00000': 'old\n', 'out/_SUCCESS': '' };

function workplace(files: Record<string, string | Uint8Array> = {}) {
  const box = sandbox({ in: input, ...files });
  fs.mkdirSync(box.at('temp'));
  return box;
}

function expectUntouched(box: Sandbox, ...others: string[]) {
  expect([box.list(), box.list('temp')]).toEqual([['in', 'temp', ...others].sort(), []]);
  expect(box.read('in') === input).toBe(true);
}

const staged = (box: Sandbox) => box.list().filter((name) => name.startsWith('.total-sort-'));

/** A job that has taken its input and staged its output, and waits for more input. */
async function jobInMidair(box: Sandbox, args: string) {
  const before = staged(box).length;
  const job = startCli(box, `${args} ${SPILLING}`);
  await new Promise((resolve) => job.child.stdin.write(input, resolve));
  await vi.waitFor(() => expect(staged(box)).toHaveLength(before + 1), 60_000);
  return job;
}

describe.runIf(process.platform !== 'win32')('on a POSIX system', () => {
  const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

  test.runIf(canMount).each([
    [`in -o in ${SPILLING}`, /temporary files in .*temp: the disk is full.*--temp-dir/],
    ['in --parts temp/out', /temp.out.part-r-\d+: the disk is full/],
  ])('a full disk fails "%s", and is left empty (needs Linux user namespaces)', async (args, message) => {
    const box = workplace();
    const script = 'mount -t tmpfs -o size=256k none temp && "$@"; code=$?; ls -A temp; exit $code';
    const command = ['unshare', '-rm', 'sh', '-c', script, 'sh', process.execPath, CLI];
    expectOneError(await runCli(box, args, { command }), message);
    expectUntouched(box);
  });

  test.runIf(fs.existsSync('/dev/full'))('a full standard output is an error', async () => {
    const command = ['sh', '-c', '"$@" > /dev/full', 'sh', process.execPath, CLI];
    expectOneError(await runCli(workplace(), 'in', { command }), /standard output: the disk is full/);
  });

  test.each([
    ['in --parts temp/out', /temp.out: permission is denied/],
    ['in --output in', /Cannot write .*in: permission is denied/],
    [`in ${SPILLING}`, /temp: permission is denied.*--temp-dir/],
  ])('an unwritable place fails "%s"', async (args, message) => {
    // Root may write anywhere, so root's test runs as nobody, who may not be able to read the checkout.
    const box = workplace({ 'cli.js': fs.readFileSync(CLI) });
    fs.chmodSync(box.dir, 0o777);
    fs.chmodSync(box.at('temp'), 0o555);
    fs.chmodSync(box.at('in'), 0o444);
    const user = process.getuid?.() === 0 ? NOBODY : {};
    expectOneError(
      await runCli(box, `${args} --threads 1`, { command: [process.execPath, 'cli.js'], ...user }),
      message,
    );
    expectUntouched(box, 'cli.js');
  });

  test.runIf(process.getuid?.() === 0)('a group that cannot be kept passes no rights on (needs root)', async () => {
    const box = workplace({ 'cli.js': fs.readFileSync(CLI), secret: 'b\na\n' });
    fs.chmodSync(box.dir, 0o777);
    fs.chownSync(box.at('secret'), NOBODY.uid, 1234);
    fs.chmodSync(box.at('secret'), 0o640);
    await runCli(box, 'secret -o secret --threads 1', { command: [process.execPath, 'cli.js'], ...NOBODY });
    expect([box.read('secret'), box.mode('secret')]).toEqual(['a\nb\n', 0o600]);
  });

  test.each([
    ['in -o in', /in: the file-size limit/],
    [`in --parts out ${SPILLING}`, /temp: the file-size limit.*--temp-dir/],
  ])('a file-size limit fails "%s"', async (args, message) => {
    const box = workplace();
    expectOneError(await runCli(box, args, limited('-f 100')), message);
    expectUntouched(box);
  });

  test('64 file handles are enough for thousands of runs and hundreds of parts', async () => {
    const small = shuffledNumbers(20_000);
    const box = workplace({ in: small.input });
    const args = 'in --parts out --partitions 200 --memory 1b --split-size 50b --merge-factor 5000 --threads 2 -q';
    expect(await runCli(box, args, limited('-n 64'))).toMatchObject({ code: 0, stderr: '' });
    expect(JSON.parse(box.read('out/_report.json')).spilledRecords).toBeGreaterThan(19_000);
    expect(box.parts('out')).toHaveLength(200);
    expect(box.parts('out').join('') === small.sorted).toBe(true);
  });

  test.each([
    ['SIGINT', '--parts out --threads 1'],
    ['SIGTERM', '--output in --threads 2'],
    ['SIGHUP', '--threads 2 --output in'],
  ] as const)('%s during "%s" cleans up and ends the process by that signal', async (signal, args) => {
    const box = workplace();
    const { child, ended } = await jobInMidair(box, args);
    child.kill(signal);
    expect(await ended).toMatchObject({ signal, stderr: '' });
    expectUntouched(box);
  });

  test('SIGINT ends a script that never returns', async () => {
    const spin = "exports.getPartition = () => { require('fs').writeFileSync('spinning', ''); for (;;); };";
    const box = workplace({ 'spin.cjs': spin });
    const { child, ended } = startCli(box, 'in --parts out --script spin.cjs --threads 1');
    await vi.waitFor(() => expect(box.list()).toContain('spinning'), 60_000);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ signal: 'SIGINT' });
    expectUntouched(box, 'spin.cjs', 'spinning');
  });

  test('SIGINT ends a job whose reader has stopped reading', async () => {
    const { child, ended } = startCli(workplace(), 'in');
    await once(child.stdout, 'data');
    child.stdout.pause();
    child.kill('SIGINT');
    await once(child, 'exit');
    child.stdout.resume();
    expect(await ended).toMatchObject({ signal: 'SIGINT' });
  });
});

test('what a killed job left is swept by the next, which spares a live one', async () => {
  const box = workplace({ small: '1\n' });
  const live = await jobInMidair(box, '--parts live');
  const livesFiles = staged(box);
  const killed = await jobInMidair(box, '--parts killed');
  killed.child.kill('SIGKILL');
  await killed.ended;
  expect([staged(box).length, box.list('temp')]).toEqual([2, []]);

  await runCli(box, 'small --output small');
  expect(staged(box)).toEqual(livesFiles);
  live.child.stdin.end();
  expect(await live.ended).toMatchObject({ code: 0 });
  expect(box.parts('live').join('') === sorted).toBe(true);
  expectUntouched(box, 'live', 'small');
});

test('a kill between the two renames of --overwrite does not lose the earlier output', async () => {
  const dieAfterRename = `const fs = require('fs'), rename = fs.renameSync;
    fs.renameSync = (from, to) => { rename(from, to); process.kill(process.pid, 'SIGKILL'); };`;
  const box = workplace({ ...EARLIER, 'die.cjs': dieAfterRename });
  await runCli(box, 'in --parts out --overwrite', { command: [process.execPath, '-r', './die.cjs', CLI] });
  expect(box.list()).not.toContain('out');
  expectOneError(await runCli(box, 'in --parts out'), /already exists/);
  expect(box.parts('out')).toEqual(['old\n']);
  expectUntouched(box, 'die.cjs', 'out');
});

test('of two jobs at once for one folder, one succeeds and the other says why not', async () => {
  const box = workplace();
  const [first, second] = [await jobInMidair(box, '--parts out'), await jobInMidair(box, '--parts out')];
  first.child.stdin.end();
  second.child.stdin.end();
  const [winner, loser] = (await Promise.all([first.ended, second.ended])).sort((a, b) => a.code - b.code);
  expect(winner.code).toBe(0);
  expectOneError(loser, /already exists/);
  expect(box.parts('out').join('') === sorted).toBe(true);
  expectUntouched(box, 'out');
});

test.each([1, 2])(
  'a worker that dies fails the job, with %i thread(s), and the earlier output stays',
  async (threads) => {
    const box = workplace({ ...EARLIER, 'exit.cjs': 'exports.getPartition = () => process.exit(0);' });
    expectOneError(
      await runCli(box, `in --parts out --overwrite --script exit.cjs --threads ${threads}`),
      /stop|exit|end/,
    );
    expect(box.parts('out')).toEqual(['old\n']);
    expectUntouched(box, 'exit.cjs', 'out');
  },
);

test.each([1, 2])('a closed pipe ends the job quietly, with %i thread(s)', async (threads) => {
  const box = workplace();
  const { child, ended } = startCli(box, `in --threads ${threads} ${SPILLING}`);
  await once(child.stdout, 'data');
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
  expectUntouched(box);
});

test.each([4, 100_000])('a gzip file that lacks its last %i bytes is an error', async (missing) => {
  const box = workplace({ 'in.gz': zlib.gzipSync(input).subarray(0, -missing) });
  expectOneError(await runCli(box, 'in.gz --parts out'), /in\.gz/);
  expectUntouched(box, 'in.gz');
});
