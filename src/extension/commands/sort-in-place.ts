import * as vscode from 'vscode';
import { counted, type JobOptions, SortError } from '../../engine';
import { changedMeanwhile, editorOf } from '../document';
import { showFailure } from '../failure';
import { howMany, type Way } from '../in-place/list';
import type { Action, InPlaceReport, Rearranged, RearrangeRequest, Refused } from '../in-place/request';
import { baseName, inputsOf, requireActiveUri } from '../inputs';
import type { Invocation } from '../invocation';
import { runTask, runWithProgress } from '../job/run';
import { withoutIcons, withoutLinks } from '../plain-text';
import { describePlace, type Origins, settingName } from '../settings';
import { fitsHost, inPlaceOptions, requestFor } from './in-place-request';

/** VS Code hides longer texts from extensions. */
const MAX_VISIBLE_CHARACTERS = 50 * 2 ** 20;

const DONE = { descending: 'sorted', reverse: 'reversed', shuffle: 'shuffled', keep: 'kept' };

export async function sortInPlace(
  { uris, argument, interactive }: Invocation,
  { unique, ...action }: Action & { unique?: boolean } = {},
): Promise<InPlaceReport | undefined> {
  if (uris.length > 1) throw new SortError('bad-input', 'Total Sort in Place takes one file at a time. Pick one.');
  const uri = uris[0] ?? vscode.window.activeTextEditor?.document.uri ?? requireActiveUri();
  if (vscode.workspace.fs.isWritableFileSystem(uri.scheme) === false) throw readOnly(uri);
  const editor = editorOf(uri) ?? (await showText(uri));

  const { anyway, ...given } = argument ?? {};
  const chosen = inPlaceOptions(editor?.document ?? uri, unique ? { ...given, unique } : given);
  const shortening = (['count', 'top'] as const).find((name) => chosen.options[name]);
  if (shortening) {
    throw new SortError(
      'bad-option',
      `Sorting in place keeps the items, so it has no "${shortening}". Use Total Sort Selection.`,
    );
  }
  if (editor) {
    const way = anyway === true ? 'anyway' : undefined;
    const request = await requestFor(editor, {
      ...chosen,
      way,
      order: chosen.options.shuffle ? 'shuffle' : undefined,
      ...action,
    });
    return withChoices(request.options, interactive, (options) =>
      sortInEditor(editor, { ...request, options }, interactive),
    );
  }

  if (action.order ?? action.allLevels) {
    throw new SortError(
      'limit',
      `${baseName(uri)} is too large for this command. Use Sort By… or Total Sort in Place.`,
    );
  }
  if (!(await confirmReplacing(uri))) return undefined;
  return withChoices(chosen.options, interactive, async (options) => {
    const report = await sortOnDisk(uri, options);
    showOutcome({ report, noun: 'record' }, {});
    return report;
  });
}

/** Tries again with each choice that the user makes to settle a failure. */
export async function withChoices<Result>(
  options: JobOptions,
  interactive: boolean,
  attempt: (options: JobOptions) => Promise<Result>,
): Promise<Result | undefined> {
  for (;;) {
    try {
      return await attempt(options);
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

function showOutcome({ report, noun, kept }: Pick<Rearranged, 'report' | 'noun' | 'kept'>, { order }: Action): void {
  const { written, read, duplicates, unreadableKeys } = report.records;
  const counts = [`${howMany(written, noun)} ${order ? DONE[order] : 'sorted'}`];
  if (duplicates > 0) counts.push(`${counted(duplicates, 'duplicate')} removed`);
  if (unreadableKeys > 0) counts.push(`${counted(unreadableKeys, 'unreadable key')} put last`);
  const message =
    read === 0 ? 'nothing to sort here.' : `${counts.join(', ')}${kept ? `, but ${kept}` : ''}. ${report.summary}`;
  vscode.window.setStatusBarMessage(`Total Sort: ${withoutIcons(message.trim())}`, 8000);
}

async function sortInEditor(
  editor: vscode.TextEditor,
  request: RearrangeRequest & { version: number; origins: Origins },
  interactive: boolean,
): Promise<InPlaceReport | undefined> {
  const { document } = editor;
  const { uri } = document;
  const result = await runTask('rearrange', request, { title: `Sorting ${baseName(uri)}`, inHost: fitsHost(request) });
  const hasChanged = (): boolean => document.isClosed || document.version !== request.version;

  if ('refusal' in result) {
    if (!interactive) throw refusalError(request, result);
    void offerWay(request, result).then((way) => {
      if (!way) return undefined;
      return withChoices(request.options, true, (options) => sortInEditor(editor, { ...request, options, way }, true));
    });
    return undefined;
  }

  if (result.edits.length > 0 && hasChanged()) throw changedMeanwhile(document);
  const edits = result.edits.map(({ span: [start, end], text }) => {
    return new vscode.TextEdit(new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
  });
  if (edits.length > 0 && !(await applyEdits(editor, edits))) {
    throw hasChanged() ? changedMeanwhile(document) : readOnly(uri);
  }
  showOutcome(result, request);
  if (result.unfit.length === 0) return result.report;

  const names = result.unfit.map((name) => {
    const origin = request.origins[name];
    return settingName(name) + (typeof origin === 'object' ? ` of ${describePlace(origin)}` : '');
  });
  const note = `Sorted without ${names.join(' and ')}, which does not fit this text.`;
  if (interactive) vscode.window.setStatusBarMessage(`Total Sort: ${withoutIcons(note)}`, 8000);
  return { ...result.report, summary: `${result.report.summary}. ${note}` };
}

function refusalError({ name }: RearrangeRequest, { refusal: { message, line, way } }: Refused): SortError {
  const remedy = { anyway: ' Pass "anyway": true to go ahead.', lines: ' Pass "format": "lines" to sort bare lines.' };
  return new SortError(way ? 'ambiguous' : 'bad-input', message + (way ? remedy[way] : ''), {
    place: { input: name, line },
  });
}

/** Says why nothing was done, and resolves to the way round it if the user takes one. */
export async function offerWay(
  { order }: Action,
  { refusal: { message, line, way } }: Refused,
): Promise<Way | undefined> {
  const verb = { descending: 'Sort', reverse: 'Reverse', shuffle: 'Shuffle', keep: 'Remove' }[order ?? 'descending'];
  const offers = way ? [way === 'anyway' ? `${verb} Anyway` : `${verb} as Lines`] : [];
  return (await vscode.window.showWarningMessage(withoutLinks(`Line ${line}: ${message}`), ...offers))
    ? way
    : undefined;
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
