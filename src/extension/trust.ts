import path from 'node:path';
import * as vscode from 'vscode';
import { type JobOptions, SortError } from '../engine';
import { platform } from './platform';
import { requireScripts } from './web-limits';

/** The settings that choose a program to run, or a place to write to or delete from. */
type GuardedSetting = 'spark.master' | 'spark.home' | 'spark.submitArgs' | 'tempDir' | 'historyLimit';

/**
 * In Restricted Mode this is the user's own value. The manifest's list of restricted settings is not enough: VS Code
 * holds back `"totalSort.spark.home"`, but may let `"totalSort.spark": { "home": … }` through.
 */
export function guardedSetting(name: GuardedSetting): unknown {
  const settings = vscode.workspace.getConfiguration('totalSort');
  if (vscode.workspace.isTrusted) return settings.get(name);
  const { globalValue, defaultValue } = settings.inspect(name) ?? {};
  return globalValue ?? defaultValue;
}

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

  const saved = guardedSetting('tempDir');
  const ownTempDir = typeof saved === 'string' && path.isAbsolute(saved) ? saved : undefined;
  if (tempDir !== undefined && tempDir !== (ownTempDir ?? platform.files.tempDir())) {
    ignored.push('the temporary folder (totalSort.tempDir)');
  }

  if (ignored.length > 0) void tellIgnored(ignored.join(' and '));
  return ownTempDir ? { ...allowed, tempDir: ownTempDir } : allowed;
}

export function requireTrust(): void {
  requireScripts();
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
