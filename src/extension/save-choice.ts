// Asks which files a partitioner is for, and saves it for those.
import * as vscode from 'vscode';
import { type JobOptions, PARTITION_OPTIONS } from '../engine';
import { baseName } from './inputs';
import { withoutIcons, withoutLinks } from './plain-text';
import { findSavedJob, globOf, matches, saveJob, SCOPES } from './saved-jobs';
import { scriptSetting } from './script';
import { describePlace, folderOf, type SavedAt, saveOptions } from './settings';

/** The files that match a glob, of which `uri` is one; or all files, by the plain settings of a scope. */
export type Target = { files: string; uri: vscode.Uri } | { scope: 'workspace' | 'user'; uri?: vscode.Uri };

export const thisFile = (uri: vscode.Uri): Target => ({ files: globOf(uri), uri });
export const allFiles = (): Target => ({ scope: folderOf() ? 'workspace' : 'user' });

/** Undefined if the user leaves. */
export async function askTarget(title: string, uri?: vscode.Uri): Promise<Target | undefined> {
  const items: (vscode.QuickPickItem & { ask: () => Target | Promise<Target | undefined> })[] = [];
  if (uri && uri.scheme !== 'untitled') {
    const detail = 'With its format and its keys';
    items.push(
      { label: 'This file', description: withoutIcons(baseName(uri)), detail, ask: () => thisFile(uri) },
      { label: 'Files like it…', description: withoutIcons(likeGlob(uri)), detail, ask: () => askGlob(title, uri) },
    );
  }
  const all = { label: 'All files', detail: 'Only the partitioner, whatever the key' };
  if (folderOf()) items.push({ ...all, description: 'Workspace settings', ask: () => ({ scope: 'workspace', uri }) });
  items.push({ ...all, description: 'User settings', ask: () => ({ scope: 'user', uri }) });
  if (items.length === 1) return items[0].ask();
  return (
    await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true, placeHolder: 'Which files is this for?' })
  )?.ask();
}

/** `orders-2026-01.csv` gives `orders-*.csv`, and `orders.csv` gives `orders*.csv`. */
function likeGlob(uri: vscode.Uri): string {
  const [, stem = '', ending = ''] = /^([\p{L} _-]*).*?((?:\.[a-z]\w*)*)$/isu.exec(baseName(uri)) ?? [];
  return `${stem}*${ending}`;
}

async function askGlob(title: string, uri: vscode.Uri): Promise<Target | undefined> {
  const files = await vscode.window.showInputBox({
    title,
    ignoreFocusOut: true,
    prompt: 'Which files? For example *.csv or exports/**/orders-*.csv',
    value: likeGlob(uri),
    validateInput: (glob) =>
      glob.trim() && matches(glob.trim(), uri) ? undefined : withoutLinks(`That does not match ${baseName(uri)}.`),
  });
  return files === undefined ? undefined : { files: files.trim(), uri };
}

/** Saves a whole job for some files, or its partitioner for all. It warns if another setting wins over that. */
export async function saveChoice(target: Target, options: JobOptions): Promise<SavedAt> {
  const { uri } = target;
  // The user's own settings serve every workspace, so there a script's path must be absolute.
  const isShared = 'scope' in target ? target.scope === 'workspace' : vscode.workspace.getWorkspaceFolder(target.uri);
  const saved = { ...options, script: options.script && isShared ? scriptSetting(options.script) : options.script };
  const warn = (winner: string): void => void vscode.window.showWarningMessage(withoutLinks(`Saved, but ${winner}.`));

  let place: SavedAt;
  if ('files' in target) place = await saveJob(target.files, saved, target.uri);
  else {
    place = { scope: target.scope };
    const partitioner = Object.fromEntries(PARTITION_OPTIONS.map((name) => [name, saved[name]]));
    await saveOptions(partitioner, SCOPES[target.scope].target);
    const settings = vscode.workspace.getConfiguration('totalSort');
    const isOverruled = PARTITION_OPTIONS.some((name) => settings.inspect(name)?.workspaceValue !== undefined);
    if (target.scope === 'user' && isOverruled) warn('this workspace has partitioner settings of its own, which win');
  }
  const first = uri && findSavedJob(uri);
  if (first && first.files !== place.files) warn(`${describePlace(first)} wins for ${baseName(uri)}`);
  return place;
}
