import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { History } from '../../../src/extension/results/history/history';
import { folderWith } from './scratch';

let now = Date.now();
vi.spyOn(Date, 'now').mockImplementation(() => ++now);

async function add(history, title, bytes, more = {}) {
  const id = await history.begin();
  fs.writeFileSync(history.pathOf(id, 'data'), Buffer.alloc(bytes));
  return history.finish(id, { title, detail: '', ...more });
}

const titles = async (history) => (await history.list()).map(({ title }) => title);

test('the oldest jobs go first, but never the newest, the one on show, or one that is running', async () => {
  const root = folderWith();
  const [history, otherWindow] = [new History(root), new History(root)];
  const running = await otherWindow.begin();
  const shown = await add(history, 'shown', 100);
  for (const title of ['a', 'b', 'c']) await add(otherWindow, title, 100);
  await history.trim(250, shown.id);
  expect(await titles(history)).toEqual(['c', 'b', 'shown']);
  await Promise.all([history.trim(0), otherWindow.trim(0)]);
  expect(await titles(history)).toEqual(['c']);
  await history.clear();
  expect(fs.readdirSync(root)).toEqual([running]);
});

test('what a dead process left unfinished is removed, and what a later version finished is not', async () => {
  const root = folderWith();
  const { pid } = spawnSync(process.execPath, ['-e', '0']);
  const [unfinished, later] = ['00000000', 'ffffffff'].map((suffix) => `${Date.now()}-${pid}-${suffix}`);
  for (const id of [unfinished, later]) fs.mkdirSync(path.join(root, id));
  fs.writeFileSync(path.join(root, later, 'entry.json'), '{"version":2}');
  const history = new History(root);
  await history.trim(0);
  expect(fs.readdirSync(root)).toEqual([later]);
  expect(await history.list()).toEqual([]);
});

test('clearing leaves an opened folder, and files that are not jobs, alone', async () => {
  const [root, folder] = [folderWith({ 'notes.txt': 'mine' }), folderWith({ 'part-r-00000': '1\n' })];
  const history = new History(root);
  await add(history, 'opened', 0, { folder });
  await history.clear();
  expect([fs.readdirSync(root), fs.readdirSync(folder)]).toEqual([['notes.txt'], ['part-r-00000']]);
  await expect(history.remove('..')).rejects.toThrow('not a job');
});
