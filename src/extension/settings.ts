import path from 'node:path';
import * as vscode from 'vscode';
import { type JobOptions, OPTION_NAMES, type OptionName, parseOptions, PARTITION_OPTIONS, SortError } from '../engine';

/** The options as a command's caller gave them, not yet checked. `null` unsets a saved one. */
export type OptionsArgument = Record<string, unknown>;

/** What is being sorted. It picks the folder's and the language's settings. */
export type Subject = vscode.TextDocument | vscode.Uri | undefined;

const PATH_OPTIONS = ['script', 'tempDir'] as const;

export function settingName(option: OptionName): string {
  return `totalSort.${option}`;
}

export async function openSetting(option: OptionName): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openSettings', `@id:${settingName(option)}`);
}

/** The Settings editor cannot leave a field without a value, so an empty one means "not set". */
function isSet(value: unknown): boolean {
  const isEmpty = value === '' || (Array.isArray(value) && value.length === 0);
  return value !== undefined && value !== null && value !== false && value !== 'auto' && !isEmpty;
}

function savedOptions(subject: Subject, except: readonly OptionName[]): OptionsArgument {
  const settings = vscode.workspace.getConfiguration('totalSort', subject);
  const entries = OPTION_NAMES.filter((name) => !except.includes(name)).map((name) => [name, settings.get(name)]);
  // `header` is the one switch that is guessed, so there false is a choice.
  const isChosen = ([name, value]: unknown[]): boolean => isSet(value) || (name === 'header' && value === false);
  return Object.fromEntries(entries.filter(isChosen)) as OptionsArgument;
}

/** An argument that chooses a partitioner must not be overruled by the saved choice of another. */
function overruledBy({ partitioner, boundaries, script }: JobOptions): OptionName[] {
  const chosen = partitioner ?? (boundaries ? 'range' : script ? 'script' : undefined);
  if (!chosen) return [];
  const stillNeeded: Record<typeof chosen, OptionName[]> = {
    balanced: ['partitions', 'spreadHotKeys'],
    range: ['boundaries', 'spreadHotKeys'],
    hash: ['partitions', 'hashField'],
    script: ['partitions', 'script'],
  };
  return PARTITION_OPTIONS.filter((name) => !stillNeeded[chosen].includes(name));
}

/** The saved settings, less those in `except`, under a command's argument. */
export function jobOptions(
  subject: Subject,
  argument: OptionsArgument = {},
  except: readonly OptionName[] = [],
): JobOptions {
  const saved = savedOptions(subject, [...except, ...overruledBy(parseOptions(argument))]);
  const options = parseOptions({ ...saved, ...argument });
  // In Restricted Mode the paths are dropped, so a relative one without a folder must not be an error.
  return vscode.workspace.isTrusted ? resolvePaths(options, subject) : options;
}

/** The workspace folder that holds `subject`, or else the first. */
export function folderOf(subject?: Subject): vscode.WorkspaceFolder | undefined {
  const uri = subject instanceof vscode.Uri ? subject : subject?.uri;
  return (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
}

/** Makes `script` and `tempDir` absolute. */
export function resolvePaths(options: JobOptions, subject?: Subject): JobOptions {
  const folder = folderOf(subject)?.uri;
  const resolved = { ...options };
  for (const option of PATH_OPTIONS) {
    const value = options[option];
    if (value === undefined || path.isAbsolute(value)) continue;
    if (folder?.scheme !== 'file') {
      throw new SortError('bad-option', `The relative path ${value} needs an open folder on disk.`, { option });
    }
    resolved[option] = path.resolve(folder.fsPath, value);
  }
  return resolved;
}

/** Saves the options that are named; `undefined` and `null` unset one. By default in the workspace, if one is open. */
export async function saveOptions(
  options: { [Name in OptionName]?: unknown },
  target = folderOf() ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global,
): Promise<void> {
  for (const [name, value] of Object.entries(options)) {
    const settings = vscode.workspace.getConfiguration('totalSort');
    const { globalValue, workspaceValue, defaultValue } = settings.inspect(name) ?? {};
    const inWorkspace = target !== vscode.ConfigurationTarget.Global;
    // Merely removing a workspace's value would let the user's own show through.
    const saved = value ?? (inWorkspace && isSet(globalValue) ? defaultValue : undefined);
    const current = inWorkspace ? workspaceValue : globalValue;
    if (JSON.stringify(saved) !== JSON.stringify(current)) await settings.update(name, saved, target);
  }
}
