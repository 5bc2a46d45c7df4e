// What differs between VS Code on Node and in a browser, where environment.web.ts takes this file's place.
import { readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type * as vscode from 'vscode';

export const isWeb: boolean = false;

/** Whether the engine can read and write there by path. */
export function isOnDisk(uri: vscode.Uri): boolean {
  return uri.scheme === 'file';
}

export function homeFolder(): string {
  return os.homedir();
}

/** The text of a file in dist/. */
export function readBundled(name: string, extensionUri: vscode.Uri): Promise<string> {
  return Promise.resolve(readFileSync(path.join(extensionUri.fsPath, 'dist', name), 'utf8'));
}
