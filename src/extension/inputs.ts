import path from 'node:path';
import * as vscode from 'vscode';
import { type Input, isPassedOver, SortError } from '../engine';
import { textOf } from './document';
import { isOnDisk, isWeb } from './environment';
import { requireWebSize } from './web-limits';

/** The ending of a file that the engine unpacks as it reads. */
export const COMPRESSED = /\.(?:gz|zst|bz2|xz)$/i;

/** Between so many, the extension host gets to answer others. */
const URIS_AT_ONCE = 2000;

/** The file in the active tab. It is there even when the file is too large for extensions to see its text. */
export function activeUri(): vscode.Uri | undefined {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  return (activeTab && uriOf(activeTab)) ?? vscode.window.activeTextEditor?.document.uri;
}

export function requireActiveUri(): vscode.Uri {
  const uri = activeUri();
  if (!uri) throw new SortError('bad-input', 'There is nothing to sort. Open a file first.');
  return uri;
}

export function uriOf({ input }: vscode.Tab): vscode.Uri | undefined {
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

/** One of the files that come with the extension. */
export function sampleUri(extensionUri: vscode.Uri, name: string): vscode.Uri {
  return vscode.Uri.joinPath(extensionUri, 'media', 'samples', name);
}

export function baseName(uri: vscode.Uri): string {
  return path.posix.basename(uri.path);
}

/** What the engine calls a document's text. For a file it is the path, so that a place in it can be opened. */
export function inputName(uri: vscode.Uri): string {
  return uri.scheme === 'file' ? uri.fsPath : baseName(uri);
}

/** What the engine calls the items of a list on one of a document's lines. */
export function itemsName(uri: vscode.Uri): string {
  return `${inputName(uri)} (items)`;
}

export function documentOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  const wanted = uri.toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === wanted);
}

const untitledIds = new WeakMap<vscode.TextDocument, string>();

/** An id for each untitled document, since VS Code gives its name to another once it is closed, and in other windows. */
export function untitledIdsOf(uris: readonly vscode.Uri[]): string[] {
  return uris
    .filter(({ scheme }) => scheme === 'untitled')
    .map((uri) => {
      const document = documentOf(uri);
      const id = (document && untitledIds.get(document)) ?? crypto.randomUUID();
      if (document) untitledIds.set(document, id);
      return id;
    });
}

function unsavedUris(): vscode.Uri[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => tab.isDirty);
  const documents = vscode.workspace.textDocuments.filter((document) => document.isDirty);
  return [...tabs.flatMap((tab) => uriOf(tab) ?? []), ...documents.map((document) => document.uri)];
}

/** Files and folders as the user sees them: from disk where that is the same, else through the editor. */
export async function inputsOf(uris: readonly vscode.Uri[]): Promise<Input[]> {
  const unsaved = unsavedUris();
  const unsavedFiles = new Set(unsaved.map(String));
  const theirFolders = new Set(unsaved.map((uri) => vscode.Uri.joinPath(uri, '..').toString()));
  const documents = new Map(vscode.workspace.textDocuments.map((document) => [document.uri.toString(), document]));
  const usualEncoding = encodingSetting(uris[0]);

  if (isWeb) await measure(uris, documents);

  const inputs: Input[] = [];
  const add = async (uri: vscode.Uri): Promise<void> => {
    const id = uri.toString();
    const document = documents.get(id);
    if (isOnDisk(uri) && !unsavedFiles.has(id) && !theirFolders.has(id)) {
      const encoding = document?.encoding ?? usualEncoding;
      // UTF-8 is also what the editor says of a file that it has guessed nothing about.
      inputs.push({ kind: 'file', path: uri.fsPath, encoding: encoding?.startsWith('utf8') ? undefined : encoding });
    } else if (!document && (await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory) {
      for (const file of await filesIn(uri)) await add(file);
    } else {
      inputs.push({ kind: 'text', name: inputName(uri), text: await textOf(document ?? (await openText(uri))) });
    }
  };
  for (const [index, uri] of uris.entries()) {
    if (uris.length > URIS_AT_ONCE && index % URIS_AT_ONCE === 0) await new Promise((resolve) => setTimeout(resolve));
    await add(uri);
  }
  return inputs;
}

/** Refuses more than a browser takes, before any of it is read. */
async function measure(uris: readonly vscode.Uri[], documents: Map<string, vscode.TextDocument>): Promise<void> {
  let size = 0;
  const add = async (uri: vscode.Uri): Promise<void> => {
    const document = documents.get(uri.toString());
    const stat = document ? undefined : await vscode.workspace.fs.stat(uri);
    if (stat && stat.type & vscode.FileType.Directory) for (const file of await filesIn(uri)) await add(file);
    else size += stat?.size ?? document?.offsetAt(new vscode.Position(document.lineCount, 0)) ?? 0;
    requireWebSize(size);
  };
  for (const uri of uris) await add(uri);
}

/** The encoding in which the editor would open a file, unless it would guess one. */
function encodingSetting(uri: vscode.Uri): string | undefined {
  const settings = vscode.workspace.getConfiguration('files', uri);
  return settings.get('autoGuessEncoding') ? undefined : settings.get('encoding');
}

/** The files that the engine would take from the folder, were it to read them from disk. */
async function filesIn(folder: vscode.Uri): Promise<vscode.Uri[]> {
  const entries = (await vscode.workspace.fs.readDirectory(folder)).filter(([name]) => !isPassedOver(name));
  const [stray] = entries.find(([, type]) => !(type & vscode.FileType.File)) ?? [];
  if (stray) {
    throw new SortError(
      'bad-input',
      `${baseName(folder)} holds ${stray}, which is not a file. Pick the files to sort.`,
    );
  }
  return entries
    .map(([name]) => name)
    .sort()
    .map((name) => vscode.Uri.joinPath(folder, name));
}

async function openText(uri: vscode.Uri): Promise<vscode.TextDocument> {
  try {
    return await vscode.workspace.openTextDocument(uri);
  } catch {
    if (isWeb)
      throw new SortError('bad-input', `${baseName(uri)} is not plain text. If it is compressed, unpack it first.`);
    const problem =
      uri.scheme === 'file'
        ? 'has unsaved changes, and is too large for extensions to read them. Save it first.'
        : 'is not on disk, and the editor can hand over only text of up to 50 MB. Save a copy to disk and sort that.';
    throw new SortError('bad-input', `${baseName(uri)} ${problem}`);
  }
}
