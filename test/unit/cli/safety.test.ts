import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { asLines, type Sandbox, sandbox } from '../output/sandbox';
import { CLI, expectOneError, runCli, startCli } from './run-cli';

/** The command line, as `"$@"` in a shell line. */
const inShell = (line: string) => ({ command: ['sh', '-c', `umask 022; ${line}`, 'sh', process.execPath, CLI] });
const isStaged = (box: Sandbox) => box.list().some((name) => name.startsWith('.total-sort-'));

/** Opens a named pipe for writing, as soon as a job has begun to read it. */
const openOnceRead = (pipe: string) =>
  vi.waitFor(() => fs.openSync(pipe, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK), 60_000);

describe.runIf(process.platform !== 'win32')('privacy', () => {
  test.each([
    ['open -o out', {}, 0o644],
    ['open secret -o out', { secret: 0o600 }, 0o600],
    ['secret -o out', { secret: 0o640 }, 0o640],
    ['secret -o open', { secret: 0o600 }, 0o600],
    ['-o out < secret', { secret: 0o600 }, 0o600],
    ['dir -o out', { 'dir/b': 0o600 }, 0o600],
    ['dir -o out', { dir: 0o700 }, 0o600],
    ['dir -o out', { 'dir/.hidden': 0o600 }, 0o644],
  ])('"%s" under the modes %j', async (args, modes, expected) => {
    const box = sandbox({ open: 'b\n', secret: 'a\n', 'dir/a': 'a\n', 'dir/b': 'b\n', 'dir/.hidden': '' });
    execFileSync('chmod', ['-R', 'go=rX', '.'], { cwd: box.dir });
    for (const [name, mode] of Object.entries(modes)) fs.chmodSync(box.at(name), mode);
    expect(await runCli(box, '-q', inShell(`"$@" ${args}`))).toMatchObject({ code: 0 });
    expect(box.mode(args.endsWith('open') ? 'open' : 'out')).toBe(expected);
  });

  test('parts, their log and report, and exported boundaries are all private, also in place of open ones', async () => {
    const box = sandbox({ in: '1\n2\n3\n4\n' });
    const run = () => runCli(box, 'in --parts out --overwrite --export-boundaries b.json', inShell('"$@"'));
    const modes = () => [...new Set([...box.list('out').map((name) => `out/${name}`), 'b.json'].map(box.mode))];
    fs.chmodSync(box.at('in'), 0o644);
    await run();
    expect([box.mode('out'), modes()]).toEqual([0o755, [0o644]]);
    fs.chmodSync(box.at('in'), 0o600);
    await run();
    expect([box.mode('out'), modes()]).toEqual([0o700, [0o600]]);
  });

  test.runIf(process.getuid?.() === 0)(
    "another group does not get the input's group's rights (needs root)",
    async () => {
      const box = sandbox({ in: 'b\na\n' });
      fs.chownSync(box.at('in'), 0, 1234);
      fs.chmodSync(box.at('in'), 0o640);
      await runCli(box, 'in -o out', inShell('"$@"'));
      expect(box.mode('out')).toBe(0o600);
    },
  );
});

describe.runIf(process.platform !== 'win32')('control characters', () => {
  const CONTROLS = '\x1b[2J\x9b\u202e\u2066\x7f';
  const RAW = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

  test('in keys, column names and file names stay text in the messages, the log and the report', async () => {
    const name = `a\nforged${CONTROLS}.csv`;
    const box = sandbox({ [name]: `"k\nforged${CONTROLS}",n\nb${CONTROLS},1\na${CONTROLS},2\n` });
    const { code, stderr } = await runCli(box, [name, '--header', '--parts', `out${CONTROLS}`]);
    expect(code).toBe(0);
    const [log, report] = ['_merge.log', '_report.json'].map((file) => box.read(`out${CONTROLS}/${file}`));
    for (const text of [stderr, log, report]) {
      expect(text).toContain('\\u202e');
      expect(text).not.toMatch(RAW);
      expect(text).not.toMatch(/^forged/m);
    }
    expect(JSON.parse(report).inputs[0].name).toBe(box.at(name));
  });

  test.each(['--', '--format=', '--key=', 'missing'])('after "%s" stay text in an error', async (start) => {
    const outcome = await runCli(sandbox(), [`${start}x\ny${CONTROLS}`], { stdin: 'a\n' });
    expectOneError(outcome, /\\u202e/);
    expect(outcome.stderr).not.toMatch(RAW);
  });
});

