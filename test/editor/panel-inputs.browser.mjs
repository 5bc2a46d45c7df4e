import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.mjs';
import { becomes, largeLine, LINE_BYTES, Panel, writeLargeFile } from './panel-steps.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

const MARKUP = '<img src=x class=injected><a href=command:workbench.action.quit>[x](command:noop)</a>';

const files = {
  'markup.csv': `${MARKUP},n\n${MARKUP}b,1\n${MARKUP}a,N/A\n${MARKUP}c,10\n${MARKUP}d,9\n`,
  'hot.txt': `${'7\n'.repeat(90)}1 2 3 4 5 6 8 9 10 11\n`,
  'pairs.txt': '3 4\n10 2\n3 1\n',
  'medium.txt': '',
  'large.txt': '',
  'endless.js': 'exports.getPartition = () => { for (;;); };',
  'marks.js': "exports.getPartition = () => (require('fs').writeFileSync(__filename + '.ran', ''), 0);",
};

const bindings = {
  F2: { boundaries: ['5', '3'] },
  F4: { script: 'endless.js' },
  F6: { format: 'lines', keys: ['0:text'], partitions: 1, memory: '256m' },
};
const keybindings = Object.entries(bindings).map(([key, args]) => ({ key, command: 'totalSort.sortFile', args }));

