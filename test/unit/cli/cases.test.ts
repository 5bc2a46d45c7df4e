import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Sandbox, sandbox } from '../output/sandbox';
import { CLI, expectOneError, runCli } from './run-cli';

/** An input, made of `files` or by the shell line `make`, and what the command line must do with it. */
interface Case {
  id: string;
  what: string;
  files?: Record<string, string>;
  make?: string;
  args: string[];
  /** Standard output. */
  expected?: string;
  startsWith?: string;
  endsWith?: string;
  /** The lines of each part in `out`. */
  partSizes?: number[];
  /** `verify out` passes against the inputs. */
  verifies?: boolean;
  /** A pattern for the message of a refusal. Beside a result, either is right. */
  says?: string;
}

const FOLDER = new URL('../../fixtures/cases/', import.meta.url);
const RESULTS = ['expected', 'startsWith', 'endsWith', 'partSizes', 'verifies'];

async function expectResult(box: Sandbox, row: Case, stdout: string, inputs: string[]) {
  const { expected, startsWith, endsWith, partSizes, verifies } = row;
  if (expected !== undefined) expect(stdout).toBe(expected);
  if (startsWith !== undefined) expect(stdout.slice(0, startsWith.length)).toBe(startsWith);
  if (endsWith !== undefined) expect(stdout.slice(-endsWith.length)).toBe(endsWith);
  if (partSizes) expect(box.parts('out').map((part) => part.split('\n').length - 1)).toEqual(partSizes);
  if (verifies) {
    const { code, stderr } = await runCli(box, ['verify', 'out', ...inputs]);
    expect(code, stderr).toBe(0);
  }
}

async function runCase(row: Case) {
  const box = sandbox(row.files);
  if (row.make) execFileSync('bash', ['-c', row.make], { cwd: box.dir, env: { ...process.env, CLI } });
  const before = box.list();
  const hasResult = RESULTS.some((field) => field in row);
  expect(hasResult || row.says !== undefined, 'The case expects nothing.').toBe(true);

  const outcome = await runCli(box, row.args);
  if (row.says !== undefined && (!hasResult || outcome.code !== 0)) {
    // The folder's random name must not satisfy the pattern.
    expectOneError({ ...outcome, stderr: outcome.stderr.replaceAll(box.dir, '') }, new RegExp(row.says));
    expect(box.list()).toEqual(before);
    return;
  }
  expect(outcome.code, outcome.stderr).toBe(0);
  const inputs = row.args.filter((arg) => before.includes(arg.split('/')[0]));
  await expectResult(box, row, outcome.stdout, inputs);
}

describe.each(fs.readdirSync(FOLDER).filter((name) => name.endsWith('.jsonl')))('%s', (name) => {
  for (const line of fs.readFileSync(new URL(name, FOLDER), 'utf8').split('\n').filter(Boolean)) {
    const row = JSON.parse(line) as Case;
    test.skipIf(row.make && process.platform === 'win32')(`${row.id}: ${row.what}`, () => runCase(row));
  }
});
