// The `browser` entry, in the browser's own extension host, as VS Code for the Web runs it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { becomes, Panel } from './panel-steps.mjs';
import { IN_WEB_HOST } from './rig/suite.mjs';
import { withVSCode } from './rig/with-vscode.mjs';
import { eventually } from './rig/workbench.mjs';

const lines = (items) => `${items.join('\n')}\n`;
const ASCENDING = Array.from({ length: 50_000 }, (_, index) => index);
const NAMES = ASCENDING.slice(0, 2000).map((index) => `name${String(index).padStart(4, '0')}`);
const python = (names) => `NAMES = {\n${names.map((name) => `    "${name}": 1,\n`).join('')}}\n`;

/** Each key runs a command with an argument. */
const KEYS = {
  F2: ['sortFile', { partitioner: 'hash', partitions: 3 }],
  F3: ['sortFile', { keys: ['/(a+)+$/'] }],
  F4: ['sortFile', { script: 'partitioner.cjs' }],
  F6: ['sortWorkspace', { glob: 'logs/*.txt' }],
};

const setup = {
  settings: IN_WEB_HOST,
  keybindings: Object.entries(KEYS).map(([key, [name, args]]) => ({ key, command: `totalSort.${name}`, args })),
  files: {
    'fruit.txt': 'pear\napple\nfig\n',
    'numbers.txt': lines(ASCENDING.toReversed()),
    'names.py': python(NAMES.toReversed()),
    'prices.csv': 'name,price\nfig,10\npear,9\napple,100\n',
    'endless.txt': lines([`${'a'.repeat(60)}b`, 'a']),
    'huge.txt': '1234567\n'.repeat(2 ** 22 + 1),
    'packed.txt.gz': zlib.gzipSync('2\n1\n'),
    'logs/a.txt': '3\n1\n',
    'logs/b.txt': '4\n2\n',
  },
};

test('in the web extension host', (t) =>
  withVSCode(setup, async (vs) => {
    const panel = new Panel(vs);
    const { keyboard } = vs.page;
    const step = (name, body) => t.test(name, () => vs.recording(body));
    const counts = () => panel.counts();
    const total = async () => (await counts()).reduce((sum, count) => sum + Number(count.replaceAll(',', '')), 0);
    const savedAs = (name, text) =>
      eventually(async () => {
        await keyboard.press('ControlOrMeta+s');
        assert.ok(vs.read(name) === text, `${name} starts with ${vs.read(name).slice(0, 40)}`);
      });

    await step('the sample gives 36, 58, 54 and 52, with its merge', async () => {
      await vs.open('fruit.txt');
      await vs.run('Total Sort: Run the Sample');
      await becomes(counts, ['36', '58', '54', '52']);
      await panel.text('Totally ordered').waitFor();
      await vs.tab('sorted-numbers.txt').waitFor();
      await vs.screenshot('web-panel');
      await panel.showTab('Merge');
      await panel.role('region', 'Steps').waitFor();
      await panel.showTab('Overview');
    });

    await step('commands that need Node are hidden', async () => {
      await keyboard.press('F1');
      await vs.input.fill('>Total Sort: Run');
      await vs.row('Run the Sample').waitFor();
      assert.equal(await vs.row('Run on Spark').count(), 0);
      await vs.input.fill('>Total Sort: Partitioner');
      await vs.row('Configure Partitioner').waitFor();
      assert.equal(await vs.row('New Partitioner Script').count(), 0);
      await vs.dismiss();
    });

    await step('a boundary moves, and the parts are verified and saved', async () => {
      await panel.typeBoundary(1, '75');
      await panel.untilNextJob(() => panel.button('Run Again').click());
      const moved = await counts();
      assert.ok(Number(moved[0]) > 36);
      await vs.run('Total Sort: Verify Output');
      await vs.notification('200 records').waitFor();
      await vs.run('Total Sort: Save Parts To…');
      await panel.choosePath(`${vs.workspace}/`);
      await vs.notification('Saved the parts').waitFor();
      const saved = moved.map((_, part) => vs.read(`sorted-numbers/part-r-0000${part}`).trim().split(/\s+/));
      assert.deepEqual(
        saved.map(({ length }) => String(length)),
        moved,
      );
      assert.ok(fs.existsSync(vs.path('sorted-numbers/_SUCCESS')));
    });

    await step('the history outlasts a reload', async () => {
      await vs.reset();
      await Promise.all([vs.page.waitForEvent('load'), vs.run('Developer: Reload Window')]);
      await vs.page.locator('.explorer-folders-view').waitFor();
      await vs.run('Total Sort: Show Panel');
      await becomes(total, 200);
    });

    await step('hashed parts of a file are saved as one sorted file', async () => {
      await vs.open('numbers.txt');
      await keyboard.press('F2');
      await becomes(total, ASCENDING.length);
      await vs.run('Total Sort: Save as One File…');
      await panel.choosePath(vs.path('one.txt'));
      await vs.notification('Saved the result').waitFor();
      assert.ok(vs.read('one.txt') === lines(ASCENDING));
    });

    await step('a selection and workspace files are sorted', async () => {
      await vs.open('fruit.txt');
      await keyboard.press('Shift+ArrowDown');
      await keyboard.press('Shift+ArrowDown');
      await vs.run('Total Sort Selection');
      await becomes(() => panel.resultLines('sorted-fruit.txt'), ['apple', 'pear', '']);
      await keyboard.press('F6');
      await becomes(total, 4);
    });

    await step('Cancel ends a job that would never end', async () => {
      await vs.open('endless.txt');
      const before = vs.page.workers();
      await keyboard.press('F3');
      const cancel = vs.notification('Sorting endless.txt').getByRole('button', { name: 'Cancel' });
      await cancel.waitFor();
      const started = () => vs.page.workers().filter((worker) => !before.includes(worker));
      await eventually(() => assert.notEqual(started().length, 0));
      const running = started();
      await cancel.click();
      await panel
        .text(/cancelled/i)
        .first()
        .waitFor();
      await eventually(() => assert.ok(running.some((worker) => !started().includes(worker))));
    });

    await step('a script, a compressed file and too much input are refused', async () => {
      await vs.open('fruit.txt');
      await keyboard.press('F4');
      await panel.text('A partitioner script does not work in the browser').waitFor();
      await vs.runFromMenu(vs.explorerItem('packed.txt.gz'), 'Total Sort File');
      await vs.notification('packed.txt.gz is not plain text').waitFor();
      await vs.runFromMenu(vs.explorerItem('huge.txt'), 'Total Sort File');
      await vs.notification('takes up to 32 MB').waitFor();
      await vs.reset();
    });

    await step('text and code are sorted in place, in the host and in a worker', async () => {
      await vs.open('fruit.txt');
      await vs.run('Total Sort in Place');
      await savedAs('fruit.txt', 'apple\nfig\npear\n');
      await vs.open('numbers.txt');
      await vs.run('Total Sort in Place');
      await savedAs('numbers.txt', lines(ASCENDING));
      await vs.open('names.py');
      await keyboard.press('ArrowDown');
      await vs.run('Total Sort: Sort All Levels');
      await savedAs('names.py', python(NAMES));
      await vs.run('Total Sort: Reverse');
      await savedAs('names.py', python(NAMES.toReversed()));
    });

    await step('Sort By sorts a table by a column', async () => {
      await vs.open('prices.csv');
      await vs.run('Total Sort: Sort By…');
      for (const choice of ['price', 'Ascending', 'Sort in place']) await vs.pick(choice);
      await savedAs('prices.csv', 'name,price\npear,9\nfig,10\napple,100\n');
    });
  }));
