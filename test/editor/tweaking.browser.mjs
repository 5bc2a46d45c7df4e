import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/tools.mjs';
import { becomes, Panel, writeLargeFile } from './panel-steps.mjs';
import { withVSCode } from './rig/with-vscode.mjs';
import { ARTIFACTS, eventually } from './rig/workbench.mjs';

const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join('');
const files = {
  'even.txt': lines(200_000, (i) => (i * 7919) % 200_000),
  'large.txt': '',
  'visits.csv': `day,city\n${lines(3000, (i) => `${new Date(Date.UTC(2026, 0, 1 + (i % 300))).toISOString().slice(0, 10)},${i % 5 < 3 ? 'Oslo' : `town ${i}`}`)}`,
  'late.log': lines(
    400,
    (i) => `${new Date(Date.UTC(2026, 0, 1, 0, 0, Math.sqrt(i * 9e6))).toISOString()} INFO step ${i}`,
  ),
  'rule.mjs': 'export function getPartition(key) {\n  return key < 50000 ? 0 : 1;\n}\n',
  'broken.mjs': '// A rule.\n\nexport const getPartition = (key) => key %;\n',
};
const bindings = {
  F2: { script: 'rule.mjs', partitions: 2 },
  F4: { script: 'broken.mjs' },
  F6: { format: 'lines', keys: ['1:number'] },
  F7: { keys: ['day'], hashField: 'city' },
};
const keybindings = Object.entries(bindings).map(([key, args]) => ({ key, command: 'totalSort.sortFile', args }));

