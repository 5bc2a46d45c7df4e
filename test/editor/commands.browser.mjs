import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { Panel } from './panel-steps.mjs';
import { withVSCode } from './rig/with-vscode.mjs';
import { eventually } from './rig/workbench.mjs';

const files = {
  'dates.txt': '02/01/2026\n01/02/2026\n',
  'enum.ts': 'enum E {\n  Up,\n  Down,\n}\n',
  'imports.ts': "import { z, y } from 'c';\nimport b from 'a';\n",
  'stock.md': '| item | qty |\n| - | - |\n| nut | 12 |\n| bolt | 3 |\n| axle | 40 |\n',
  'events.log': '{"user":{"age":30}}\n{"user":{"age":4}}\n',
  'fruit.txt': 'pear\nfig\nlime\n',
  '[run](command:x).txt': '02/01/2026\n01/02/2026\n',
  'numbers.txt': '30 4 100 7\n',
  'packed.csv.gz': zlib.gzipSync('fruit,n\nfig,1\npear,2\nfig,3\nlime,4\npear,5\nfig,6\nplum,7\n'),
  'pairs.csv': 'z,0\nb,1\na,2\nb,3\n',
  'tickets.txt': 'a is low\nc is high\nb is medium\n',
  'people.json': '[{ "age": 30 }, { "age": 4 }]\n',
  'picture.png': '',
  'towns.csv': 'town,km,zone\nAva,85,b\nBex,320,a\nCol,9,b\n',
};

const labels = async (items) => (await items.locator('.action-label').allTextContents()).filter(Boolean);

