// What the cluster tests share.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/tools.mjs';
import { makeHome, writeFiles } from '../editor/rig/with-vscode.mjs';
import { eventually } from '../editor/rig/workbench.mjs';

export const MASTER = process.env.TOTAL_SORT_MASTER;
/** For one job: ten times what it takes on two idle cores. */
export const JOB_MS = 240_000;

export const rows = (count, row, eol = '\n') => Array.from({ length: count }, (_, i) => row(i) + eol).join('');
export const bytes = (text) => Buffer.from(text, 'latin1');
export const conf = (name, value) => `--spark-arg=--conf=${name}=${value}`;

/** A folder with `files`, for one test, and the real command line inside it. */
export class Folder {
  constructor(t, files) {
    this.dir = makeHome();
    this.signal = AbortSignal.timeout(2 * JOB_MS);
    writeFiles(this.dir, files);
    t.after(() => fs.rmSync(this.dir, { recursive: true, force: true }));
  }

  at(...names) {
    return path.join(this.dir, ...names);
  }

  list(name = '.') {
    return fs.readdirSync(this.at(name)).sort();
  }

  report(name) {
    return JSON.parse(fs.readFileSync(this.at(name, '_report.json'), 'utf8'));
  }

  async run(args) {
    const options = { cwd: this.dir, signal: this.signal, stdio: ['ignore', 'ignore', 'pipe'] };
    const child = spawn(process.execPath, [path.join(root, 'dist', 'cli.js'), ...args], options);
    let said = '';
    child.stderr.setEncoding('utf8').on('data', (text) => (said += text));
    const [code] = await once(child, 'close');
    return { code, said };
  }

  async succeed(args) {
    const { code, said } = await this.run(args);
    assert.equal(code, 0, said);
  }

  /** Checks the folder `spark` with `verify`, and against the embedded engine's for the same job. */
  async assertMatches(inputs, options) {
    await this.succeed([...inputs, ...options, '--parts', 'embedded']);
    await this.succeed(['verify', 'spark', ...inputs]);
    // Hadoop's local file system leaves a checksum beside each file that it writes.
    const names = this.list('spark').filter((name) => !name.endsWith('.crc'));
    assert.deepEqual(names, this.list('embedded'));
    for (const name of names.filter((name) => !['_merge.log', '_report.json'].includes(name))) {
      const [ours, theirs] = ['spark', 'embedded'].map((dir) => fs.readFileSync(this.at(dir, name)));
      assert.ok(ours.equals(theirs), `${name} differs`);
    }
    const [report, expected] = [this.report('spark'), this.report('embedded')];
    // What the combiner saves depends on where the splits end.
    for (const { records } of [report, expected]) delete records.combined;
    for (const field of ['records', 'parts', 'boundaries', 'totallyOrdered', 'reading']) {
      assert.deepEqual(report[field], expected[field], field);
    }
    assert.equal(report.engine, 'spark');
    assert.match(fs.readFileSync(this.at('spark', '_merge.log'), 'utf8'), /^Down to the last merge-pass/m);
    assert.equal(report.merges.length, report.parts.length);
    assert.deepEqual(this.list().filter(isStaged), []);
    return report;
  }
}

export const isStaged = (name) => name.startsWith('.total-sort');

/** The applications that the master is running. */
export async function applications() {
  return (await (await fetch(`${process.env.TOTAL_SORT_MASTER_UI}/json/`)).json()).activeapps;
}

/**
 * Writes a program to stand in for the executors' Node. It stalls one task, once: the third reducer, after that has
 * written its part and before Spark hears of it. `stalled` resolves to the process id of that task's executor.
 */
export function stallingNode(dir) {
  const program = path.join(dir, 'stalling-node');
  const script = `#!/bin/sh
if [ "$2" = reduce ] && ! mkdir "$0.1" && ! mkdir "$0.2" && mkdir "$0.3"; then
  node "$@" > /dev/null
  echo $PPID > "$0.3/executor"
  while kill -0 $PPID; do sleep 0.2; done
  exit 1
fi
exec node "$@"
`;
  fs.writeFileSync(program, script, { mode: 0o755 });
  const executor = () => Number(/^(\d+)\n/.exec(fs.readFileSync(`${program}.3/executor`, 'utf8'))[1]);
  return { program, stalled: () => eventually(executor, JOB_MS) };
}
