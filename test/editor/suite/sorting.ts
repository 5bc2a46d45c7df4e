import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import part0 from '../../fixtures/hadoop/range-job/sample/output/part-r-00000' with { type: 'text' };
import part1 from '../../fixtures/hadoop/range-job/sample/output/part-r-00001' with { type: 'text' };
import part2 from '../../fixtures/hadoop/range-job/sample/output/part-r-00002' with { type: 'text' };
import part3 from '../../fixtures/hadoop/range-job/sample/output/part-r-00003' with { type: 'text' };
import {
  eventually,
  execute,
  isWeb,
  latin1,
  open,
  read,
  resultText,
  set,
  test,
  testOnNode,
  uriOf,
  write,
} from './harness';

const counts = (report) => report.parts.map(({ records }) => records);
const showsResult = (text) => eventually(() => assert.equal(resultText(), text), 15_000);

test('the suite runs in the host that it was built for', () => {
  assert.equal(typeof process === 'undefined', isWeb);
});

test('every command of the manifest is registered', async () => {
  const extension = vscode.extensions.getExtension('total-sort.total-sort');
  await extension.activate();
  const registered = (await vscode.commands.getCommands()).filter((name) => name.startsWith('totalSort.'));
  const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
  assert.deepEqual(registered.sort(), declared.sort());
});

test("the sample gives Hadoop's parts, through spills, a keep and passes, whatever the settings", async () => {
  await set('totalSort.keys', ['0:text:desc']);
  const report = await execute('runSample', {});
  assert.deepEqual(counts(report), [36, 58, 54, 52]);

  await execute('saveParts', uriOf('sample-parts'));
  for (const [part, hadoop] of [part0, part1, part2, part3].entries()) {
    assert.equal(await read(`sample-parts/part-r-0000${part}`), hadoop.replaceAll('\t', ''));
  }
  const log = await read('sample-parts/_merge.log');
  for (const line of [/Finished spill/, /Keeping \d+ segments/, /Merging 2 intermediate segments/])
    assert.match(log, line);
});

test('only the selection is sorted, and the document is left alone', async () => {
  const { document } = await open('selection.txt', 'before\n30 4 7\n100 -2\nafter\n', [1, 0, 3, 0]);
  await execute('sortSelection', {});
  await showsResult('-2\n4\n7\n30\n100\n');
  assert.equal(document.isDirty, false);
});

test('a command that is repeated in its result sorts the same input, under the present settings', async () => {
  await open('repeated.txt', '0\n4 3 2\n1\n9\n', [1, 0, 3, 0]);
  assert.deepEqual(counts(await execute('sortSelection', {})), [1, 1, 1, 1]);
  await set('totalSort.boundaries', [2]);
  assert.deepEqual(counts(await execute('sortSelection', {})), [1, 3]);
  for (let time = 0; time < 2; time++) assert.deepEqual(counts(await execute('sortFile', {})), [2, 4]);
  await showsResult('0\n1\n');

  vscode.window.activeTextEditor.selection = new vscode.Selection(0, 0, 1, 0);
  assert.equal((await execute('sortSelection', {})).records.written, 1);
});

test('a list on one line gives its items', async () => {
  await open('list.js', 'f(5, 30, 9); g("New York, NY", "Boston")\n', [0, 2, 0, 10]);
  await execute('sortSelection', {});
  await showsResult('5\n9\n30\n');
  await open('list.js', 'f(5, 30, 9); g("New York, NY", "Boston")\n', [0, 15, 0, 39]);
  await execute('sortSelection', {});
  await showsResult('"Boston"\n"New York, NY"\n');
});

test('rows selected below a header are sorted by its columns', async () => {
  await open('rows.csv', 'name,town\nzoe,Ava\nbob,Col\namy,Bex\n', [2, 0, 4, 0]);
  await execute('sortSelection', { keys: ['town'] });
  await showsResult('name,town\namy,Bex\nbob,Col\n');
});

test('unsaved and untitled text is sorted as the user sees it', async () => {
  const editor = await open('unsaved/a.txt', '3\n');
  await write('unsaved/b.txt', '2\n');
  for (const name of ['_ignored', 'desktop.ini']) await write(`unsaved/${name}`, '0\n');
  await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), '1\n'));
  assert.equal((await execute('sortFile', {})).records.written, 2);
  await execute('sortFile', uriOf('unsaved'), { partitions: 1 });
  await showsResult('1\n2\n3\n');

  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: 'pear\nfig\n' }));
  await execute('sortSelection', {});
  await showsResult('fig\npear\n');
});

test("a file is read in the editor's encoding", async () => {
  const uri = await write('latin.txt', latin1('zebra\n\xe9clair\napple\n'));
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri, { encoding: 'windows1252' }));
  await execute('sortFile', { keys: ['0:locale'], partitions: 1 });
  await showsResult('apple\néclair\nzebra\n');
});

test('a file that is not open is read in the encoding that the editor would take', async () => {
  await set('files.encoding', 'windows1252');
  const uri = await write('closed.txt', latin1('zebra\n\xe9clair\n'));
  const { parts } = await execute('sortFile', uri, { keys: ['0:locale'], partitions: 1 });
  assert.equal(parts[0].firstKey, 'éclair');
});

