import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { becomes, Panel } from './panel-steps.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

const files = {
  'numbers.txt': '8 1 7\n2 6 3 5 4\n',
  'hot.txt': `${'1\n'.repeat(40)}${Array.from({ length: 60 }, (_, i) => i + 2).join('\n')}\n`,
  'rule.cjs': '// Not written yet.\nexports.getPartition = () => { throw new Error("no rule"); };\n',
};

test('partitioners, between the panel, files and the settings', (t) =>
  withVSCode({ files }, async (vs) => {
    const panel = new Panel(vs);
    const step = (name, body) => t.test(name, () => vs.recording(body));
    const counts = () => panel.counts();
    const setting = (name) => JSON.parse(vs.read('.vscode/settings.json'))[`totalSort.${name}`];
    const importFrom = async (name) => {
      await vs.run('Total Sort: Configure Partitioner…');
      await vs.pick('from a file');
      await panel.choosePath(vs.path(name));
    };

    await step('a hot key gets a part of its own, and spreading it evens the parts out', async () => {
      await vs.open('hot.txt');
      await vs.run('Total Sort File');
      await becomes(counts, ['40', '20', '20', '20']);
      await panel.text(/^Skewed$/).waitFor();
      await panel.role('checkbox', 'Spread hot keys').check();
      await panel.button('Run Again').click();
      await becomes(counts, ['25', '25', '25', '25']);
    });

    await step("boundaries go out as Hadoop's partition file, and come back in as a setting", async () => {
      await vs.open('numbers.txt');
      await vs.run('Total Sort File');
      await becomes(counts, ['2', '2', '2', '2']);
      await panel.button('Export Boundaries…').click();
      await vs.pick('For TotalOrderPartitioner');
      await panel.choosePath(vs.path('cuts.lst'));
      await vs.notification('Exported the boundaries').waitFor();
      assert.match(vs.read('cuts.lst'), /^SEQ[^]*IntWritable/);

      await importFrom('hot.txt');
      await vs.notification(/hot\.txt.*neither a SequenceFile/).waitFor();
      await importFrom('cuts.lst');
      await vs.pick('Workspace settings');
      await vs.page.getByText('the next sort uses the range partitioner').waitFor();
      assert.deepEqual(setting('boundaries'), [3, 5, 7]);
      await vs.run('Notifications: Clear All Notifications');
    });

    await step('a command that is given in the panel sorts its input again', async () => {
      await panel.showTab('Overview');
      await vs.page.locator('.editor-group-container.active .tab.active', { hasText: /^Total Sort$/ }).waitFor();
      await panel.untilNextJob(() => vs.run('Total Sort File'));
      await becomes(() => panel.role('combobox', 'Partitioner').inputValue(), 'range');
      assert.deepEqual(await counts(), ['2', '2', '2', '2']);
    });

    await step('a script is chosen in the panel, shows where it threw, and runs once it is mended', async () => {
      await panel.role('combobox', 'Partitioner').selectOption('script');
      await panel.button('Run Again').click();
      await panel.choosePath(vs.path('rule.cjs'));
      const failure = panel.role('region', 'Failure');
      await failure.getByText(/no rule/).waitFor();
      assert.match(await failure.innerText(), /rule\.cjs(, line |:)2/);

      fs.writeFileSync(vs.path('rule.cjs'), 'exports.getPartition = (key) => (key > 5 ? 3 : 0);');
      await failure.getByRole('button', { name: 'Run Again' }).click();
      await becomes(counts, ['5', '0', '0', '3']);
      await panel.button('Save to Settings').click();
      await vs.pick('Workspace settings');
      await becomes(() => [setting('partitioner'), setting('script')], ['script', 'rule.cjs']);
    });
  }));
