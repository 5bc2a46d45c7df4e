import { spawn, type SpawnOptions } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import type { Sandbox } from '../output/sandbox';

export const CLI = fileURLToPath(new URL('../../../dist/cli.js', import.meta.url));

interface Launch extends SpawnOptions {
  /** What stands before the arguments. By default Node and the built command line. */
  command?: string[];
}

export interface Outcome {
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

/** Starts the real command line in `box`, with its standard input open. A string of arguments is split at spaces. */
export function startCli(box: Sandbox, args: string | string[], launch: Launch = {}) {
  const [program, ...before] = launch.command ?? [process.execPath, CLI];
  const words = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
  const child = spawn(program, [...before, ...words], { cwd: box.dir, ...launch, stdio: 'pipe' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  // A job that is refused never reads what it was sent.
  child.stdin.on('error', () => {});
  const ended = new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  });
  return { child, ended, output };
}

export function runCli(box: Sandbox, args: string | string[], launch: Launch & { stdin?: string } = {}) {
  const { child, ended } = startCli(box, args, launch);
  child.stdin.end(launch.stdin);
  return ended;
}

/** The command line under a limit of the shell's `ulimit`. */
export const limited = (limit: string): Launch => ({
  command: ['sh', '-c', `ulimit ${limit} && exec "$@"`, 'sh', process.execPath, CLI],
});

export function expectOneError({ code, stdout, stderr }: Outcome, message: RegExp) {
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^total-sort: .*\n$/);
  expect(stderr).not.toContain('Unexpected error');
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
}
