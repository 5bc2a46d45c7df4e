// The half of the editor benchmark that runs in the extension host.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { execute, open, resultText, set, uriOf, write } from '../suite/harness';

/** Lets the window finish painting, so that one measurement does not pay for the last. */
const SETTLE_MS = 700;
const extension = vscode.extensions.getExtension('total-sort.total-sort');
const rows = {};

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const linesOf = (count, lineAt) => `${Array.from({ length: count }, lineAt).join('\n')}\n`;
const word = () => random(36 ** 5).toString(36) + random(36 ** 5).toString(36);
const { compare } = new Intl.Collator('en', { numeric: true });
const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

/** The host's longest stall counts everything on its thread: VS Code's own work on the text, and a busy machine too. */
async function timeOnce(action) {
  await sleep(SETTLE_MS);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(5);
  const start = performance.now();
  await action();
  const elapsed = performance.now() - start;
  await sleep(5);
  delay.disable();
  return { elapsed, stall: delay.max / 1e6 };
}

/** Rivals take turns, so that neither meets a warmer window or a quieter machine. */
async function measure(rivals, times = 1, prepare = async () => {}) {
  const samples = new Map(Object.keys(rivals).map((name) => [name, []]));
  for (let time = 0; time < times; time++) {
    for (const [name, taken] of samples) {
      await prepare();
      taken.push(await timeOnce(rivals[name]));
    }
  }
  for (const [name, taken] of samples) {
    rows[name] = {
      runs: times,
      time: median(taken.map(({ elapsed }) => elapsed)),
      'longest stall of the host': median(taken.map(({ stall }) => stall)),
    };
  }
}

/** Runs a command until its result is in sight. It may go on tidying after that. */
async function untilShown(...command) {
  const before = vscode.window.visibleTextEditors.map(({ document }) => document);
  const isNew = ({ document }) => document.uri.scheme === 'total-sort' && !before.includes(document);
  let listener;
  const shown = new Promise((resolve) => {
    listener = vscode.window.onDidChangeVisibleTextEditors((editors) => editors.some(isNew) && resolve(undefined));
  });
  await Promise.race([shown, execute(...command, {})]);
  listener.dispose();
}

async function selection() {
  const numbers = linesOf(20, () => Array.from({ length: 10 }, () => random(200)).join(' '));
  await set('totalSort.format', 'numbers');
  const select = () => open('numbers.txt', numbers, [0, 0, 20, 0]);
  const uri = (await select()).document.uri;
  const reselect = () =>
    vscode.window.showTextDocument(uri, { viewColumn: 1, selection: new vscode.Range(0, 0, 20, 0) });
  await measure({ '200 numbers, first use': () => untilShown('sortSelection') });
  await measure({ '200 numbers': () => untilShown('sortSelection') }, 9, reselect);
  assert.equal(resultText().trim().split('\n').length, 200);
  await set('totalSort.format', undefined);
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
}

async function inPlace(count, times) {
  const { document } = await open(`lines-${count}.txt`, linesOf(count, word));
  const revert = () => vscode.commands.executeCommand('workbench.action.files.revert');
  const selectAll = async () => {
    await revert();
    await vscode.commands.executeCommand('editor.action.selectAll');
  };
  const rivals = {
    [`Sort Lines Ascending, ${count} lines`]: () => vscode.commands.executeCommand('editor.action.sortLinesAscending'),
    [`Sort in Place, ${count} lines`]: () => execute('sortInPlace', {}),
  };
  await measure(rivals, times, selectAll);
  const sorted = document.getText().trimEnd().split('\n');
  assert.ok(sorted.length === count && sorted.every((line, at) => at === 0 || compare(sorted[at - 1], line) <= 0));
  await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
}

/** A list of 20 properties in the middle of 5,000 lines of TypeScript. */
async function inSource() {
  const block = (index) =>
    `export function f${index}(list: number[]): number {\n  const found = list.filter((item) => item > ${index});\n` +
    `  return found.length > 0 ? Math.max(...found) : f${index}([${random(100)}, 1]);\n}\n`;
  const half = () => linesOf(500, () => block(random(1e6)));
  const source = () => `${half()}const table = {\n${linesOf(20, () => `  k${word()}: 1,`)}};\n${half()}`;
  let files = 0;
  const openNew = async () => {
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await open(`source-${files++}.ts`, source(), [2502, 2, 2502, 2]);
  };
  const sort = async () => assert.equal((await execute('sortInPlace', {})).records.written, 20);
  await measure({ 'A list in 5,000 lines, first use': sort }, 1, openNew);
  await measure({ 'A list in 5,000 lines, first in its file': sort }, 5, openNew);
  await measure({ 'A list in 5,000 lines': sort }, 9, () => execute('shuffle', {}));
  await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
}

async function forgetJobs() {
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  await execute('clearHistory');
}

async function file(millions) {
  const uri = await write('integers.txt', '');
  for (let chunk = 0; chunk < 10 * millions; chunk++) {
    await fs.promises.appendFile(
      uri.fsPath,
      linesOf(100_000, () => random(2 ** 31)),
    );
  }
  const parts = uriOf('parts').fsPath;
  const args = [path.join(extension.extensionPath, 'dist', 'cli.js'), uri.fsPath, '--parts', parts];
  const removeParts = () => fs.promises.rm(parts, { recursive: true, force: true });
  const tidy = () => forgetJobs().then(removeParts);
  const sortFile = () => untilShown('sortFile', uri);
  await measure({ [`Total Sort File, ${millions}M integers, panel closed`]: sortFile }, 5, tidy);
  const rivals = {
    [`Command line, ${millions}M integers`]: () => promisify(execFile)(process.execPath, args),
    [`Total Sort File, ${millions}M integers`]: sortFile,
  };
  await measure(rivals, 5, removeParts);
  await tidy();
}

/** Jobs that hand the extension host long lists. */
async function longLists() {
  const uri = await write(
    'spilled.txt',
    linesOf(200_000, () => 100_000 + random(900_000)),
  );
  const options = { partitions: 1000, splitSize: '14k', memory: '1b', mergeFactor: 2 };
  await measure({ '1,000 parts, 100,000 log lines': () => execute('sortFile', uri, options) }, 3, forgetJobs);
  const saved = uriOf('saved');
  await execute('saveParts', saved);
  await measure({ 'Open that output folder': () => execute('openOutputFolder', saved) }, 3, forgetJobs);

  for (let number = 0; number < 10_000; number++) await write(`many/${number}.lst`, linesOf(10, word));
  await sleep(5 * SETTLE_MS);
  await measure({ '10,000 workspace files': () => execute('sortWorkspace', { glob: 'many/*.lst' }) }, 3, forgetJobs);
  await forgetJobs();
}

export async function run() {
  let failure;
  try {
    await sleep(5 * SETTLE_MS);
    assert.equal(extension.isActive, false);
    await measure({ Activation: () => extension.activate() });
    await selection();
    await inSource();
    await inPlace(1000, 15);
    await inPlace(500_000, 3);
    if (!process.env.IN_PLACE_ONLY) {
      await file(2);
      await file(20);
      await longLists();
    }
  } catch (error) {
    failure = error.stack;
  }
  await write('figures.json', JSON.stringify({ version: vscode.version, rows, failure }));
}
