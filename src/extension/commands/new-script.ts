import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { activeUri } from '../inputs';
import { scriptSetting } from '../script';
import { folderOf, saveOptions } from '../settings';
import { requireTrust } from '../trust';

/** Writes the template, and makes it the partitioner. */
export async function newPartitionerScript(context: vscode.ExtensionContext): Promise<vscode.Uri | undefined> {
  requireTrust();
  const uri = await writeTemplate(context);
  const others = { boundaries: null, hashField: null };
  if (uri) await saveOptions({ partitioner: 'script', script: scriptSetting(uri.fsPath), ...others });
  return uri;
}

/** Writes the template and opens it. It replaces no file unasked. */
export async function writeTemplate(context: vscode.ExtensionContext): Promise<vscode.Uri | undefined> {
  const folder = folderOf(activeUri())?.uri;
  const file = folder?.scheme === 'file' ? freeName(folder.fsPath) : await askPlace();
  if (!file) return undefined;

  const uri = vscode.Uri.file(file);
  const template = vscode.Uri.joinPath(context.extensionUri, 'media', 'templates', 'partitioner.cjs');
  await vscode.workspace.fs.writeFile(uri, await vscode.workspace.fs.readFile(template));
  await vscode.window.showTextDocument(uri, { preview: false });
  return uri;
}

/** `.cjs` is CommonJS whatever the folder's package.json says. */
function freeName(folder: string): string {
  for (let copy = 1; ; copy++) {
    const file = path.join(folder, copy === 1 ? 'partitioner.cjs' : `partitioner-${copy}.cjs`);
    if (!fs.lstatSync(file, { throwIfNoEntry: false })) return file;
  }
}

async function askPlace(): Promise<string | undefined> {
  const defaultUri = vscode.Uri.file(freeName(os.homedir()));
  return (await vscode.window.showSaveDialog({ title: 'New Partitioner Script', defaultUri }))?.fsPath;
}
