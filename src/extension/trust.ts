import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { SortError } from '../engine/errors';
import type { JobOptions } from '../engine/options';

/**
 * In Restricted Mode no script runs, and spills go only where the user's own settings put them. This holds wherever
 * the options came from: settings, a command's argument or an earlier job. The manifest does not list these two among
 * its restricted settings, because VS Code would then hide them, and nobody could say that they were ignored.
 */
export function withoutUntrusted(options: JobOptions): JobOptions {
  if (vscode.workspace.isTrusted) return options;
  const { script, tempDir, ...allowed } = options;
  const ignored: string[] = [];

  if (allowed.partitioner === 'script' || (script !== undefined && allowed.partitioner === undefined)) {
    ignored.push('the partitioner script (totalSort.script)');
    delete allowed.partitioner;
  }

  const saved = vscode.workspace.getConfiguration('totalSort').inspect<string>('tempDir')?.globalValue;
  const ownTempDir = saved && path.isAbsolute(saved) ? saved : undefined;
  if (tempDir !== undefined && tempDir !== (ownTempDir ?? os.tmpdir())) {
    ignored.push('the temporary folder (totalSort.tempDir)');
  }

  if (ignored.length > 0) void tellIgnored(ignored.join(' and '));
  return ownTempDir ? { ...allowed, tempDir: ownTempDir } : allowed;
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new SortError('script', 'A partitioner script runs only in a trusted workspace. Trust this one first.');
}

async function tellIgnored(what: string): Promise<void> {
  const manage = 'Manage Workspace Trust';
  const message = `Total Sort ignored ${what}, because this workspace is not trusted.`;
  if ((await vscode.window.showWarningMessage(message, manage)) === manage) {
    await vscode.commands.executeCommand('workbench.trust.manage');
  }
}