test('the commands as a user finds them', (t) =>
  withVSCode({ files }, async (vs) => {
    const { page } = vs;
    const shows = (lines) => eventually(async () => assert.deepEqual(await vs.lines(), lines));
    const rowLabels = () => vs.row('').locator('.quick-input-list-row:first-child .label-name').allInnerTexts();
    const workspaceSettings = () => JSON.parse(vs.read('.vscode/settings.json'));
    const step = async (name, body) => {
      await t.test(name, () => vs.recording(body));
      await vs.reset();
    };

    await step("the editor's menu sorts in place, and Undo brings the order back", async () => {
      await vs.open('fruit.txt');
      const line = vs.editor.locator('.view-line').first();
      const offered = await labels(await vs.submenu(line));
      assert.deepEqual(offered.slice(0, 4), [
        'Total Sort Selection',
        'Total Sort in Place',
        'Sort By…',
        'Total Sort File',
      ]);
      await vs.screenshot('editor-menu');
      await vs.runFromMenu(line, 'Total Sort in Place');
      await shows(['fig', 'lime', 'pear', '']);
      await page.keyboard.press('ControlOrMeta+z');
      await shows(['pear', 'fig', 'lime', '']);
    });

    await step("the Explorer's and the tab's menus sort the file that was clicked", async () => {
      await vs.open('fruit.txt');
      await vs.runFromMenu(vs.explorerItem('numbers.txt'), 'Total Sort File');
      await shows(['4', '']);
      await vs.runFromMenu(vs.tab('fruit.txt'), 'Total Sort File');
      await shows(['fig', '']);
    });

    await step('files that are selected together in the Explorer are sorted as one', async () => {
      const selected = ['fruit.txt', 'numbers.txt'].map((name) => vs.explorerItem(name));
      await vs.runFromMenu(selected[1], 'Total Sort File', selected);
      await shows(['30 4 100 7', '']);
    });

    await step('a picture has no Total Sort menu', async () => {
      await vs.explorerItem('picture.png').click({ button: 'right' });
      await page.getByRole('menuitem', { name: 'Rename' }).waitFor();
      assert.equal(await page.getByRole('menuitem', { name: 'Total Sort' }).count(), 0);
    });

    await step('Sort By starts with the column under the cursor, takes further keys, and remembers', async () => {
      await vs.open('towns.csv');
      for (const key of ['ArrowDown', 'End']) await page.keyboard.press(key);
      await vs.run('Total Sort: Sort By…');
      await vs.row('under the cursor').waitFor();
      assert.deepEqual((await rowLabels()).slice(0, 3), ['zone', 'town', 'km']);
      assert.match(await vs.row('km').innerText(), /number[^]*85.*320.*9/);
      await vs.screenshot('sort-by');
      for (const choice of ['zone', 'Descending', 'Then by', 'km', 'Ascending', 'Sort in place']) await vs.pick(choice);
      await shows(['town,km,zone', 'Col,9,b', 'Ava,85,b', 'Bex,320,a', '']);

      await page.keyboard.press('ControlOrMeta+z');
      await vs.run('Total Sort: Sort By…');
      for (const choice of ['zone ↓, km ↑', 'Sort into parts']) await vs.pick(choice);
      await vs.tab('part-r-00000').waitFor();
      await shows(['town,km,zone', 'Col,9,b', '']);
    });

    await step('Sort By offers the paths of JSON lines, in a file that is not open', async () => {
      await vs.runFromMenu(vs.explorerItem('events.log'), 'Sort By…');
      for (const choice of ['user.age', 'Ascending', 'Sort in place']) await vs.pick(choice);
      await shows(['{"user":{"age":4}}', '{"user":{"age":30}}', '']);
    });

    await step('where order matters it says so, and sorts if the user insists', async () => {
      await vs.open('enum.ts');
      await page.keyboard.press('ArrowDown');
      await vs.run('Total Sort in Place');
      const message = vs.notification(/Line 2: Order matters here/);
      await message.waitFor();
      await vs.screenshot('order-matters');
      await message.getByRole('button', { name: 'Sort Anyway' }).click();
      await shows(['enum E {', '  Down,', '  Up,', '}', '']);
      await page.keyboard.press('ControlOrMeta+z');
    });

    await step("Sort By names a Markdown table's rows, offers its columns, and shows the first results", async () => {
      await vs.open('stock.md');
      await vs.run('Total Sort: Sort By…');
      await page.getByText('Sort 3 rows by').waitFor();
      assert.deepEqual((await rowLabels()).slice(0, 2), ['item', 'qty']);
      const foresees = (pattern) =>
        eventually(async () => assert.match(await vs.input.getAttribute('placeholder'), pattern));
      await foresees(/axle.*bolt.*nut/);
      await page.keyboard.press('ArrowDown');
      await foresees(/bolt.*nut.*axle/);
      await vs.screenshot('sort-by-markdown');
      for (const choice of ['qty', 'Descending', 'Sort in place']) await vs.pick(choice);
      await shows(['| item | qty |', '| - | - |', '| axle | 40 |', '| nut | 12 |', '| bolt | 3 |', '']);
    });

    await step('Sort By acts on a selection within a line, and on selected imports', async () => {
      await vs.open('imports.ts');
      await page.keyboard.press('Shift+End');
      await vs.run('Total Sort: Sort By…');
      await page.getByText('Sort 2 names by').waitFor();
      for (const choice of ['Name', 'Ascending', 'Sort in place']) await vs.pick(choice);
      await shows(["import { y, z } from 'c';", "import b from 'a';", '']);
      await page.keyboard.press('ControlOrMeta+a');
      await vs.run('Total Sort: Sort By…');
      await page.getByText('Sort 2 imports by').waitFor();
      await page.keyboard.press('Escape');
    });

    await step('Sort By takes a column of carets as the key of whole lines', async () => {
      await vs.open('fruit.txt');
      for (const key of ['ControlOrMeta+Home', 'ArrowRight']) await page.keyboard.press(key);
      for (let line = 1; line < 3; line++) await vs.run('Add Cursor Below');
      await vs.run('Total Sort: Sort By…');
      for (const choice of ['by the selected column', 'Descending']) await vs.pick(choice);
      await shows(['lime', 'fig', 'pear', '']);
      await page.keyboard.press('ControlOrMeta+z');
    });

    await step('Sort By switches the header, and keeps the last of equal keys', async () => {
      await vs.open('pairs.csv');
      await vs.run('Total Sort: Sort By…');
      await page.getByText('Sort 4 rows by').waitFor();
      await vs.screenshot('sort-by-header');
      await vs.pick('The first row is a header');
      await page.getByText('Sort 3 rows by').waitFor();
      for (const choice of ['under the cursor', 'Ascending', 'Keep fewer', 'The last of', 'Sort in place'])
        await vs.pick(choice);
      await shows(['z,0', 'a,2', 'b,3', '']);
    });

    await step('Sort By takes a pattern, and an order of its own', async () => {
      await vs.open('tickets.txt');
      await vs.run('Total Sort: Sort By…');
      const type = async (prompt, text) => {
        await page.getByText(prompt).waitFor();
        await vs.input.fill(text);
        await page.keyboard.press('Enter');
      };
      await vs.pick('A pattern');
      await type('A pattern such as', '/is (\\w+)/');
      for (const choice of ['As another type', 'in an order that you list']) await vs.pick(choice);
      await type('The values in their order', 'high,medium,low');
      for (const choice of ['Ascending', 'Sort in place']) await vs.pick(choice);
      await shows(['c is high', 'b is medium', 'a is low', '']);
    });

    await step("Sort By sends a JSON array's elements into parts", async () => {
      await vs.open('people.json');
      await vs.run('Total Sort: Sort By…');
      await page.getByText('Sort 2 elements by').waitFor();
      await vs.row('age').first().waitFor();
      assert.equal(await vs.row('Name').count(), 0);
      for (const choice of ['age', 'Ascending', 'Sort into parts']) await vs.pick(choice);
      await vs.tab('part-r-00000').waitFor();
      await eventually(async () => assert.match((await vs.lines()).join(''), /^[^3]*"age": 4[^3]*$/));
    });

    await step(
      'Sort By offers no edit of a compressed file, and gives its most frequent keys as one list',
      async () => {
        await vs.runFromMenu(vs.explorerItem('packed.csv.gz'), 'Sort By…');
        for (const choice of ['fruit', 'Ascending']) await vs.pick(choice);
        await vs.row('Sort into parts').waitFor();
        assert.equal(await vs.row('Sort in place').count(), 0);
        for (const choice of ['Keep fewer', 'most frequent']) await vs.pick(choice);
        await page.getByText('How many?').waitFor();
        await vs.input.press('Enter');
        await shows(['fruit,count', 'fig,3', 'pear,2', 'lime,1', 'plum,1', '']);
        await eventually(async () => assert.deepEqual(await new Panel(vs).counts(), ['4']));
      },
    );

    await step('an ambiguous date offers its readings, and the choice sorts', async () => {
      await vs.open('dates.txt');
      await vs.run('Total Sort in Place');
      const message = vs.notification(/dates\.txt, line 1.*totalSort\.locale/);
      await message.waitFor();
      await vs.screenshot('ambiguous');
      await message.getByRole('button', { name: 'month/day/year' }).click();
      await shows(['01/02/2026', '02/01/2026', '']);
    });

    await step('a file that is named like a link is not one in a message', async () => {
      await vs.explorerItem('[run](command:x).txt').dblclick();
      await shows(['02/01/2026', '01/02/2026', '']);
      await vs.run('Total Sort in Place');
      const message = vs.notification(/run.*\.txt, line 1/);
      await message.waitFor();
      assert.equal(await message.locator('.notification-list-item-message a').count(), 0);
      await vs.run('Notifications: Clear All Notifications');
    });

    await step('Workspace Files shows the matches and their size before it starts', async () => {
      await vs.run('Total Sort Workspace Files…');
      await page.getByText('Which files?').waitFor();
      await vs.input.fill('{fruit,dates}.txt');
      await page.keyboard.press('Enter');
      await page.getByText('Sort 2 files, 36 B').waitFor();
      assert.deepEqual(await rowLabels(), ['dates.txt', 'fruit.txt']);
      await vs.screenshot('workspace-files');
      await page.keyboard.press('Enter');
      await shows(['01/02/2026', '']);
    });

    await step('Configure Partitioner checks boundaries as they are typed, and the next sort uses them', async () => {
      await vs.open('numbers.txt');
      await vs.run('Total Sort: Configure Partitioner…');
      await vs.pick('boundaries you give');
      const message = page.locator('.quick-input-message');
      await message.getByText('The keys at which').waitFor();
      const answers = {
        '50, 10': /strictly in sort order/,
        'a, m': /numbers\.txt/,
        '10,': /missing/,
        '10, 50': /3 parts/,
      };
      for (const [typed, answer] of Object.entries(answers)) {
        await vs.input.fill(typed);
        await message.getByText(answer).waitFor();
      }
      await page.keyboard.press('Enter');
      await vs.pick('Workspace settings');
      const expected = { 'totalSort.partitioner': 'range', 'totalSort.boundaries': [10, 50] };
      await eventually(() => assert.deepEqual(workspaceSettings(), expected));
      await page.getByText('the next sort uses the range partitioner').waitFor();
      await vs.run('Total Sort File');
      await shows(['4', '7', '']);
    });

    await step("another kind replaces the first, and may go to the user's settings", async () => {
      for (const [target, count] of [
        ['Workspace settings', '3'],
        ['User settings', '5'],
      ]) {
        await vs.run('Total Sort: Configure Partitioner…');
        await vs.pick('Equal parts');
        await page.getByText('How many parts?').waitFor();
        await vs.input.fill(count);
        await page.keyboard.press('Enter');
        await vs.pick(target);
        await page.getByText('the next sort uses the balanced partitioner').waitFor();
      }
      await vs.notification('settings of its own').waitFor();
      assert.deepEqual(workspaceSettings(), { 'totalSort.partitioner': 'balanced', 'totalSort.partitions': 3 });
      assert.match(fs.readFileSync(vs.settingsFile, 'utf8'), /"totalSort.partitions": 5/);
    });

    await step('the walkthrough opens its sample table and runs the sample', async () => {
      await vs.run('Welcome: Open Walkthrough...');
      await vs.pick('Get Started with Total Sort');
      await page.getByText('Sort a large CSV').click();
      await page.getByRole('button', { name: 'Open a Sample Table' }).click();
      await vs.tab('orders.csv').waitFor();
      await vs.screenshot('walkthrough');
      await page.locator('.getting-started-step').getByText('Run the sample', { exact: true }).click();
      await page.getByRole('button', { name: 'Run the Sample' }).last().click();
      await vs.tab('sorted').waitFor();
    });
  }));
