import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/tools.mjs';
import { becomes, Panel } from './panel-steps.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

/** Four jobs that release 0.1.0 stored, and their inputs. The workspace's path is replaced by /workspace. */
const RELEASED = path.join(root, 'test', 'fixtures', 'released-history');

function installReleasedHistory(vs) {
  const jobs = path.join(path.dirname(vs.settingsFile), 'globalStorage', 'total-sort.total-sort', 'jobs');
  fs.cpSync(path.join(RELEASED, 'workspace'), vs.workspace, { recursive: true });
  fs.cpSync(path.join(RELEASED, 'jobs'), jobs, { recursive: true });
  for (const name of fs.readdirSync(jobs, { recursive: true }).filter((name) => name.endsWith('.json'))) {
    const text = fs
      .readFileSync(path.join(jobs, name), 'utf8')
      .replaceAll('"/workspace', JSON.stringify(vs.workspace).slice(0, -1))
      // Older than the jobs of this test, whatever the clock says.
      .replace(/"createdAt":\d+/, '"createdAt":0')
      .replaceAll('file:///workspace', pathToFileURL(vs.workspace).href);
    fs.writeFileSync(path.join(jobs, name), text);
  }
}

const setup = {
  files: { 'draft.txt': '5\n4\n', 'stuck.js': 'exports.getPartition = () => { for (;;); };' },
  settings: { 'totalSort.partitions': 1 },
  keybindings: [{ key: 'f4', command: 'totalSort.sortFile', args: { script: 'stuck.js' } }],
};

test('the history', (t) =>
  withVSCode(setup, async (vs) => {
    const panel = new Panel(vs);
    const step = (name, body) => t.test(name, () => vs.recording(body));
    const { keyboard } = vs.page;
    const keys = () => panel.view.locator('.parts .key').allTextContents();
    const rows = panel.view.locator('.history li');
    const runAgain = () => panel.untilNextJob(() => panel.button('Run the same job again').click());
    const showOldest = async (title) => {
      await panel.showTab('History');
      await panel.untilNextJob(() => rows.filter({ hasText: title }).last().locator('.history-item').click());
    };

    await step('of the first release opens, verifies and runs again', async () => {
      installReleasedHistory(vs);
      await vs.run('Total Sort: Show History');
      await becomes(() => rows.count(), 4);
      for (const [title, records, stored, afresh = stored] of [
        ['towns.csv', 4, ['9', '41', '100', '320']],
        ['visits.csv', 6],
        ['unsaved.txt', 3, ['2', '7'], ['2', '3']],
        ['Selection in fruit.txt', 2, ['fig', 'pear']],
      ]) {
        await showOldest(title);
        const shown = await keys();
        if (stored) assert.deepEqual(shown, stored);
        await panel.showTab('Output');
        await panel.button('Verify').click();
        await vs.notification(`Verified ${title}: ${records} records`).waitFor();
        await vs.run('Notifications: Clear All Notifications');
        await panel.showTab('Overview');
        await runAgain();
        assert.deepEqual(await keys(), afresh ?? shown);
      }
      await showOldest('visits.csv');
      await panel.showTab('Output');
      await panel.button('Open Whole Result').click();
      const rowsInOrder = ['day,who', '1,dan', '1,amy', '1,eve', '2,eve', '2,bob', '2,cat', ''];
      await becomes(() => panel.resultLines('sorted-visits.csv'), rowsInOrder);
    });

    await step('loses one job to a double click on a bin', async () => {
      await panel.showTab('History');
      const before = await rows.count();
      await rows
        .first()
        .getByRole('button', { name: /^Remove/ })
        .hover();
      await vs.screenshot('history');
      // The second click comes once the next row has moved up.
      for (const clickCount of [1, 2]) {
        await vs.page.mouse.down({ clickCount });
        await vs.page.mouse.up({ clickCount });
        await becomes(() => rows.count(), before - 1);
      }
      await showOldest('towns.csv');
      await runAgain();
      await becomes(() => rows.count(), before);
    });

    await step('is cleared only once the user agrees', async () => {
      const before = await rows.count();
      await vs.run('Total Sort: Clear History');
      await vs.dialogButton('Cancel').click();
      await showOldest('towns.csv');
      assert.equal(await rows.count(), before);
      await vs.run('Total Sort: Clear History');
      await vs.dialogButton('Clear').click();
      await becomes(() => rows.count(), 0);
    });

    await step('runs a file again as the user sees it now', async () => {
      const typeAtTop = async (text) => {
        await vs.open('draft.txt');
        await keyboard.press('ControlOrMeta+Home');
        await keyboard.type(text);
      };
      await typeAtTop('6\n');
      await panel.untilNextJob(() => vs.run('Total Sort File'));
      assert.deepEqual(await keys(), ['4', '6']);
      await vs.tab('part-r-00000').waitFor();
      await typeAtTop('7\n');
      await runAgain();
      assert.deepEqual(await keys(), ['4', '7']);

      await vs.reset();
      await vs.run('Total Sort: Show Panel');
      await panel.role('heading', 'draft.txt').waitFor();
      await runAgain();
      assert.deepEqual(await keys(), ['4', '5']);
    });

    await step("does not mistake a new untitled document for a job's closed one", async () => {
      const untitled = async (text) => {
        await vs.reset();
        await vs.run('File: New Untitled Text File');
        await vs.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
        await keyboard.type(text);
      };
      await untitled('2\n1');
      await vs.run('Total Sort File');
      await becomes(keys, ['1', '2']);
      await vs.tab('part-r-00000').waitFor();
      await vs.tab('Untitled-1').click();
      await keyboard.type('\n3');
      await runAgain();
      assert.deepEqual(await keys(), ['1', '3']);

      await untitled('9\n8');
      await vs.run('Total Sort: Show Panel');
      await panel.role('heading', 'Untitled-1').waitFor();
      await runAgain();
      assert.deepEqual(await keys(), ['1', '3']);
    });

    await step('does not stand in for a cancelled job when the user saves', async () => {
      await vs.reset();
      await vs.open('draft.txt');
      await keyboard.press('F4');
      await panel.button('Cancel').click();
      await panel.role('region', 'Failure').waitFor();
      await vs.run('Total Sort: Save as One File…');
      await vs.notification('There is no result to save').waitFor();
    });
  }));
