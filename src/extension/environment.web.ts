import type * as vscode from 'vscode';
import { readBundle } from '../web/bundles';

export const isWeb: boolean = true;

/** A local folder has the scheme `file` here too, but only the editor can reach it. */
export const isOnDisk: (uri: vscode.Uri) => boolean = () => false;

export function homeFolder(): string {
  return '/';
}

export const readBundled: (name: string, extensionUri: vscode.Uri) => Promise<string> = readBundle;
