import path from 'node:path';
import * as vscode from 'vscode';
import { homeFolder } from '../environment';
import { activeUri } from '../inputs';
import type { Invocation } from '../invocation';
import { platform } from '../platform';
import type { Results } from '../results/results';
import { allFiles, askTarget, saveChoice, thisFile } from '../save-choice';
import { folderOf } from '../settings';
import { requireTrust } from '../trust';
import { chosenFile } from './chosen-file';

/** The template's boundaries make this many. */
export const TEMPLATE_PARTITIONS = 4;

/** Writes the template, and makes it the partitioner. Nothing is written before the last question is answered. */
export async function newPartitionerScript(
  results: Results,
  context: vscode.ExtensionContext,
  invocation: Invocation,
  sample?: unknown,
): Promise<vscode.Uri | undefined> {
  requireTrust();
  const file = invocation.interactive ? await chosenFile(results, context, invocation, sample) : undefined;
  const target = !file
    ? allFiles()
    : typeof sample === 'string'
      ? thisFile(file.uri)
      : await askTarget('New Partitioner Script', file.uri);
  const script = target && (await placeForScript());
  if (!target || !script) return undefined;
  await saveChoice(target, { ...file?.reading, partitioner: 'script', partitions: TEMPLATE_PARTITIONS, script });
  return writeTemplate(context, script);
}

/** A path at which no file is replaced unasked. */
export async function placeForScript(): Promise<string | undefined> {
  const folder = folderOf(activeUri())?.uri;
  return folder?.scheme === 'file' ? freeName(folder.fsPath) : askPlace();
}

/** Writes the template and opens it, where it does not cover the panel. */
export async function writeTemplate(context: vscode.ExtensionContext, script: string): Promise<vscode.Uri> {
  const uri = vscode.Uri.file(script);
  const template = vscode.Uri.joinPath(context.extensionUri, 'media', 'templates', 'partitioner.cjs');
  await vscode.workspace.fs.writeFile(uri, await vscode.workspace.fs.readFile(template));
  const withText = vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn !== undefined);
  await vscode.window.showTextDocument(uri, { preview: false, viewColumn: withText?.viewColumn });
  return uri;
}

/** `.cjs` is CommonJS whatever the folder's package.json says. */
function freeName(folder: string): string {
  for (let copy = 1; ; copy++) {
    const file = path.join(folder, copy === 1 ? 'partitioner.cjs' : `partitioner-${copy}.cjs`);
    if (!platform.files.lookUp(file, true)) return file;
  }
}

async function askPlace(): Promise<string | undefined> {
  const defaultUri = vscode.Uri.file(freeName(homeFolder()));
  return (await vscode.window.showSaveDialog({ title: 'New Partitioner Script', defaultUri }))?.fsPath;
}
