import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { STUCK_SCRIPT, whenStuck } from '../rig/stuck-script.mjs';
import { execute, test, workspace, write } from './harness';

const counts = (report) => report.parts.map(({ records }) => records);

test('a new script is selected, replaces no file, and takes effect when edited', async () => {
  const mine = write('partitioner.cjs', '// mine');
  const uri = write('scripted.txt', '7\n50\n60\n149\n150\n');
  const script = await execute('newPartitionerScript', {});
  const settings = vscode.workspace.getConfiguration('totalSort');
  try {
    assert.equal(fs.readFileSync(mine.fsPath, 'utf8'), '// mine');
    assert.equal(settings.get('script'), 'partitioner-2.cjs');
    assert.deepEqual(counts(await execute('sortFile', uri, {})), [1, 2, 1, 1]);
    fs.writeFileSync(script.fsPath, 'exports.getPartition = (key) => key % 2;');
    assert.deepEqual(counts(await execute('sortFile', uri, {})), [3, 2, 0, 0]);
  } finally {
    for (const name of ['script', 'partitioner', 'partitions']) await settings.update(name, undefined);
  }
});

test('a script runs outside the extension host, and the host survives its process being killed', async () => {
  write('stuck.cjs', STUCK_SCRIPT);
  const uri = write('killed.txt', '2\n1\n');
  const refused = assert.rejects(execute('sortFile', uri, { script: 'stuck.cjs' }), /ended unexpectedly/);
  const { job, host } = await whenStuck(workspace);
  assert.equal(host, process.pid);
  process.kill(job, 'SIGKILL');
  await refused;
  assert.equal((await execute('sortFile', uri, { threads: 2 })).records.written, 2);
});

test('two jobs run at once', async () => {
  const uris = [3, 5].map((count) => write(`at-once-${count}.txt`, '2\n1\n'.repeat(10_000 * count)));
  const reports = await Promise.all(uris.map((uri) => execute('sortFile', uri, { partitions: 2 })));
  assert.deepEqual(reports.map(counts), [
    [30_000, 30_000],
    [50_000, 50_000],
  ]);
});

test('Verify Output passes saved parts, and finds two records that changed places', async () => {
  await execute('sortFile', write('verified.txt', '3\n1\n2\n'), { partitions: 1 });
  const saved = vscode.Uri.file(path.join(workspace, 'verified'));
  await execute('saveParts', saved);
  assert.equal((await execute('verifyOutput', saved, {})).fault, undefined);
  write('verified/part-r-00000', '1\n3\n2\n');
  assert.equal((await execute('verifyOutput', saved, {})).fault.place.line, 3);
});

test('a relative tempDir starts at the workspace folder', async () => {
  const uri = write('spilled.txt', '3 1 2 '.repeat(100));
  fs.mkdirSync(path.join(workspace, 'spills'));
  const report = await execute('sortFile', uri, { tempDir: 'spills', memory: '100b' });
  assert.equal(report.options.tempDir, path.join(workspace, 'spills'));
  assert.ok(report.spilledRecords > 0);
  assert.deepEqual(fs.readdirSync(report.options.tempDir), []);
});

test('a long report comes from the job process whole, and its folder opens again', async () => {
  const uri = write('long-report.txt', Array.from({ length: 30_000 }, (_, i) => (i * 7919) % 30_000).join('\n'));
  const report = await execute('sortFile', uri, { partitions: 500, splitSize: '6k', memory: '1b', mergeFactor: 2 });
  const folder = path.join(workspace, 'long-report');
  await execute('saveParts', vscode.Uri.file(folder));
  const stored = JSON.parse(fs.readFileSync(path.join(folder, '_report.json'), 'utf8'));
  assert.deepEqual(JSON.parse(JSON.stringify(report)), stored);

  await execute('openOutputFolder', vscode.Uri.file(folder));
  const exported = path.join(workspace, 'long-report.json');
  await execute('exportBoundaries', vscode.Uri.file(exported));
  assert.deepEqual(JSON.parse(fs.readFileSync(exported, 'utf8')), stored.boundaries);
});
