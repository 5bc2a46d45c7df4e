// The path of a partitioner script: choosing it, and saving it.
import * as vscode from 'vscode';
import type { JobOptions } from '../engine';
import { folderOf } from './settings';
import { requireScripts } from './web-limits';

export async function chooseScript(): Promise<string | undefined> {
  requireScripts();
  const filters = { JavaScript: ['js', 'mjs', 'cjs'] };
  const picked = await vscode.window.showOpenDialog({
    title: 'Partitioner Script',
    filters,
    defaultUri: folderOf()?.uri,
  });
  return picked?.[0].fsPath;
}

/** The panel may choose the script partitioner, but only the user can name the script. Undefined if they decline. */
export async function withScript(options: JobOptions): Promise<JobOptions | undefined> {
  if (options.partitioner === undefined) return options;
  if (options.partitioner !== 'script') return { ...options, script: undefined };
  const script = options.script ?? (await chooseScript());
  return script === undefined ? undefined : { ...options, script };
}

/** Relative where that can mean only one file, so that the workspace's settings work on other machines too. */
export function scriptSetting(script: string): string {
  const isOnlyFolder = vscode.workspace.workspaceFolders?.length === 1;
  return isOnlyFolder ? vscode.workspace.asRelativePath(vscode.Uri.file(script), false) : script;
}