describe.runIf(process.platform !== 'win32')('standard input', () => {
  const NUMBERS = asLines(Array.from({ length: 20_000 }, (_, i) => i));

  test('a file that changes after it was read is not replaced', async () => {
    const box = sandbox({ f: NUMBERS });
    execFileSync('mkfifo', [box.at('pipe')]);
    const { ended } = startCli(box, '- pipe -o f', inShell('exec "$@" < f'));
    const fd = await openOnceRead(box.at('pipe'));
    fs.appendFileSync(box.at('f'), 'late\n');
    fs.closeSync(fd);
    expectOneError(await ended, /f changed while it was being sorted/);
    expect(box.read('f')).toBe(`${NUMBERS}late\n`);
  });

  test('a file that is cut while it is read fails the job', async () => {
    const box = sandbox({ f: 'some line\n'.repeat(2_000_000) });
    // The script sees the first records long before the last are read.
    box.write(
      'cut.js',
      `exports.getPartition = () => (require('fs').truncateSync(${JSON.stringify(box.at('f'))}, 10), 0);`,
    );
    const args = '--script cut.js --parts out --split-size 1k --threads 1';
    expectOneError(await runCli(box, args, inShell('exec "$@" < f')), /standard input changed while it was being read/);
    expect(box.list()).toEqual(['cut.js', 'f']);
  });

  test('a file is read again from where the shell left it, when a guess fails', async () => {
    const box = sandbox({ f: `title\n${NUMBERS}paid 3 dollars\n${NUMBERS.repeat(20)}` });
    const { code, stdout, stderr } = await runCli(box, '-u --split-size 4k', inShell('{ read -r title; "$@"; } < f'));
    expect({ code, stdout }).toEqual({ code: 0, stdout: `${NUMBERS}paid 3 dollars\n` });
    expect(stderr.match(/Read as \w+/g)).toEqual(['Read as lines']);
  });

  test('a pipe cannot be read again, so the job asks', async () => {
    const outcome = await runCli(sandbox(), '', { stdin: `${NUMBERS}paid 3 dollars\n` });
    expectOneError(outcome, /line 20001: .*--format to lines/);
  });
});

describe.runIf(process.platform !== 'win32')('SIGTERM ends a job that waits on a named pipe', () => {
  async function expectEnded(args: string, waiting: (box: Sandbox, stderr: string) => boolean, left: string[] = []) {
    const box = sandbox({ in: '2\n1\n' });
    execFileSync('mkfifo', [box.at('pipe')]);
    const { child, ended, output } = startCli(box, args);
    await vi.waitFor(() => expect(waiting(box, output.stderr)).toBe(true), 60_000);
    child.kill('SIGTERM');
    expect((await ended).signal).toBe('SIGTERM');
    expect(box.list()).toEqual(['in', ...left, 'pipe']);
  }

  test('for a writer', () => expectEnded('pipe -o out', isStaged));

  test('for the reader of its boundaries', () =>
    expectEnded('in --parts out --export-boundaries pipe', (_, stderr) => stderr.includes('Wrote'), ['out']));

  test.each(['out', 'sink'])('for more input, with the output "%s"', async (output) => {
    const box = sandbox();
    execFileSync('mkfifo', [box.at('pipe'), box.at('sink')]);
    const { child, ended } = startCli(box, `pipe -o ${output}`);
    const fd = await openOnceRead(box.at('pipe'));
    child.kill('SIGTERM');
    expect((await ended).signal).toBe('SIGTERM');
    fs.closeSync(fd);
    expect(box.list()).toEqual(['pipe', 'sink']);
  });
});
