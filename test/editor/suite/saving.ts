import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { execute, exists, isWeb, open, read, set, test, testOnNode, uriOf, write } from './harness';

const modeOf = (name) => fs.statSync(uriOf(name).fsPath).mode & 0o777;

async function savedAsOneFile(name) {
  await execute('saveAsOneFile', uriOf(name), {});
  return read(name);
}

const visits = Array.from({ length: 40 }, (_, i) => `${(i * 7) % 3},name${(i * 11) % 17}\n`);
const table = (rows) => `day,who\n${rows.join('')}`;
const byDay = (rows) => rows.toSorted((a, b) => a[0] - b[0]);
const BY_WHO = { keys: ['day'], hashField: 'who', partitions: 3 };

test('after a job that failed, at whatever point, no earlier result is saved', async () => {
  const good = await write('good.txt', '2\n1\n');
  for (const fail of [
    () => execute('sortFile', good, { boundaries: [9, 1] }),
    () => execute('sortFile', good, { memory: 'plenty' }),
    () => execute('sortFile', uriOf('missing.txt'), {}),
  ]) {
    await execute('sortFile', good, {});
    assert.equal(await savedAsOneFile('good-sorted.txt'), '1\n2\n');
    await assert.rejects(fail());
    for (const command of ['saveAsOneFile', 'saveParts', 'exportBoundaries']) {
      await assert.rejects(execute(command, uriOf('stale'), {}), /no result to save/);
    }
    assert.equal(await exists('stale'), false);
  }
});

test('one file keeps ties in input order, however they were dealt to parts', async () => {
  const uri = await write('visits.csv', table(visits));
  for (const options of [BY_WHO, { keys: ['day'], partitioner: 'hash' }]) {
    await execute('sortFile', uri, options);
    assert.equal(await savedAsOneFile('visits-sorted.csv'), table(byDay(visits)));
  }
});

testOnNode('scripts', 'it does so too when a script dealt them', async () => {
  await write('by-length.cjs', 'exports.getPartition = (key, record, count) => record.length % count;');
  await execute('sortFile', await write('scripted.csv', table(visits)), { keys: ['day'], script: 'by-length.cjs' });
  assert.equal(await savedAsOneFile('scripted-sorted.csv'), table(byDay(visits)));
});

test('it does so too when the parts are in total order', async () => {
  const sameDay = table(visits.filter((row) => row[0] === '1'));
  assert.equal((await execute('sortFile', await write('same-day.csv', sameDay), BY_WHO)).totallyOrdered, true);
  assert.equal(await savedAsOneFile('same-day-sorted.csv'), sameDay);
});

test('hashed parts of a table with no key join to what one part holds', async () => {
  const uri = await write('keyless.csv', table(visits));
  await execute('sortFile', uri, { partitions: 1 });
  const expected = await savedAsOneFile('keyless-sorted.csv');
  for (const options of [{ hashField: 'who' }, { partitioner: 'hash' }]) {
    await execute('sortFile', uri, options);
    assert.equal(await savedAsOneFile('keyless-sorted.csv'), expected);
  }
});

test('an input that has changed since is never saved in place of the result', async () => {
  await execute('sortFile', await write('changed.csv', table(visits)), BY_WHO);
  await write('changed.csv', table(visits.with(0, '0,name9\n')));
  // A browser keeps a job's input with it.
  if (isWeb) return assert.equal(await savedAsOneFile('changed-sorted.csv'), table(byDay(visits)));
  await assert.rejects(savedAsOneFile('changed-sorted.csv'), /Equal keys lie in several parts/);
  assert.equal(await exists('changed-sorted.csv'), false);
});

test('parts that share no key are joined without their input', async () => {
  const rows = ['3,amy\n', '1,bob\n', '4,cat\n', '2,dan\n', '1,bob\n', '5,amy\n'];
  const uri = await write('gone.csv', table(rows));
  assert.equal((await execute('sortFile', uri, BY_WHO)).totallyOrdered, false);
  await vscode.workspace.fs.delete(uri);
  assert.equal(await savedAsOneFile('gone-sorted.csv'), table(byDay(rows)));
});

testOnNode('file modes', 'what is saved of a private file is private, also of a list selected in it', async () => {
  if (process.platform === 'win32') return;
  await set('totalSort.partitions', 2);
  fs.chmodSync((await write('private.txt', '')).fsPath, 0o600);
  for (const [index, sort] of [
    async () => execute('sortFile', await write('private.txt', '3\n1\n2\n'), {}),
    () => open('private.txt', '3\n1\n2\nf(5, 30, 9)\n', [0, 0, 0, 1]).then(() => execute('sortSelection', {})),
  ].entries()) {
    await sort();
    const names = [`private-${index}.txt`, `private-${index}.json`, `private-${index}`];
    await execute('saveAsOneFile', uriOf(names[0]), {});
    await execute('exportBoundaries', uriOf(names[1]), {});
    await execute('saveParts', uriOf(names[2]), {});
    assert.deepEqual([...names, `${names[2]}/part-r-00000`].map(modeOf), [0o600, 0o600, 0o700, 0o600]);
  }
  await execute('sortFile', await write('public.txt', '2\n1\n'), {});
  await savedAsOneFile('public-sorted.txt');
  assert.equal(modeOf('public-sorted.txt'), modeOf('public.txt'));
});
