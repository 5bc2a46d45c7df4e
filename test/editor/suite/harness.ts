// The suite runs inside the extension host, against the real API. This is the little that it needs of a test runner.
import * as vscode from 'vscode';

export { eventually } from '../rig/eventually.mjs';

declare const IS_WEB: boolean;

const TIMEOUT_MS = 120_000;
const tests = [];
const changedSettings = new Set();
const { fs } = vscode.workspace;

export const isWeb = IS_WEB;
export const uriOf = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
export const execute = (name, ...args) => vscode.commands.executeCommand(`totalSort.${name}`, ...args);

export function test(name, body) {
  tests.push({ name, body });
}

/** A test that a browser skips. `need` is what it lacks for it. */
export function testOnNode(need, name, body) {
  tests.push({ name, body, skip: isWeb && `needs ${need}` });
}

/** Writes a file of the workspace, and its folders. */
export async function write(name, content) {
  await fs.writeFile(uriOf(name), typeof content === 'string' ? new TextEncoder().encode(content) : content);
  return uriOf(name);
}

export const read = async (name) => new TextDecoder().decode(await fs.readFile(uriOf(name)));
export const exists = (name) => fs.stat(uriOf(name)).then(Boolean, () => false);

/** A byte for each character. */
export const latin1 = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

/** Shows a new file. A selection is `[line, character, line, character]`. */
export async function open(name, content, ...selections) {
  const editor = await vscode.window.showTextDocument(await write(name, content));
  if (selections.length > 0) editor.selections = selections.map((ends) => new vscode.Selection(...ends));
  return editor;
}

/** Sets one of the user's settings until the test ends. */
export async function set(name, value) {
  changedSettings.add(name);
  await vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget.Global);
}

/** The text of the result that the last job opened. */
export function resultText() {
  return vscode.window.visibleTextEditors
    .find(({ document }) => document.uri.scheme === 'total-sort')
    .document.getText();
}

async function tidy() {
  for (const name of changedSettings) await set(name, undefined);
  changedSettings.clear();
  // Closing an editor with unsaved changes would ask the user.
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
}

/** VS Code's entry point. The outcome goes to a file, since a host that is killed reports success. */
export async function run() {
  const outcomes = [];
  for (const { name, body, skip } of tests) {
    if (skip) {
      outcomes.push({ name, skip });
      continue;
    }
    let timer;
    const timeout = new Promise((_, reject) => (timer = setTimeout(() => reject(new Error('Timed out.')), TIMEOUT_MS)));
    try {
      await Promise.race([body(), timeout]);
      outcomes.push({ name });
    } catch (error) {
      outcomes.push({ name, failure: String(error?.stack ?? error) });
    }
    clearTimeout(timer);
    await tidy();
  }
  await write('outcomes.json', JSON.stringify(outcomes));
}
