import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.mjs';
import { becomes, Panel } from './panel-steps.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

const orders = fs.readFileSync(path.join(root, 'media', 'samples', 'orders.csv'), 'utf8');
const totals = orders
  .trim()
  .split('\n')
  .slice(1)
  .map((row) => Number(row.split(',').at(-1)));
const countsAt = (...at) =>
  [-Infinity, ...at].map((from, i) => String(totals.filter((n) => n >= from && n < (at[i] ?? Infinity)).length));

const files = {
  'orders.csv': orders,
  'orders-2.csv': 'order,total\n1,950\n2,5\n3,20\n',
  'fruit.txt': 'pear\napple\nfig\nkiwi\n',
  'logs/a.txt': 'b\n',
  'logs/b.txt': 'aa\n',
};
const keybindings = [{ key: 'F2', command: 'totalSort.sortFile', args: { keys: ['total'] } }];

test('saved jobs and settings, from one file to the next', (t) =>
  withVSCode({ files, keybindings }, async (vs) => {
    const { page } = vs;
    const panel = new Panel(vs);
    const step = (name, body) => t.test(name, () => vs.recording(body));
    const counts = () => panel.counts();
    const failure = panel.role('region', 'Failure');
    const settings = () => JSON.parse(vs.read('.vscode/settings.json'));
    const sort = async (name) => {
      await vs.open(name);
      await vs.run('Total Sort File');
    };
    const configureRange = async (boundaries, target) => {
      await vs.run('Total Sort: Configure Partitioner…');
      await vs.pick('boundaries you give');
      await page.getByText('The keys at which').waitFor();
      await vs.input.fill(boundaries);
      await page
        .locator('.quick-input-message')
        .getByText(/parts\.|\.txt/)
        .waitFor();
      await vs.input.press('Enter');
      if (target) await vs.pick(target);
    };

    await step('boundaries are saved with their column, for this file alone', async () => {
      await vs.open('orders.csv');
      await page.keyboard.press('F2');
      for (const [number, key] of [
        [1, '19'],
        [3, '900'],
        [2, '100'],
      ]) {
        await panel.typeBoundary(number, key);
        await becomes(() => panel.boundary(number).textContent(), key);
      }
      await panel.button('Save to Settings').click();
      await vs.pick('This file');
      await vs.notification('Saved the job for ./orders.csv').waitFor();
      await vs.run('Notifications: Clear All Notifications');
      await sort('fruit.txt');
      await becomes(counts, ['1', '1', '1', '1']);
      await sort('orders.csv');
      await becomes(counts, countsAt(19, 100, 900));
      await panel.role('group', 'Saved job').getByText('./orders.csv').waitFor();
      await vs.screenshot('saved-job');
    });

    await step('the command line that is copied writes the same parts', async () => {
      await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
      await panel.button('Copy as Command Line').click();
      await vs.notification('Copied the command line').waitFor();
      const line = await page.evaluate('navigator.clipboard.readText()');
      const program = `"${process.execPath}" "${path.join(root, 'dist', 'cli.js')}"`;
      execFileSync('sh', ['-c', line.replace('total-sort', program)], { stdio: 'pipe' });
      const { parts } = JSON.parse(vs.read('sorted/_report.json'));
      assert.deepEqual(
        parts.map(({ records }) => String(records)),
        countsAt(19, 100, 900),
      );
      await vs.run('Notifications: Clear All Notifications');
    });

    await step('a job for files like it replaces that, and can be edited and forgotten', async () => {
      await configureRange('10, 500', 'Files like it');
      await becomes(() => vs.input.inputValue(), 'orders*.csv');
      await vs.input.press('Enter');
      await becomes(
        () => settings()['totalSort.jobs'].map((job) => [job.files, job.keys]),
        [['orders*.csv', ['total:number']]],
      );
      await sort('orders-2.csv');
      await becomes(counts, ['1', '1', '1']);
      await panel.button('Edit').click();
      await page.locator('.monaco-editor.focused[data-uri$="/.vscode/settings.json"]').waitFor();
      await vs.run('View: Close Editor');
      await panel.untilNextJob(() => panel.button('Forget').click());
      assert.deepEqual(settings(), {});
      assert.equal(await panel.role('group', 'Saved job').count(), 0);
    });

    await step('a plain setting that does not fit is named, with where it is, and can be left out', async () => {
      await configureRange('19, 100, 900', 'Workspace settings');
      await becomes(() => settings()['totalSort.boundaries'], [19, 100, 900]);
      await sort('orders.csv');
      await panel.role('group', 'totalSort.boundaries').getByText('every record lands in one part').waitFor();
      await sort('fruit.txt');
      await failure.getByText('totalSort.boundaries comes from your workspace settings').waitFor();
      await vs.screenshot('setting-at-fault');
      await panel.button('Open Setting').click();
      await page.locator('.settings-tabs-widget .action-label.checked', { hasText: 'Workspace' }).waitFor();
      await vs.tab('Settings').click({ button: 'middle' });
      await panel.button('Sort Without It').click();
      await becomes(counts, ['1', '1', '1', '1']);
      fs.writeFileSync(vs.path('.vscode/settings.json'), '{}');
    });

    await step('a failed import leads on to balanced boundaries', async () => {
      await vs.run('Total Sort: Configure Partitioner…');
      await vs.pick('from a file');
      await panel.choosePath(vs.path('fruit.txt'));
      await page.getByRole('button', { name: 'Use Balanced Boundaries' }).click();
      await page.getByText('How many parts?').waitFor();
      await vs.input.fill('2');
      await vs.input.press('Enter');
      await vs.pick('This file');
      await becomes(
        () => settings()['totalSort.jobs'].map((job) => [job.partitioner, job.partitions]),
        [['balanced', 2]],
      );
    });

    await step('a cancelled dialog leaves no script, and a new script brings its number of parts', async () => {
      await vs.run('Total Sort: Configure Partitioner…');
      await vs.pick('Your own getPartition');
      await vs.pick('New script');
      await vs.row('This file').waitFor();
      await vs.input.press('Escape');
      await vs.run('Total Sort: New Partitioner Script');
      await vs.row('This file').waitFor();
      assert.equal(fs.existsSync(vs.path('partitioner.cjs')), false);
      await vs.pick('This file');
      await becomes(
        () => settings()['totalSort.jobs'].map((job) => [job.script, job.partitions]),
        [['partitioner.cjs', 4]],
      );
      // The Explorer's rows move until it has revealed the script.
      await becomes(() => vs.explorerItem('partitioner.cjs').getAttribute('aria-selected'), 'true');
    });

    await step("Workspace Files keeps to a folder's menu, and counts what is ticked", async () => {
      await vs.runFromMenu(vs.explorerItem('logs'), 'Workspace Files');
      await page.getByText('Which files in logs?').waitFor();
      await vs.input.press('Enter');
      await page.getByText('Sort 2 files, 5 B').waitFor();
      await vs.pick('logs/a.txt');
      await page.getByText('Sort 1 file, 3 B').waitFor();
      await vs.input.press('Enter');
      await panel.text(/^1 record/).waitFor();
    });

    await step("the walkthrough's steps work in order, and the first result leaves it in sight", async () => {
      await vs.reset();
      await vs.run('Welcome: Open Walkthrough...');
      await vs.pick('Get Started with Total Sort');
      const take = async (title, button) => {
        await vs.tab(/Walkthrough|Welcome/).click();
        await page.locator('.getting-started-step').getByText(title, { exact: true }).click();
        await page.locator('.getting-started-step.expanded').getByRole('button', { name: button }).click();
      };
      await take('Run the sample', 'Run the Sample');
      await vs.tab('sorted-numbers.txt').waitFor();
      await becomes(counts, ['36', '58', '54', '52']);
      assert.ok(await page.locator('.getting-started-step.expanded').isVisible());
      await vs.screenshot('walkthrough-result');

      await take('Move a boundary', 'Configure Partitioner');
      await vs.pick('boundaries you give');
      await page.getByText('The keys at which').waitFor();
      await vs.input.fill('20, 100, 150');
      await page.locator('.quick-input-message').getByText('4 parts.').waitFor();
      await vs.input.press('Enter');
      await take('Move a boundary', 'Open the Numbers');
      await page.locator('.monaco-editor.focused[data-uri$="/numbers.txt"]').waitFor();
      await vs.run('Total Sort Selection');
      await becomes(() => panel.boundary(1).textContent(), '20');

      await take('Write a partitioner', 'New Partitioner Script');
      await vs.tab('partitioner-2.cjs').waitFor();
      fs.writeFileSync(vs.path('partitioner-2.cjs'), 'exports.getPartition = (key, record, parts) => key % parts;');
      await panel.text('The order does not hold').waitFor();
      await panel.button('Save and Run').click();
      await panel.text('Not totally ordered').waitFor();

      await take('Sort a large CSV', 'Open a Sample Table');
      await page.locator('.monaco-editor.focused[data-uri$="/orders.csv"]').waitFor();
      await page.keyboard.press('F2');
      await panel.role('heading', 'orders.csv').waitFor();
      await panel.text(/^Totally ordered/).waitFor();
    });
  }));
