import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { withVSCode } from '../editor/rig/with-vscode.mjs';
import { eventually } from '../editor/rig/workbench.mjs';
import { applications, Folder, isStaged, JOB_MS, MASTER, rows, stallingNode } from './steps.mjs';

const COMMAND = 'Total Sort: Run on Spark…';
const filesWith = (settings) => ({
  'numbers.txt': rows(200, (i) => (i * 7) % 200),
  '.vscode/settings.json': JSON.stringify(settings),
});

async function answer(vs, prompt, text) {
  await vs.page.locator('.quick-input-message').filter({ hasText: prompt }).waitFor();
  if (text !== undefined) await vs.input.fill(text);
  await vs.input.press('Enter');
}

test('Run on Spark…', (t) => {
  // The executors' Node: missing at first, then one that stalls a task of the first job that it runs.
  const { dir } = new Folder(t, {});
  const settings = {
    'totalSort.spark.master': MASTER,
    'totalSort.spark.submitArgs': ['--conf', `spark.totalSort.node=${path.join(dir, 'stalling-node')}`],
    'totalSort.boundaries': ['50', '100', '160'],
  };
  return withVSCode({ files: filesWith(settings) }, async (vs) => {
    const step = async (name, output, body) => {
      await vs.reset();
      await vs.open('numbers.txt');
      await vs.run(COMMAND);
      await answer(vs, 'The input');
      await answer(vs, 'The new output folder', output);
      await t.test(name, () => vs.recording(body));
    };

    await step('an executor without Node is one message, with the log a click away', 'failed', async () => {
      const message = vs.notification(/An executor cannot run .*node\. Install Node/);
      await message.waitFor({ timeout: JOB_MS });
      await vs.screenshot('spark-failure');
      await message.getByRole('button', { name: 'Show Log' }).click();
      await vs.tab('spark.log').waitFor();
      await eventually(async () => assert.match((await vs.lines()).join('\n'), /Running Spark version/));
    });

    const { stalled } = stallingNode(dir);
    await step('it shows progress, and Cancel ends the application', 'cancelled', async () => {
      await stalled();
      const progress = vs.notification(/Sorting into cancelled on Spark: merging, \d+%/i);
      await progress.waitFor();
      assert.equal((await applications()).length, 1);
      await vs.screenshot('spark-progress');
      await progress.getByRole('button', { name: 'Cancel' }).click();
      await eventually(async () => assert.deepEqual(await applications(), []));
      await eventually(() => assert.deepEqual(fs.readdirSync(vs.workspace), ['.vscode', 'numbers.txt']));
    });

    await step('the report of a remote output opens in the panel', `file://${vs.path('sorted')}`, async () => {
      const counts = vs.webview.locator('.parts td.records');
      await counts.first().waitFor({ timeout: JOB_MS });
      assert.deepEqual(await counts.allTextContents(), ['50', '50', '60', '40']);
      await vs.webview.getByText('on Spark').first().waitFor();
      await vs.screenshot('spark-result');
      assert.equal(
        vs.read('sorted/part-r-00003'),
        rows(40, (i) => 160 + i),
      );
      assert.deepEqual(fs.readdirSync(vs.workspace).filter(isStaged), []);
    });
  });
});

test("in Restricted Mode a workspace's Spark settings are ignored", async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const deadMaster = `spark://127.0.0.1:${server.address().port}`;
  await once(server.close(), 'close');
  // Were either of the last two heeded, it would be refused before the master is tried.
  const files = filesWith({
    'totalSort.spark.master': MASTER,
    'totalSort.spark.home': '/no/spark/here',
    'totalSort.spark.submitArgs': ['--deploy-mode', 'cluster'],
  });
  const settings = { 'security.workspace.trust.startupPrompt': 'never' };
  await withVSCode({ restricted: true, settings, files }, async (vs) => {
    await vs.open('numbers.txt');
    await vs.run(COMMAND);
    await answer(vs, 'The master', deadMaster);
    await answer(vs, 'The input');
    await answer(vs, 'The new output folder', 'sorted');
    await vs.notification(`The Spark master ${deadMaster} does not answer`).waitFor();
  });
});
