import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { TIMEOUT_MS } from './rig/eventually.mjs';
import { makeHome, withVSCode, writeFiles } from './rig/with-vscode.mjs';
import { eventually } from './rig/workbench.mjs';

const SCRIPT = `require('fs').writeFileSync(__dirname + '/ran', ''); exports.getPartition = () => 0;`;
// Were this folder used, the job would fail at its first spill.
const UNTRUSTED = { script: 'script.cjs', tempDir: 'numbers.txt/spills' };

const setup = {
  restricted: true,
  settings: { 'security.workspace.trust.startupPrompt': 'never', 'totalSort.memory': '1b', 'totalSort.partitions': 2 },
  keybindings: [
    { key: 'f6', command: 'totalSort.sortFile', args: { ...UNTRUSTED, keys: ['0:desc'] } },
    { key: 'f7', command: 'totalSort.sortFile', args: { tempDir: null } },
  ],
  files: {
    'numbers.txt': '3 1 4 2\n',
    'script.cjs': SCRIPT,
    '.vscode/settings.json': JSON.stringify({
      'totalSort.script': UNTRUSTED.script,
      'totalSort.tempDir': UNTRUSTED.tempDir,
    }),
  },
};

test('Restricted Mode', (t) =>
  withVSCode(setup, async (vs) => {
    const shows = (lines) => eventually(async () => assert.deepEqual(await vs.lines(), lines));
    const ignored = vs.notification(/ignored the partitioner script.*and the temporary folder/);
    const step = async (name, body) => {
      await vs.reset();
      await vs.open('numbers.txt');
      await t.test(name, () => vs.recording(body));
    };

    await step("sorts, and says that it ignored the workspace's script and folder", async () => {
      await vs.run('Total Sort File');
      await shows(['1', '2', '']);
      await ignored.waitFor();
      await vs.screenshot('restricted');
      assert.equal(fs.existsSync(vs.path('ran')), false);
    });

    await step("ignores them in a command's argument too", async () => {
      await vs.page.keyboard.press('F6');
      await shows(['4', '3', '']);
      await ignored.waitFor();
      assert.equal(fs.existsSync(vs.path('ran')), false);
    });

    await step('writes no new script', async () => {
      await vs.run('Total Sort: New Partitioner Script');
      await vs.notification('only in a trusted workspace').waitFor();
      assert.equal(fs.existsSync(vs.path('partitioner.cjs')), false);
    });

    await step('runs the script once the workspace is trusted', async () => {
      await vs.run('Workspaces: Manage Workspace Trust');
      await vs.page
        .locator('.workspace-trust-editor')
        .getByRole('button', { name: /^Trust/ })
        .first()
        .click();
      await vs.page.getByText('You trust this folder').waitFor();
      await vs.reset();
      await eventually(async () => {
        await vs.open('numbers.txt');
        await vs.page.keyboard.press('F7');
        await eventually(async () => assert.deepEqual(await vs.lines(), ['1', '2', '3', '4', '']), 15_000);
      });
      assert.equal(fs.existsSync(vs.path('ran')), true);
    });
  }));

test('Restricted Mode starts the Spark that the user named, however the workspace spells its own', async (t) => {
  const folder = makeHome();
  t.after(() => fs.rmSync(folder, { recursive: true }));
  // Each stands in for Spark, and notes how it was started.
  const [mine, theirs] = ['mine', 'theirs'].map((name) => path.join(folder, name));
  for (const home of [mine, theirs]) {
    writeFiles(home, { 'bin/spark-submit': `#!/bin/sh\necho "$@" > '${home}/started'\nexit 1\n` });
    fs.chmodSync(path.join(home, 'bin', 'spark-submit'), 0o755);
  }
  const started = path.join(mine, 'started');
  const args = { master: 'local[1]', inputs: ['numbers.txt'], output: 'sorted' };
  const keybindings = [{ key: 'f6', command: 'totalSort.runOnSpark', args }];
  const settings = { 'security.workspace.trust.startupPrompt': 'never', 'totalSort.spark.home': mine };
  const spark = { home: theirs, submitArgs: ['--from-workspace'] };

  for (const [spelling, workspaceSettings] of Object.entries({
    flat: { 'totalSort.spark.home': spark.home, 'totalSort.spark.submitArgs': spark.submitArgs },
    nested: { 'totalSort.spark': spark },
    'nested twice': { totalSort: { spark } },
  })) {
    const files = { 'numbers.txt': '2\n1\n', '.vscode/settings.json': JSON.stringify(workspaceSettings) };
    await t.test(spelling, () =>
      withVSCode({ restricted: true, settings, keybindings, files }, async (vs) => {
        fs.rmSync(started, { force: true });
        const start = async () => {
          await vs.page.keyboard.press('F6');
          await eventually(() => assert.match(fs.readFileSync(started, 'utf8'), /local\[1\]/), 3000);
        };
        // A window starts without the user's settings. They come a moment later, or now and then only with a reload.
        await eventually(async () => {
          await vs.load();
          await vs.open('numbers.txt');
          await eventually(start, 12_000);
        }, 2 * TIMEOUT_MS);
        assert.doesNotMatch(fs.readFileSync(started, 'utf8'), /--from-workspace/);
        assert.equal(fs.existsSync(path.join(theirs, 'started')), false);
      }),
    );
  }
});
