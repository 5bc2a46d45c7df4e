import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import selectionCases from '../../fixtures/selections.jsonl' with { type: 'text' };
import userCaseLines from '../../fixtures/user-cases.jsonl' with { type: 'text' };
import { eventually, execute, open, set, test, write } from './harness';
import { unmark } from './marked';

const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const userCases = parseLines(userCaseLines);

// prettier-ignore
const OPERATIONS = {
  'negative-prefix': { options: { keys: ['1:number'] } },
  'byte-order': { options: { keys: ['0:text'] } },
  'locale-romanian': { options: { keys: ['0:locale'], locale: 'ro' } },
  'final-newline': {},
  'no-final-newline': {},
  'selection-ends-column-0': { selections: [[0, 0, 2, 0]] },
  'separate-selections': { selections: [[1, 0, 2, 1], [4, 0, 5, 1]] },
  'swap-selections': { selections: [[0, 2, 0, 5], [0, 13, 0, 16], [0, 24, 0, 27]] },
  'inline-list': { selections: [[0, 4, 0, 17]] },
  'trailing-comma': {},
  'paragraph-records': { options: { format: 'paragraphs' } },
  'csv-header-numeric': { options: { keys: ['km:desc'] } },
  'csv-multiline': { options: { keys: ['id:number'] } },
  'sort-by-key-only': { options: { keys: ['1'] } },
};

for (const [id, { options = {}, selections = [] }] of Object.entries(OPERATIONS)) {
  test(`in place: ${id}`, async () => {
    const { input, expected } = userCases.find((userCase) => userCase.id === id);
    const { document } = await open(`${id}.txt`, input, ...selections);
    await execute('sortInPlace', options);
    assert.equal(document.getText(), expected);
  });
}

async function openMarked(name, marked) {
  const { text, selections } = unmark(marked);
  const editor = await open(name, text);
  const at = (offset) => editor.document.positionAt(offset);
  editor.selections = selections.map(([start, end]) => new vscode.Selection(at(start), at(end)));
  return editor.document;
}

for (const { id, name, text, options = {}, expected, unchanged, keepsOrder } of parseLines(selectionCases)) {
  test(`in place: ${id}`, async () => {
    const document = await openMarked(`${id}/${name}`, text);
    const sorting = execute('sortInPlace', options);
    await (unchanged ? assert.rejects(sorting, /line 2: Order matters here/) : sorting);
    const after = document.getText();
    if (!keepsOrder) return assert.equal(after, expected ?? unmark(text).text);
    assert.deepEqual(
      after.split('\n').filter((its) => keepsOrder.includes(its)),
      keepsOrder,
    );
  });
}

// prettier-ignore
const COMMANDS = {
  sortDescending: ['["b", "c", "a"]', '["c", "b", "a"]'],
  sortUnique: ['["b", "a", "b"]', '["a", "b"]'],
  removeDuplicates: ['["b", "a", "b"]', '["b", "a"]'],
  reverse: ['["b", "c", "a"]', '["a", "c", "b"]'],
  sortAllLevels: ['{"b": {"d": 1, "c": 2}, "a": 3}', '{"a": 3, "b": {"c": 2, "d": 1}}'],
};

for (const [command, [before, after]] of Object.entries(COMMANDS)) {
  test(`in place: ${command} needs no argument`, async () => {
    const { document } = await open(`${command}.json`, before);
    await execute(command);
    assert.equal(document.getText(), after);
  });
}

test('in place: a large JSON file is shuffled and sorted outside the extension host', async () => {
  const numbers = Array.from({ length: 100_000 }, (_, index) => index);
  const { document } = await open('large.json', JSON.stringify(numbers, null, 1));
  await execute('shuffle');
  assert.notDeepEqual(JSON.parse(document.getText()), numbers);
  await execute('sortInPlace', {});
  assert.ok(document.getText() === JSON.stringify(numbers, null, 1));
});

test('in place: a saved key that does not fit is named and left out', async () => {
  await set('totalSort.keys', ['price:number:desc']);
  const { document } = await open('unfit.txt', 'b\na\n');
  assert.match((await execute('sortInPlace', {})).summary, /without totalSort.keys of your user settings/);
  assert.equal(document.getText(), 'a\nb\n');
});

test('in place: options that shorten the text are refused if given, and left out if saved', async () => {
  await set('totalSort.top', 1);
  const { document } = await open('top.txt', 'b\na\n');
  await assert.rejects(execute('sortInPlace', { count: true }), /keeps the items/);
  await execute('sortInPlace', {});
  assert.equal(document.getText(), 'a\nb\n');
});

test('in place: several selections are one undo step', async () => {
  const text = 'b\r\na\r\n-\r\n20\r\n3\r\n';
  const { document } = await open('undo.txt', text, [0, 0, 1, 1], [3, 0, 4, 1]);
  const report = await execute('sortInPlace', {});
  assert.equal(document.getText(), 'a\r\nb\r\n-\r\n3\r\n20\r\n');
  assert.equal(report.records.written, 4);
  await vscode.commands.executeCommand('undo');
  await eventually(() => assert.equal(document.getText(), text), 15_000);
});

test('in place: saved settings delete nothing and cut no parts', async () => {
  await set('totalSort.unique', true);
  await set('totalSort.boundaries', [9, 1]);
  const { document } = await open('unique.txt', '2 1\n10 3\n2 1\n');
  await execute('sortInPlace', {});
  assert.deepEqual(document.getText().split('\n').sort(), ['', '10 3', '2 1', '2 1']);
  assert.equal((await execute('sortInPlace', { unique: true })).records.duplicates, 1);
  assert.deepEqual(document.getText().split('\n').sort(), ['', '10 3', '2 1']);
});

test('in place: source code is never taken for a table', async () => {
  const { document } = await open('calls.js', 'log(x, y, z)\nadd(x, 2, 3)\nadd(x, 1, 4)\n', [0, 0, 3, 0]);
  await execute('sortInPlace', {});
  assert.equal(document.getText(), 'add(x, 1, 4)\nadd(x, 2, 3)\nlog(x, y, z)\n');
});

test('in place: a binary file is refused', async () => {
  const content = [0x89, 10, 0, 0, 0, 13, 10, 0, 1, 10];
  const uri = await write('binary.dat', Uint8Array.from(content));
  await assert.rejects(execute('sortInPlace', uri, {}), /not a text file/);
  assert.deepEqual([...(await vscode.workspace.fs.readFile(uri))], content);
});

const countdown = (from) => Array.from({ length: from }, (_, index) => `${from - index}\n`);

test('in place: a large text is sorted outside the extension host', async () => {
  const { document } = await open('large.txt', countdown(100_000).join(''));
  await execute('sortInPlace', {});
  assert.ok(document.getText() === countdown(100_000).reverse().join(''));
});

test('in place: a document that changes meanwhile is not overwritten', async () => {
  const text = countdown(200_000).join('');
  const editor = await open('changing.txt', text);
  const refused = assert.rejects(execute('sortInPlace', {}), /changed during the sort/);
  await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), 'typed\n'));
  await refused;
  assert.ok(editor.document.getText() === `typed\n${text}`);
});