test('tweaking a partitioner in the panel', (t) =>
  withVSCode({ files, keybindings, viewport: { width: 1600, height: 1000 } }, async (vs) => {
    const { page } = vs;
    const panel = new Panel(vs);
    const step = (name, body) => t.test(name, () => vs.recording(body));
    const [counts, drafts] = [() => panel.counts(), () => panel.drafts()];
    const failure = panel.role('region', 'Failure');
    const sortWith = async (name, key) => {
      await vs.open(name);
      await page.keyboard.press(key);
    };

    await step('bars and counts are exact, and ticks and a dragged boundary have round values', async () => {
      await vs.open('even.txt');
      await vs.run('Total Sort File');
      await becomes(() => panel.view.locator('.bars title').allTextContents(), Array(40).fill('5,000 records'));
      await eventually(async () => {
        const ticks = await panel.view
          .locator('.axis span')
          .evaluateAll((labels) =>
            labels.map((label) => ({ text: label.textContent, box: label.getBoundingClientRect().toJSON() })),
          );
        assert.ok(ticks.length >= 3);
        for (const [index, { text, box }] of ticks.entries()) {
          assert.match(text, /^(?:0|\d+0,000)$/);
          assert.ok(index === 0 || ticks[index - 1].box.right <= box.left, `${text} overlaps the tick before it.`);
        }
      });
      await panel.typeBoundary(1, '50580');
      await becomes(drafts, ['50,580', '49,420', '50,000', '50,000']);
      await panel.drag(1, 0.333);
      await eventually(async () => {
        const key = await panel.boundary(1).textContent();
        assert.match(key, /^6\d000$/);
        assert.equal((await drafts())[0], Number(key).toLocaleString('en'));
      });
      await panel.typeBoundary(2, '');
      await panel.view.getByRole('alert').getByText('A boundary needs a key').waitFor();
      await vs.screenshot('exact');
    });

    await step('a script colours the chart, and is previewed as it is typed', async () => {
      await sortWith('even.txt', 'F2');
      await becomes(counts, ['50,000', '150,000']);
      await becomes(
        () =>
          panel.view
            .locator('.bars path')
            .evaluateAll((paths) => paths.map((each) => each.getAttribute('d').split('M').length - 1)),
        [10, 30],
      );
      await vs.open('rule.mjs');
      const retype = async (body) => {
        await page.keyboard.press('ControlOrMeta+Home');
        await page.keyboard.press('ArrowDown');
        await page.keyboard.press('Shift+End');
        await page.keyboard.insertText(body);
      };
      const preview = panel.role('region', 'Script preview');
      await retype('return key < 150000 ? 0 : 1;');
      await becomes(() => preview.getByRole('listitem').allTextContents(), ['0: ≈ 150,000', '1: ≈ 50,000']);
      await preview.getByText('The order holds').waitFor();
      await retype('return key.no.such;');
      await preview.getByText(/threw TypeError.*rule\.mjs, line 2/).waitFor();
      await vs.editor
        .locator('.view-overlays > div')
        .filter({ has: page.locator('.squiggly-error') })
        .first()
        .waitFor();
      await retype('for (;;);');
      await preview.getByText('did not finish').waitFor();
      await retype('return key %;');
      await preview.getByText(/SyntaxError.*line 2/).waitFor();
      await retype('return key % 2;');
      const typedAt = Date.now();
      await preview.getByText('The order does not hold').waitFor();
      t.diagnostic(`The preview took ${Date.now() - typedAt} ms.`);
      await vs.screenshot('script-preview');
      assert.equal(vs.read('rule.mjs'), files['rule.mjs']);
      await panel.button('Save and Run').click();
      await becomes(counts, ['100,000', '100,000']);
    });

    await step("a module's syntax error has its line, and its failure can be dismissed", async () => {
      await sortWith('even.txt', 'F4');
      await failure.getByText(/broken\.mjs, line 3/).waitFor();
      await panel.button('Open Script').click();
      await page.locator('.monaco-editor.focused[data-uri$="/broken.mjs"]').waitFor();
      await page.locator('.statusbar').getByText('Ln 3,').waitFor();
      await panel.button('Dismiss').click();
      await failure.waitFor({ state: 'hidden' });
    });

    await step(
      'new boundaries on a large result are cut by copying, unless the input changed or Merge asks',
      async () => {
        writeLargeFile(vs.path('large.txt'), 100_000);
        await sortWith('large.txt', 'F6');
        await becomes(counts, Array(4).fill('25,000'));
        const copied = panel.text('cut anew by copying, with no sort');
        const runAt = async (key, expected) => {
          await panel.typeBoundary(1, key);
          await becomes(drafts, expected);
          await panel.button('Run Again').click();
          await becomes(counts, expected);
        };
        await runAt('10000', ['10,000', '40,000', '25,000', '25,000']);
        await copied.waitFor();
        fs.writeFileSync(vs.path('large.txt'), vs.read('large.txt').replace('abc', 'ABC'));
        await runAt('20000', ['20,000', '30,000', '25,000', '25,000']);
        assert.equal(await copied.count(), 0);
        await runAt('30000', ['30,000', '20,000', '25,000', '25,000']);
        await copied.waitFor();
        await panel.showTab('Merge');
        await panel.button('Run Again').click();
        await panel.role('region', 'Steps').waitFor();
      },
    );

    await step('hot values of the hash field are named, and the remedy says what it costs', async () => {
      await sortWith('visits.csv', 'F7');
      await panel.text('Hot values of city: Oslo ×1,800').waitFor();
      await panel.text('gives up the grouping').waitFor();
      await vs.screenshot('hot-values');
    });

    await step('Merge explains empty segments, keeps its part, and blames no setting for what was typed', async () => {
      await panel.untilNextJob(() => vs.run('Total Sort: Run the Sample'));
      await panel.typeBoundary(1, '10');
      await panel.untilNextJob(() => panel.button('Run Again').click());
      await panel.showTab('Merge');
      await panel.text(/no record of this part.*which leaves \d/).waitFor();
      await panel.role('combobox', 'Part').selectOption('2');
      await panel.role('spinbutton', 'Merge factor').fill('4');
      await panel.button('Run Again').click();
      await panel.text('merge factor of 4').first().waitFor();
      assert.equal(await panel.role('combobox', 'Part').inputValue(), '2');
      await panel.role('textbox', 'Memory').fill('lots');
      await page.keyboard.press('Enter');
      await failure.getByText(/"lots" is not valid.*Change the memory\./).waitFor();
    });

    await step('a job from the history brings its own result, and its own failure', async () => {
      await panel.showTab('History');
      for (const factor of [3, 4])
        await panel.text(new RegExp(`range at 10, 100, 150 · merge factor ${factor}`)).waitFor();
      await panel.view.locator('.history-item', { hasText: 'visits.csv' }).click();
      await vs.tab('part-r-0000').waitFor();
      await becomes(() => vs.tab('sorted-numbers.txt').count(), 0);
      assert.equal(await failure.count(), 0);

      fs.rmSync(vs.path('large.txt'));
      await panel.showTab('History');
      await panel.button('Run large.txt again').first().click();
      await failure.waitFor();
      await panel.role('heading', 'large.txt').waitFor();
      assert.deepEqual(await counts(), []);
    });

    await step(
      "the word count shows the combiner's saving, and the Change form keeps its top or shuffles",
      async () => {
        const words = fs
          .readFileSync(path.join(root, 'media', 'samples', 'words.txt'), 'utf8')
          .trim()
          .split(/\s+/);
        await vs.run('Total Sort: Run the Word Count');
        await panel
          .text(`${words.length} records counted under ${new Set(words).size} keys. The combiner folded`)
          .waitFor();
        await vs.screenshot('word-count');
        await panel.text(/^Change$/).click();
        await panel.role('textbox', 'Top').fill('1');
        await panel.untilNextJob(() => panel.button('Sort This Way').click());
        await becomes(
          () => panel.resultLines('sorted-words.txt').then(([line]) => line.split(/\s+/)),
          ['the', String(words.filter((word) => word === 'the').length)],
        );

        await vs.open('visits.csv');
        await panel.untilNextJob(() => vs.run('Total Sort File'));
        await panel.text(/^Change$/).click();
        await panel.role('checkbox', 'Shuffle').check();
        await panel.role('textbox', 'Seed').fill('7');
        await panel.button('Sort This Way').click();
        await panel.text(/^With seed 7/).waitFor();
        await vs.screenshot('shuffled');
      },
    );

    await step('a sample that an earlier version of the extension ran runs again', async () => {
      const stored = fs.readdirSync(vs.home, { recursive: true }).filter((name) => name.endsWith('request.json'));
      for (const file of stored.map((name) => path.join(vs.home, name))) {
        fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('media', 'gone'));
      }
      await panel.showTab('History');
      await panel.button('Run The sample again').last().click();
      await becomes(counts, ['36', '58', '54', '52']);
    });

    await step('everything reads from 300 px up, in a light and a dark theme', async () => {
      const clipped = () =>
        panel.view.locator('main').evaluate((main) => {
          const shown = [...main.querySelectorAll('.view:not([hidden]), .parts :is(input, th, td), .buttons, .row')];
          const plot = main.querySelector('.plot').getBoundingClientRect();
          const overhanging = [...main.querySelectorAll('.handle-key')].filter((label) => {
            const { left, right } = label.getBoundingClientRect();
            return left < plot.left || right > plot.right;
          });
          return shown
            .filter((each) => each.scrollWidth > each.clientWidth + 1)
            .concat(overhanging)
            .map((each) => each.value ?? each.textContent);
        });
      const atEachWidth = async (name) => {
        for (const width of [300, 466, 900]) {
          await panel.resize(width);
          for (const tab of ['Merge', 'Overview']) {
            await panel.showTab(tab);
            await page.waitForTimeout(200);
            const clip = await page.locator('iframe.webview.ready').boundingBox();
            await page.screenshot({ path: path.join(ARTIFACTS, `panel-${name}-${tab}-${width}.png`), clip });
            await becomes(clipped, [], 5000);
          }
        }
      };
      await panel.untilNextJob(() => vs.run('Total Sort: Run the Sample'));
      await atEachWidth('light');
      await vs.run('Preferences: Toggle between Light/Dark Themes');
      await vs.open('visits.csv');
      await panel.untilNextJob(() => vs.run('Total Sort File'));
      await atEachWidth('dark');
      await vs.open('late.log');
      await panel.untilNextJob(() => vs.run('Total Sort File'));
      await atEachWidth('long-keys');
    });
  }));
