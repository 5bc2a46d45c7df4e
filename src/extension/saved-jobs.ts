// The setting `totalSort.jobs`: options that are saved for some files, and laid over the other settings.
import picomatch from 'picomatch/posix';
import * as vscode from 'vscode';
import { SortError } from '../engine';

export type Scope = 'folder' | 'workspace' | 'user';

/** Where an entry of `totalSort.jobs` is. */
export interface JobPlace {
  files: string;
  scope: Scope;
}

type Entry = { files: string } & Record<string, unknown>;

/** The first one wins. */
export const SCOPES = {
  folder: { value: 'workspaceFolderValue', target: vscode.ConfigurationTarget.WorkspaceFolder },
  workspace: { value: 'workspaceValue', target: vscode.ConfigurationTarget.Workspace },
  user: { value: 'globalValue', target: vscode.ConfigurationTarget.Global },
} as const;

/** With one folder, its settings are the workspace's. */
export function scopes(): Scope[] {
  return vscode.workspace.workspaceFile ? ['folder', 'workspace', 'user'] : ['workspace', 'user'];
}

/** A glob without a slash names files in any folder. Any other starts at the workspace folder, or is absolute. */
export function matches(glob: string, uri: vscode.Uri): boolean {
  const isMatch = picomatch(glob, { dot: true, basename: !glob.includes('/') });
  return isMatch(vscode.workspace.asRelativePath(uri, false)) || isMatch(uri.path);
}

/** The glob that only this file matches. */
export function globOf(uri: vscode.Uri): string {
  const path = vscode.workspace.getWorkspaceFolder(uri) ? `./${vscode.workspace.asRelativePath(uri, false)}` : uri.path;
  return path.replace(/[\\*?[\]{}()!+@|"]/g, '\\$&');
}

/** VS Code would let a workspace's list hide the user's. Here each is searched in turn. */
export function findSavedJob(uri: vscode.Uri): (JobPlace & { options: Record<string, unknown> }) | undefined {
  for (const scope of scopes()) {
    const found = entriesIn(scope, uri).find(({ files }) => matches(files, uri));
    if (!found) continue;
    const { files, ...options } = found;
    return { files, scope, options };
  }
  return undefined;
}

/** Saves a job that `uri` is to get, in place of any for the same glob or for that file alone. */
export async function saveJob(files: string, options: object, uri: vscode.Uri): Promise<JobPlace> {
  const scope = vscode.workspace.getWorkspaceFolder(uri) ? scopes()[0] : 'user';
  const others = entriesIn(scope, uri).filter((entry) => entry.files !== files && entry.files !== globOf(uri));
  // A job for one file must not be hidden by one for many.
  const at = others.findIndex((entry) => matches(entry.files, uri) || picomatch.scan(entry.files).isGlob);
  await write(scope, uri, others.toSpliced(at < 0 ? others.length : at, 0, { files, ...options }));
  return { files, scope };
}

export async function forgetJob({ files, scope }: JobPlace, uri?: vscode.Uri): Promise<void> {
  const others = entriesIn(scope, uri).filter((entry) => entry.files !== files);
  await write(scope, uri, others);
}

export async function editJob({ scope }: JobPlace, uri?: vscode.Uri): Promise<void> {
  const folder = uri && vscode.workspace.getWorkspaceFolder(uri);
  if (scope === 'folder' && folder) {
    await vscode.window.showTextDocument(vscode.Uri.joinPath(folder.uri, '.vscode', 'settings.json'));
    return;
  }
  const command = scope === 'user' ? 'openSettingsJson' : 'openWorkspaceSettingsFile';
  await vscode.commands.executeCommand(`workbench.action.${command}`, { revealSetting: { key: 'totalSort.jobs' } });
}

function entriesIn(scope: Scope, uri?: vscode.Uri): Entry[] {
  const list = vscode.workspace.getConfiguration('totalSort', uri).inspect('jobs')?.[SCOPES[scope].value] ?? [];
  const isEntry = (entry: Partial<Entry> | null): entry is Entry => typeof entry?.files === 'string' && !!entry.files;
  if (Array.isArray(list) && list.every(isEntry)) return list;
  throw new SortError(
    'bad-option',
    `totalSort.jobs in your ${scope} settings must be a list such as [{ "files": "*.csv", "keys": ["total"] }].`,
  );
}

async function write(scope: Scope, uri: vscode.Uri | undefined, entries: Entry[]): Promise<void> {
  const settings = vscode.workspace.getConfiguration('totalSort', uri);
  await settings.update('jobs', entries.length > 0 ? entries : undefined, SCOPES[scope].target);
}
