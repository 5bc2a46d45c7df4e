import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { withVSCode } from './rig/with-vscode.mjs';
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
