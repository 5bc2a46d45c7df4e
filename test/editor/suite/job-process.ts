import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { STUCK_SCRIPT, whenStuck } from '../rig/stuck-script.mjs';
import { execute, isWeb, read, test, testOnNode, uriOf, write } from './harness';

const counts = (report) => report.parts.map(({ records }) => records);

testOnNode('scripts', 'a new script is selected, replaces no file, and takes effect when edited', async () => {
  const mine = await write('partitioner.cjs', '// mine');
  const uri = await write('scripted.txt', '7\n50\n60\n149\n150\n');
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

testOnNode(
  'scripts',
  'a script runs outside the extension host, and the host survives its process being killed',
  async () => {
    await write('stuck.cjs', STUCK_SCRIPT);
    const uri = await write('killed.txt', '2\n1\n');
    const refused = assert.rejects(execute('sortFile', uri, { script: 'stuck.cjs' }), /ended unexpectedly/);
    const { job, host } = await whenStuck(uriOf('.').fsPath);
    assert.equal(host, process.pid);
    process.kill(job, 'SIGKILL');
    await refused;
    assert.equal((await execute('sortFile', uri, { threads: 2 })).records.written, 2);
  },
);

test('two jobs run at once', async () => {
  const uris = await Promise.all([3, 5].map((count) => write(`at-once-${count}.txt`, '2\n1\n'.repeat(10_000 * count))));
  const reports = await Promise.all(uris.map((uri) => execute('sortFile', uri, { partitions: 2 })));
  assert.deepEqual(reports.map(counts), [
    [30_000, 30_000],
    [50_000, 50_000],
  ]);
});

testOnNode(
  'Verify Output on a folder',
  'Verify Output passes saved parts, and finds two records that changed places',
  async () => {
    await execute('sortFile', await write('verified.txt', '3\n1\n2\n'), { partitions: 1 });
    const saved = uriOf('verified');
    await execute('saveParts', saved);
    assert.equal((await execute('verifyOutput', saved, {})).fault, undefined);
    await write('verified/part-r-00000', '1\n3\n2\n');
    assert.equal((await execute('verifyOutput', saved, {})).fault.place.line, 3);
  },
);

testOnNode('a disk to spill to', 'a relative tempDir starts at the workspace folder', async () => {
  const uri = await write('spilled.txt', '3 1 2 '.repeat(100));
  fs.mkdirSync(uriOf('spills').fsPath);
  const report = await execute('sortFile', uri, { tempDir: 'spills', memory: '100b' });
  assert.equal(report.options.tempDir, uriOf('spills').fsPath);
  assert.ok(report.spilledRecords > 0);
  assert.deepEqual(fs.readdirSync(report.options.tempDir), []);
});

test('a long report comes from its job whole', async () => {
  // In this rig a browser's storage lies on the server, which makes each file slow.
  const partitions = isWeb ? 50 : 500;
  const uri = await write('long-report.txt', Array.from({ length: 30_000 }, (_, i) => (i * 7919) % 30_000).join('\n'));
  const report = await execute('sortFile', uri, { partitions, splitSize: '6k', memory: '1b', mergeFactor: 2 });
  await execute('saveParts', uriOf('long-report'));
  assert.deepEqual(JSON.parse(JSON.stringify(report)), JSON.parse(await read('long-report/_report.json')));
});

testOnNode('Open Output Folder', 'the folder of that long report opens again', async () => {
  await execute('openOutputFolder', uriOf('long-report'));
  await execute('exportBoundaries', uriOf('long-report.json'));
  const { boundaries } = JSON.parse(await read('long-report/_report.json'));
  assert.deepEqual(JSON.parse(await read('long-report.json')), boundaries);
});