test('the panel, on awkward jobs', (t) =>
  withVSCode({ files, keybindings, settings: { 'workbench.editorLargeFileConfirmation': 10 } }, async (vs) => {
    const panel = new Panel(vs);
    const step = (name, body) => t.test(name, () => vs.recording(body));
    const counts = () => panel.counts();
    const openFolder = async (name) => {
      await vs.run('Total Sort: Open Output Folder…');
      await panel.choosePath(vs.path(name) + path.sep);
      await panel.role('heading', name).waitFor();
    };

    await step('markup in records and column names stays text', async () => {
      await vs.open('markup.csv');
      await vs.run('Total Sort File');
      await becomes(() => panel.view.locator('.parts .key').first().textContent(), `${MARKUP}a`);
      for (const tab of ['Merge', 'Output']) {
        await panel.showTab(tab);
        await panel.text(`${MARKUP}a`).first().waitFor();
      }
      assert.equal(await panel.view.locator('img, a, .injected').count(), 0);
    });

    await step('a guess is changed in place, and an unreadable key links to its line', async () => {
      await panel.showTab('Overview');
      await panel.text(/^Change$/).click();
      await panel.role('combobox', 'Sort by').fill('n');
      await panel.role('checkbox', 'Descending').check();
      await panel.button('Sort This Way').click();
      await becomes(() => panel.view.locator('.parts .key').first().textContent(), '10');
      await vs.tab('part-r-00000').and(vs.page.locator('.active')).waitFor();
      await becomes(() => vs.tab('part-r-00000').count(), 1);
      await panel.button('line 3').click();
      await vs.page.locator('.statusbar').getByText('Ln 3,').waitFor();
    });

    await step('a failure offers its remedy, and so does skew', async () => {
      await vs.open('hot.txt');
      await vs.page.keyboard.press('F2');
      await panel.view.getByRole('alert').getByText('totalSort.boundaries').waitFor();
      await panel.button('Use Balanced Boundaries').click();
      await panel.text('hot key').first().waitFor();
      await panel.button('Apply and Run Again').click();
      await becomes(counts, ['25', '25', '25', '25']);
      await vs.run('Notifications: Clear All Notifications');
    });

    await step('rows of numbers that read two ways get a button for each', async () => {
      await vs.open('pairs.txt');
      await vs.run('Total Sort File');
      await panel.role('region', 'Failure').getByRole('button', { name: '(numbers)' }).click();
      await panel.text(/^6 records/).waitFor();
    });

    await step('Cancel ends a job that would never end', async () => {
      await vs.open('hot.txt');
      await vs.page.keyboard.press('F4');
      await panel.view.getByRole('progressbar').waitFor();
      await panel.button('Cancel').click();
      await panel
        .role('region', 'Failure')
        .getByText(/cancelled/i)
        .waitFor();
    });

    await step("Hadoop's output opens without a report", async () => {
      fs.cpSync(path.join(root, 'test/fixtures/hadoop/range-job/sample/output'), vs.path('hadoop'), {
        recursive: true,
      });
      await openFolder('hadoop');
      await becomes(counts, ['36', '58', '54', '52']);
      await panel.button('Verify every record').click();
      await vs.notification('Verified hadoop: 200 records').waitFor();
      await vs.run('Notifications: Clear All Notifications');
    });

    await step("a foreign report's script runs only once the user agrees", async () => {
      const flags = ['--script', vs.path('marks.js'), '--partitions', '2', '--parts', vs.path('foreign')];
      execFileSync(process.execPath, [path.join(root, 'dist', 'cli.js'), vs.path('hot.txt'), ...flags], {
        stdio: 'pipe',
      });
      fs.rmSync(vs.path('marks.js.ran'));
      await openFolder('foreign');
      await panel.button('Run Again').click();
      await vs.page
        .locator('.monaco-dialog-box')
        .getByText(`It runs the script ${vs.path('marks.js')}`)
        .waitFor();
      await vs.dialogButton('Cancel').click();
      await panel.button('Run Again').click();
      await vs.dialogButton('Run').waitFor();
      assert.equal(fs.existsSync(vs.path('marks.js.ran')), false);
      await panel.untilNextJob(() => vs.dialogButton('Run').click());
      assert.equal(fs.existsSync(vs.path('marks.js.ran')), true);
    });

    await step('a large part opens from its own file, and cannot be edited there', async () => {
      writeLargeFile(vs.path('medium.txt'), 50_000);
      await vs.open('medium.txt');
      await panel.untilNextJob(() => vs.page.keyboard.press('F6'));
      await vs.page.locator('.monaco-editor.focused[data-uri*="start%20of"]').waitFor();
      await panel.button('part-r-00000').click();
      await vs.page.locator('.monaco-editor.focused[data-uri$="/output/part-r-00000"]').waitFor();
      // The badge is the padlock.
      await vs
        .tab(/^part-r-00000/)
        .locator('[class*="monaco-decoration-iconBadge"]')
        .waitFor();
      await vs.page.keyboard.press('ControlOrMeta+End');
      await vs.page.locator('.statusbar').getByText('Ln 50001,').waitFor();
      await vs.page.keyboard.type('x');
      await vs.page.locator('.monaco-editor-overlaymessage').getByText('read-only').waitFor();
    });

    await step('a part of 1 GB opens, pages to its end, and is searched', async () => {
      const count = Math.ceil(2 ** 30 / LINE_BYTES / 10_000) * 10_000;
      writeLargeFile(vs.path('large.txt'), count);

      await vs.explorerItem('large.txt').dblclick();
      await vs.tab('large.txt').click();
      await panel.untilNextJob(() => vs.page.keyboard.press('F6'), 300_000);
      await becomes(async () => (await panel.resultLines('start of part-r-00000'))[1], largeLine(1));

      await panel.showTab('Output');
      const list = panel.role('listbox', 'Records');
      await list.press('End');
      await becomes(() => panel.selectedRecord.textContent(), largeLine(count - 1));
      await list.press('ArrowUp');
      await becomes(() => panel.selectedRecord.textContent(), largeLine(count - 2));
      await panel.role('textbox', 'Go to key').fill('07654321');
      await panel.button('Go').click();
      await becomes(() => panel.selectedRecord.textContent(), largeLine(7_654_321));
      await list.evaluate((element) => (element.scrollTop = element.scrollHeight));
      await list.getByText(largeLine(count - 1)).waitFor();
    });
  }));
