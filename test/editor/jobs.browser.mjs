import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { STUCK_SCRIPT, whenEnded, whenStuck } from './rig/stuck-script.mjs';
import { withVSCode } from './rig/with-vscode.mjs';
import { eventually } from './rig/workbench.mjs';

/** About 55 MB, which is past what VS Code shows to extensions. */
const COUNT = 7_000_000;
const numbers = (numberAt) => `${Array.from({ length: COUNT }, (_, index) => numberAt(index)).join('\n')}\n`;

test('a file that is hidden from extensions', (t) =>
  withVSCode({ files: { 'huge.txt': numbers((index) => COUNT - index) } }, async (vs) => {
    const sorted = numbers((index) => index + 1);
    await vs.open('huge.txt');

    await t.test('file-hidden-from-extensions: it is read from disk', () =>
      vs.recording(async () => {
        await vs.run('Total Sort File');
        await vs.tab('part-r-00000').waitFor();
        const parts = storedFiles(vs).filter((file) => path.basename(file).startsWith('part-r-'));
        assert.ok(parts.map((part) => fs.readFileSync(part, 'utf8')).join('') === sorted);
      }),
    );

    await t.test('it is replaced on disk, but only after a confirmation', () =>
      vs.recording(async () => {
        await vs.open('huge.txt');
        const { ino } = fs.statSync(vs.path('huge.txt'));
        await vs.run('Total Sort in Place');
        await vs.dialogButton('Cancel').click();
        await vs.run('Total Sort in Place');
        await vs.dialogButton('Sort and Replace').waitFor();
        await vs.screenshot('replace-on-disk');
        assert.equal(fs.statSync(vs.path('huge.txt')).ino, ino);
        await vs.dialogButton('Sort and Replace').click();
        await eventually(() => assert.notEqual(fs.statSync(vs.path('huge.txt')).ino, ino));
        assert.ok(vs.read('huge.txt') === sorted);
      }),
    );
  }));

function storedFiles(vs) {
  const storage = path.join(path.dirname(vs.settingsFile), 'globalStorage', 'total-sort.total-sort');
  return fs
    .readdirSync(storage, { recursive: true })
    .map((name) => path.join(storage, name))
    .sort();
}

const stuck = {
  files: { 'numbers.txt': '2 1\n', 'stuck.cjs': STUCK_SCRIPT },
  settings: { 'totalSort.script': 'stuck.cjs', 'totalSort.threads': 1 },
};

test('a job that would never end', (t) =>
  withVSCode(stuck, async (vs) => {
    const staged = () => storedFiles(vs).filter((file) => file.includes('.total-sort-'));
    const endsBy = (name, end) =>
      t.test(name, () =>
        vs.recording(async () => {
          await vs.open('numbers.txt');
          await vs.run('Total Sort File');
          const pids = await whenStuck(vs.workspace);
          assert.notDeepEqual(staged(), []);
          await end(pids);
          await whenEnded(pids.job);
          await eventually(() => assert.deepEqual(staged(), []));
        }),
      );
    const cancel = async () => {
      const button = vs.notification('Sorting numbers.txt').getByRole('button', { name: 'Cancel' });
      await button.waitFor();
      await vs.screenshot('progress');
      await button.click();
    };

    await endsBy('ends with Cancel, and leaves nothing', cancel);
    await endsBy('is killed and swept if it cannot even hear Cancel', ({ job }) => {
      process.kill(job, 'SIGSTOP');
      return cancel();
    });
    await endsBy('ends when the window closes', async () => {
      await Promise.all([vs.page.waitForEvent('load'), vs.run('Developer: Reload Window')]);
    });
    await endsBy('ends when the extension host is killed', ({ host }) => process.kill(host, 'SIGKILL'));
  }));

/** The ids of the processes that run the installed extension's jobs. */
function jobProcesses() {
  const listed = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n');
  // The end of the folder's name is its random part, which no locale spells otherwise.
  const installed = path.dirname(process.env.TOTAL_SORT_EXTENSIONS).slice(-6);
  return listed.filter((line) => line.includes(installed) && line.endsWith('job.js')).map((line) => parseInt(line));
}

/** Large enough for worker threads. */
const lines = (lineAt) => `${Array.from({ length: 600_000 }, (_, index) => lineAt(index)).join('\n')}\n`;
const word = (index) => `w${String(index).padStart(6, '0')}`;
const warm = {
  files: {
    'numbers.txt': lines((index) => 600_000 - index),
    'words.txt': lines((index) => word(600_000 - index)),
    'one.cjs': 'exports.getPartition = () => 0;',
  },
  keybindings: [{ key: 'F2', command: 'totalSort.sortFile', args: { script: 'one.cjs' } }],
};

test('one job after another', (t) =>
  withVSCode(warm, async (vs) => {
    const seen = new Set();
    const parts = () =>
      storedFiles(vs).filter((file) => /^part-r-/.test(path.basename(file)) && !file.includes('.total-sort-'));
    const sortsTo = async (name, lineAt, start = () => vs.run('Total Sort File')) => {
      await vs.reset();
      await vs.open(name);
      await start();
      await vs.tab('part-r-00000').waitFor();
      const fresh = parts().filter((file) => !seen.has(file));
      for (const file of fresh) seen.add(file);
      assert.ok(fresh.map((part) => fs.readFileSync(part, 'utf8')).join('') === lines((index) => lineAt(index + 1)));
    };
    const step = (name, body) => t.test(name, () => vs.recording(body));

    await step('the second job runs in the process of the first', async () => {
      await sortsTo('numbers.txt', String);
      const first = jobProcesses();
      assert.equal(first.length, 1);
      await sortsTo('words.txt', word);
      assert.deepEqual(jobProcesses(), first);
    });

    await step('a process that died while it waited is replaced', async () => {
      const [waiting] = jobProcesses();
      process.kill(waiting, 'SIGKILL');
      await whenEnded(waiting);
      await sortsTo('numbers.txt', String);
      assert.equal(jobProcesses().length, 1);
    });

    await step('none is kept after a script', async () => {
      await sortsTo('words.txt', word, () => vs.page.keyboard.press('F2'));
      await eventually(() => assert.deepEqual(jobProcesses(), []));
    });
  }));