test('the first few records, and counts, open whole, whatever their parts', async () => {
  const report = await execute('sortFile', await write('few.txt', '6\n2\n5\n1\n4\n3\n'), { top: 4 });
  assert.deepEqual(counts(report), [1, 1, 1, 1]);
  await showsResult('1\n2\n3\n4\n');
  await execute('sortFile', await write('tally.csv', 'fruit,n\nfig,1\npear,2\nfig,3\n'), {
    keys: ['fruit'],
    count: true,
  });
  await showsResult('fruit,count\nfig,2\npear,1\n');
});

test('the result of several files is not named as if it were of the first', async () => {
  const uris = await Promise.all(['api', 'db', 'web'].map((name) => write(`several/${name}.txt`, `${name}\n`)));
  await execute('sortFile', uris, {});
  await execute('saveParts', uriOf('several'));
  assert.equal(await read('several/sorted-api-and-2-more/part-r-00000'), 'api\n');
});

test('settings move the parts, and an argument overrules them', async () => {
  const uri = await write('settings.txt', '1\n2\n3\n4\n');
  await set('totalSort.boundaries', [2]);
  assert.deepEqual(counts(await execute('sortFile', uri, {})), [1, 3]);
  await set('totalSort.boundaries', [4]);
  assert.deepEqual(counts(await execute('sortFile', uri, {})), [3, 1]);
  assert.deepEqual(counts(await execute('sortFile', uri, { boundaries: null })), [1, 1, 1, 1]);
  await set('totalSort.partitioner', 'hash');
  await set('totalSort.partitions', 7);
  assert.deepEqual(counts(await execute('sortFile', uri, { boundaries: [3] })), [2, 2]);
});

test('a setting that is not set leaves the guess alone', async () => {
  const uri = await write('header.csv', 'town,km\nBex,320\n');
  assert.equal((await execute('sortFile', uri, {})).reading.header, true);
  await set('totalSort.header', false);
  assert.equal((await execute('sortFile', uri, {})).reading.header, false);
});

test('a bad value is refused with the name of its setting', async () => {
  const uri = await write('bad.txt', '1\n');
  await assert.rejects(execute('sortFile', uri, { boundaries: [9, 1] }), /totalSort\.boundaries/);
  await assert.rejects(execute('sortFile', uri, { partition: 2 }), /There is no option "partition"/);
  await set('totalSort.memory', 'plenty');
  await assert.rejects(execute('sortFile', uri, {}), { code: 'bad-option', message: /"plenty".*totalSort\.memory/ });
});

test('workspace files honour the exclude settings', async () => {
  for (const name of ['b', 'a', 'deep/c', 'node_modules/x', 'hidden/y', 'built/z'])
    await write(`glob/${name}.dat`, `${name}\n`);
  await set('files.exclude', { '**/{hidden,other}': true });
  await set('search.exclude', { '**/built': true });
  await execute('sortWorkspace', { glob: 'glob/**/*.dat', partitions: 1 });
  await showsResult('a\nb\ndeep/c\n');
  await assert.rejects(execute('sortWorkspace', { glob: '*.none' }), /No file of the workspace matches/);
});

test('files that are not on disk are read through the editor', async () => {
  const files = { '/data/a.csv': 'n\n10\n', '/data/b.csv': 'n\n9\n' };
  const provider = {
    onDidChangeFile: new vscode.EventEmitter().event,
    watch: () => new vscode.Disposable(() => {}),
    stat: ({ path }) => ({ type: vscode.FileType[path in files ? 'File' : 'Directory'], ctime: 0, mtime: 0, size: 5 }),
    readDirectory: () => ['b.csv', 'a.csv'].map((name) => [name, vscode.FileType.File]),
    readFile: ({ path }) => latin1(files[path]),
    ...Object.fromEntries(['createDirectory', 'writeFile', 'delete', 'rename'].map((name) => [name, assert.fail])),
  };
  const registration = vscode.workspace.registerFileSystemProvider('virtual', provider, { isReadonly: true });
  try {
    await execute('sortFile', vscode.Uri.parse('virtual:/data'), { partitions: 1 });
    await showsResult('n\n9\n10\n');
    await assert.rejects(execute('sortInPlace', vscode.Uri.parse('virtual:/data/a.csv'), {}), /read-only/);
  } finally {
    registration.dispose();
  }
});

testOnNode('Spark', 'Run on Spark takes the saved job of its input', async () => {
  await write('for-spark.txt', '2\n1\n');
  const settings = vscode.workspace.getConfiguration('totalSort');
  await settings.update('jobs', [{ files: 'for-spark.*', partitions: 0 }]);
  try {
    const places = { master: 'local', inputs: ['for-spark.txt'], output: 'from-spark' };
    await assert.rejects(execute('runOnSpark', places), /partitions in the saved job for for-spark/);
  } finally {
    await settings.update('jobs', undefined);
  }
});
