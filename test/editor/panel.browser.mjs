import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.mjs';
import { becomes, Panel } from './panel-steps.mjs';
import { withVSCode } from './rig/with-vscode.mjs';
import { eventually } from './rig/workbench.mjs';

const SAMPLE = fs
  .readFileSync(path.join(root, 'media', 'samples', 'numbers.txt'), 'utf8')
  .trim()
  .split(/\s+/)
  .map(Number)
  .sort((a, b) => a - b);

/** The sample's parts for some boundaries, worked out without the engine. */
const partsAt = (...boundaries) =>
  [-Infinity, ...boundaries].map((from, i) => SAMPLE.filter((n) => n >= from && n < (boundaries[i] ?? Infinity)));
const countsAt = (...boundaries) => partsAt(...boundaries).map((part) => String(part.length));

test('the panel, on the sample', (t) =>
  withVSCode({ files: { 'a.txt': '' } }, async (vs) => {
    const panel = new Panel(vs);
    const step = (name, body) => t.test(name, () => vs.recording(body));
    const { keyboard } = vs.page;
    const counts = () => panel.counts();
    const runSample = async () => {
      await panel.untilNextJob(() => vs.run('Total Sort: Run the Sample'));
      await becomes(counts, countsAt(50, 100, 150));
      await vs.page.locator('.monaco-editor.focused[data-uri^="total-sort:"]').waitFor();
      await becomes(() => vs.tab('sorted-numbers.txt').count(), 1);
    };

    await step('opens on the verdicts, the boundaries and the parts, beside the result', async () => {
      await vs.open('a.txt');
      await vs.run('Total Sort: Show Panel');
      await panel.button('Run the Sample').click();
      await becomes(counts, ['36', '58', '54', '52']);
      await panel.text('Totally ordered').waitFor();
      assert.deepEqual(await panel.view.getByRole('slider').allTextContents(), ['50', '100', '150']);
      const ends = partsAt(50, 100, 150).flatMap((part) => [part[0], part.at(-1)].map(String));
      assert.deepEqual(await panel.view.locator('.parts .key').allTextContents(), ends);
      await becomes(
        async () => (await panel.resultLines('sorted-numbers.txt')).slice(0, 9),
        SAMPLE.slice(0, 9).map(String),
      );
      await panel.role('tab', 'Overview').hover();
      await vs.screenshot('panel');
      await panel.showTab('Merge');
      await panel.role('region', 'Steps').waitFor();
      await vs.screenshot('merge');
      await panel.showTab('Overview');
    });

    await step('a dragged boundary changes the counts at once, and the parts when run again', async () => {
      await panel.drag(1, 0.4);
      const moved = await eventually(async () => {
        const key = Number(await panel.boundary(1).textContent());
        assert.ok(Math.abs(key - 0.4 * SAMPLE.at(-1)) < 5, `dragged to ${key}`);
        assert.deepEqual(await panel.drafts(), countsAt(key, 100, 150));
        return key;
      });
      await panel.button('Run Again').click();
      await becomes(counts, countsAt(moved, 100, 150));
      await panel.button('part-r-00001').click();
      const second = partsAt(moved, 100)[1].slice(0, 5).map(String);
      await becomes(async () => (await panel.resultLines('part-r-00001')).slice(0, 5), second);
    });

    await step('boundaries move, go and are typed by keyboard, and can be saved', async () => {
      await runSample();
      await panel.role('tab', 'Overview').click();
      await eventually(async () => {
        await keyboard.press('Tab');
        assert.equal(await panel.view.locator(':focus').getAttribute('aria-label'), 'Boundary 1');
      });
      await keyboard.press('ArrowLeft');
      await becomes(() => panel.drafts(), countsAt(49, 100, 150));
      await keyboard.press('Tab');
      await keyboard.press('Delete');
      await becomes(() => panel.drafts(), countsAt(49, 150));

      const typed = panel.role('textbox', 'Key of boundary 2');
      await typed.fill('many');
      await keyboard.press('Enter');
      await panel.view.getByRole('alert').getByText('does not fit the key').waitFor();
      await typed.fill('20.5');
      await keyboard.press('Enter');
      await becomes(() => panel.drafts(), countsAt(20.5, 49));
      await panel.text('skewed').first().waitFor();

      await panel.button('Save to Settings').press('Enter');
      await vs.pick('Workspace settings');
      await becomes(() => JSON.parse(vs.read('.vscode/settings.json'))['totalSort.boundaries'], ['20.5', '49']);
      await panel.button('Run Again').press('Enter');
      await becomes(counts, countsAt(20.5, 49));
    });

    await step('Balance evens the parts out, and hashing is found not to be in total order', async () => {
      await panel.button('Balance').click();
      await becomes(counts, countsAt(SAMPLE[66], SAMPLE[133]));
      await panel.view.getByRole('combobox', { name: 'Partitioner' }).selectOption('hash');
      await panel.button('Run Again').click();
      await panel.text('Not totally ordered').waitFor();
      await panel.text(/part-r-00000 ends at .*, but part-r-00001 starts at/).waitFor();
      await becomes(
        async () => (await panel.resultLines('sorted-numbers.txt')).slice(0, 9),
        SAMPLE.slice(0, 9).map(String),
      );
    });

    await step('the merge steps through its real trace, and a log line shows its step', async () => {
      await runSample();
      await panel.showTab('Merge');
      const merged = () => panel.role('group', 'Merged').locator('.chip').allTextContents();
      for (let taken = 1; taken <= 4; taken++) {
        await panel.button('Step').click();
        await becomes(merged, SAMPLE.slice(0, taken).map(String));
        await becomes(() => panel.view.locator('.chip.next').textContent(), String(SAMPLE[taken]));
      }
      await panel.button('Play').click();
      await eventually(async () => assert.ok((await merged()).length > 5));

      await panel.role('textbox', 'Filter the log').fill('intermediate segments');
      await panel
        .role('listbox', 'Log lines')
        .getByRole('option')
        .filter({ hasText: 'intermediate segments' })
        .first()
        .click();
      await panel.view
        .getByRole('button', { pressed: true })
        .getByText(/files exceed the merge factor of 3/)
        .waitFor();

      await panel.role('spinbutton', 'Merge factor').fill('100');
      await panel.untilNextJob(async () => {
        await keyboard.press('Enter');
        await panel.showTab('Overview');
      });
      await panel.text('Spilled to disk').waitFor();
    });

    await step('Go to key finds a record in another part', async () => {
      await panel.showTab('Output');
      await panel.role('textbox', 'Go to key').fill('120.5');
      await keyboard.press('Enter');
      await becomes(() => panel.selectedRecord.textContent(), String(SAMPLE.find((n) => n > 120.5)));
      await panel.text(/No such key.*part-r-00002/).waitFor();
    });

    await step('every part and the log open in editors', async () => {
      await panel.button('Open All Parts').click();
      await becomes(async () => (await panel.resultLines('part-r-00003'))[0], String(partsAt(150)[1][0]));
      for (const part of [0, 1, 2]) await vs.tab(`part-r-0000${part}`).first().waitFor();
      await panel.showTab('Overview');
      await panel.button('Open Log').click();
      await becomes(async () => (await panel.resultLines('_merge.log'))[0]?.startsWith('Read as numbers'), true);
      await panel.showTab('Output');
    });

    await step('the result is verified, saved and exported', async () => {
      await panel.button('Verify').click();
      await vs.notification('Verified The sample: 200 records in 4 parts, in total order').waitFor();
      await vs.run('Notifications: Clear All Notifications');

      await vs.run('Total Sort: Save as One File…');
      await panel.choosePath(vs.path('one.txt'));
      await becomes(() => vs.read('one.txt'), `${SAMPLE.join('\n')}\n`);

      fs.mkdirSync(vs.path('parts'));
      await vs.run('Total Sort: Save Parts To…');
      await panel.choosePath(vs.path('parts') + path.sep);
      await becomes(() => vs.read('parts/part-r-00003'), `${partsAt(150)[1].join('\n')}\n`);

      await vs.run('Total Sort: Export Boundaries…');
      await vs.pick('JSON');
      await panel.choosePath(vs.path('cuts.json'));
      await becomes(() => JSON.parse(vs.read('cuts.json')), ['50', '100', '150']);
      await vs.run('Notifications: Clear All Notifications');
    });

    await step('the job and the history survive a reload, and clearing leaves saved files alone', async () => {
      await Promise.all([vs.page.waitForEvent('load'), vs.run('Developer: Reload Window')]);
      await becomes(counts, countsAt(50, 100, 150));
      await panel.showTab('History');
      await panel.view.getByRole('button', { name: 'range at 20.5, 49' }).click();
      await becomes(counts, countsAt(20.5, 49));
      await panel.untilNextJob(() => panel.button('Run the same job again').click());
      assert.deepEqual(await counts(), countsAt(20.5, 49));

      await panel.showTab('History');
      await panel.button('Clear History').click();
      await vs.dialogButton('Clear').click();
      await panel.text('No jobs yet.').waitFor();
      await becomes(() => vs.tab('sorted-numbers.txt').count(), 0);
      assert.ok(fs.existsSync(vs.path('parts/_SUCCESS')));
    });
  }));
