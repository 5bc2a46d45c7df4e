import * as vscode from 'vscode';
import { counted, type JobOptions, PARTITION_OPTIONS, SortError } from '../../engine';
import { changedMeanwhile, editorOf, headOf, passagesOf, withLanguageFormat } from '../document';
import { showFailure } from '../failure';
import type { InPlaceReport } from '../in-place/rearrange';
import { stretchesToSort } from '../in-place/stretches';
import { baseName, inputName, inputsOf, requireActiveUri } from '../inputs';
import type { Invocation } from '../invocation';
import { HOST_BYTES } from '../job/fits-host';
import { runTask, runWithProgress } from '../job/run';
import { withoutIcons } from '../plain-text';
import { jobOptions } from '../settings';

/** Each passage is guessed and sorted by itself. */
const HOST_PASSAGES = 16;
/** VS Code hides longer texts from extensions. */
const MAX_VISIBLE_CHARACTERS = 50 * 2 ** 20;

/** With `linesOnly`, a selection within a line only points at a column, and counts as none. */
export async function sortInPlace(
  { uris, argument, interactive }: Invocation,
  { linesOnly = false } = {},
): Promise<InPlaceReport | undefined> {
  if (uris.length > 1) throw new SortError('bad-input', 'Total Sort in Place takes one file at a time. Pick one.');
  const uri = uris[0] ?? vscode.window.activeTextEditor?.document.uri ?? requireActiveUri();
  if (vscode.workspace.fs.isWritableFileSystem(uri.scheme) === false) throw readOnly(uri);
  const editor = editorOf(uri) ?? (await showText(uri));

  // A saved `unique` must not delete text, and one text has no parts.
  const wanted = Object.entries(argument ?? {}).filter(
    ([name]) => !PARTITION_OPTIONS.some((option) => option === name),
  );
  let options = jobOptions(editor?.document ?? uri, Object.fromEntries(wanted), ['unique', ...PARTITION_OPTIONS]);
  if (!editor && !(await confirmReplacing(uri))) return undefined;

  for (;;) {
    try {
      const report = await (editor ? sortInEditor(editor, options, linesOnly) : sortOnDisk(uri, options));
      vscode.window.setStatusBarMessage(`Total Sort: ${withoutIcons(describe(report))}`, 8000);
      return report;
    } catch (error) {
      if (!interactive) throw error;
      const choice = await showFailure(error);
      if (!choice) return undefined;
      options = { ...options, ...choice };
    }
  }
}

function readOnly(uri: vscode.Uri): SortError {
  return new SortError('bad-input', `${baseName(uri)} is read-only. Use Total Sort File to sort a copy.`);
}

/** Undefined for a file that is too large. */
async function showText(uri: vscode.Uri): Promise<vscode.TextEditor | undefined> {
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  if (document) return vscode.window.showTextDocument(document);
  if ((await vscode.workspace.fs.stat(uri)).size > MAX_VISIBLE_CHARACTERS) return undefined;
  throw new SortError(
    'bad-input',
    `${baseName(uri)} is not a text file, so it cannot be sorted in place. Pick another.`,
  );
}

function describe({ records, summary }: InPlaceReport): string {
  if (records.read === 0) return 'nothing to sort here.';
  const counts = [`${counted(records.written, 'record')} sorted`];
  if (records.duplicates > 0) counts.push(`${counted(records.duplicates, 'duplicate')} removed`);
  if (records.unreadableKeys > 0) counts.push(`${counted(records.unreadableKeys, 'unreadable key')} put last`);
  return `${counts.join(', ')}. ${summary}`;
}

async function sortInEditor(
  editor: vscode.TextEditor,
  options: JobOptions,
  linesOnly: boolean,
): Promise<InPlaceReport> {
  const { document } = editor;
  const { uri, version } = document;
  const lines = { count: document.lineCount, lengthOf: (line: number) => document.lineAt(line).text.length };
  const selections = editor.selections.filter(({ isSingleLine }) => !(linesOnly && isSingleLine));
  const ranges = stretchesToSort(selections, lines).map(
    ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character),
  );
  const passages = await passagesOf(document, ranges);
  const size = passages.reduce((sum, { text }) => sum + text.length, 0);

  const request = {
    name: inputName(uri),
    head: headOf(document),
    eol: document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n',
    passages,
    options: withLanguageFormat(document, options),
  };
  const inHost = size <= HOST_BYTES && passages.length <= HOST_PASSAGES;
  const { texts, report } = await runTask('rearrange', request, { title: `Sorting ${baseName(uri)}`, inHost });

  const edits = texts.flatMap((text, index) => (text === null ? [] : new vscode.TextEdit(ranges[index], text)));
  const hasChanged = (): boolean => document.isClosed || document.version !== version;
  if (edits.length > 0 && (hasChanged() || !(await applyEdits(editor, edits)))) {
    if (hasChanged()) throw changedMeanwhile(document);
    throw readOnly(uri);
  }
  return report;
}

/** One undo step. Either way VS Code refuses the edits if the document has changed since the host last heard. */
function applyEdits(editor: vscode.TextEditor, edits: vscode.TextEdit[]): Thenable<boolean> {
  if (vscode.window.visibleTextEditors.includes(editor)) {
    return editor.edit((builder) => edits.forEach(({ range, newText }) => builder.replace(range, newText)));
  }
  const edit = new vscode.WorkspaceEdit();
  edit.set(editor.document.uri, edits);
  return vscode.workspace.applyEdit(edit);
}

async function confirmReplacing(uri: vscode.Uri): Promise<boolean> {
  // This refuses a file with unsaved changes, and one that is not on disk, before the user is asked.
  await inputsOf([uri]);
  const replace = 'Sort and Replace';
  const detail =
    'Extensions cannot edit this file, so the whole of it is sorted on disk. ' +
    'It is replaced only once the sort is complete, and Undo cannot bring the old order back.';
  const message = `Replace ${baseName(uri)} with its sorted content?`;
  return (await vscode.window.showWarningMessage(message, { modal: true, detail }, replace)) === replace;
}

async function sortOnDisk(uri: vscode.Uri, options: JobOptions): Promise<InPlaceReport> {
  const job = { inputs: await inputsOf([uri]), output: { kind: 'file', path: uri.fsPath } as const, options };
  return runWithProgress(job, { title: `Sorting ${baseName(uri)}` });
}
