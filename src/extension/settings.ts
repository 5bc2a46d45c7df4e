import path from 'node:path';
import * as vscode from 'vscode';
import {
  type JobOptions,
  OPTION_NAMES,
  type OptionName,
  parseKeySpec,
  parseOptions,
  PARTITION_OPTIONS,
  SortError,
  toFailure,
} from '../engine';
import { isWeb } from './environment';
import { editJob, findSavedJob, type Scope, SCOPES, scopes } from './saved-jobs';

/** The options as a command's caller gave them, not yet checked. `null` unsets a saved one. */
export type OptionsArgument = Record<string, unknown>;

/** What is being sorted. It picks the folder's and the language's settings. */
export type Subject = vscode.TextDocument | vscode.Uri | undefined;

/** Where an option was saved: as a plain setting or, with `files`, in that saved job. */
export interface SavedAt {
  scope: Scope;
  files?: string;
}

/** Where a job's options came from. Those of a command's argument are not listed. */
export type Origins = Partial<Record<OptionName, SavedAt | 'panel'>>;

const PATH_OPTIONS = ['script', 'tempDir'] as const;

export function settingName(option: OptionName): string {
  return `totalSort.${option}`;
}

export function describePlace({ scope, files }: SavedAt): string {
  return `${files === undefined ? '' : `the saved job for ${files} in `}your ${scope} settings`;
}

/** Opens the tab of the settings in which the option is saved, or the saved job that has it. */
export async function openSetting(option: OptionName, where?: SavedAt, uri?: vscode.Uri): Promise<void> {
  const { scope, files } = where ?? { scope: scopeOf(option, uri) };
  if (files !== undefined) return editJob({ scope, files }, uri);
  const command = { folder: 'openFolderSettings', workspace: 'openWorkspaceSettings', user: 'openGlobalSettings' };
  await vscode.commands.executeCommand(`workbench.action.${command[scope]}`, { query: `@id:${settingName(option)}` });
}

function scopeOf(option: OptionName, subject: Subject): Scope {
  const values = vscode.workspace.getConfiguration('totalSort', subject).inspect(option);
  const forLanguage = {
    folder: values?.workspaceFolderLanguageValue,
    workspace: values?.workspaceLanguageValue,
    user: values?.globalLanguageValue,
  };
  return (
    scopes().find((scope) => forLanguage[scope] !== undefined) ??
    scopes().find((scope) => values?.[SCOPES[scope].value] !== undefined) ??
    'user'
  );
}

/** The Settings editor cannot leave a field without a value, so an empty one means "not set". */
function isSet(value: unknown): boolean {
  const isEmpty = value === '' || (Array.isArray(value) && value.length === 0);
  return value !== undefined && value !== null && value !== false && value !== 'auto' && !isEmpty;
}

function plainSettings(subject: Subject): OptionsArgument {
  const settings = vscode.workspace.getConfiguration('totalSort', subject);
  const entries = OPTION_NAMES.map((name) => [name, settings.get(name)]);
  // `header` is the one switch that is guessed, so there false is a choice.
  const isChosen = ([name, value]: unknown[]): boolean => isSet(value) || (name === 'header' && value === false);
  return Object.fromEntries(entries.filter(isChosen)) as OptionsArgument;
}

/** A choice of a partitioner must not be overruled by what was saved for another. */
function overruledBy({ partitioner, boundaries, script, hashField }: JobOptions): OptionName[] {
  const chosen =
    partitioner ?? (boundaries ? 'range' : script ? 'script' : hashField !== undefined ? 'hash' : undefined);
  if (!chosen) return [];
  const stillNeeded: Record<typeof chosen, OptionName[]> = {
    balanced: ['partitions', 'spreadHotKeys'],
    range: ['boundaries', 'spreadHotKeys'],
    hash: ['partitions', 'hashField'],
    script: ['partitions', 'script'],
  };
  return PARTITION_OPTIONS.filter((name) => !stillNeeded[chosen].includes(name));
}

/** A saved job's boundaries are values of its own first key, and mean nothing under another. */
function outdatedBy({ keys }: JobOptions, job: JobOptions): OptionName[] {
  const [given, saved] = [keys, job.keys].map((list) => list?.slice(0, 1).map(parseKeySpec).at(0));
  if (!given || !saved || !job.boundaries) return [];
  const isSame = given.field === saved.field && given.descending === saved.descending;
  return isSame ? [] : ['partitioner', 'boundaries'];
}

/** The plain settings, the subject's saved job and a command's argument, each laid over those before it. */
export function resolveOptions(
  subject: Subject,
  argument: OptionsArgument = {},
  except: readonly OptionName[] = [],
): { options: JobOptions; origins: Origins } {
  const uri = uriOfSubject(subject);
  const found = uri && findSavedJob(uri);
  const [given, job] = [parseOptions(argument), found ? parseSavedJob(found.options, found) : {}];
  const overruled = [...except, ...overruledBy(given)];
  const layers = [
    { values: plainSettings(subject), dropped: [...overruled, ...overruledBy(job)] },
    {
      values: found?.options ?? {},
      dropped: [...overruled, ...outdatedBy(given, job)],
      where: found && { scope: found.scope, files: found.files },
    },
  ];
  const saved: OptionsArgument = {};
  const origins: Origins = {};
  for (const { values, dropped, where } of layers) {
    for (const name of OPTION_NAMES.filter((each) => each in values && !dropped.includes(each))) {
      saved[name] = values[name];
      if (name in argument || values[name] === null) delete origins[name];
      else origins[name] = where ?? { scope: scopeOf(name, subject) };
    }
  }
  const options = parseOptions({ ...saved, ...argument });
  // In Restricted Mode the paths are dropped, so a relative one without a folder must not be an error.
  return { options: vscode.workspace.isTrusted ? resolvePaths(options, subject) : options, origins };
}

/** The saved settings, less those in `except`, under a command's argument. */
export function jobOptions(subject: Subject, argument?: OptionsArgument, except?: readonly OptionName[]): JobOptions {
  return resolveOptions(subject, argument, except).options;
}

function parseSavedJob(options: OptionsArgument, where: SavedAt): JobOptions {
  try {
    return parseOptions(options);
  } catch (error) {
    const { message, option } = toFailure(error);
    throw new SortError('bad-option', `${message} Change ${option ?? 'that'} in ${describePlace(where)}.`);
  }
}

function uriOfSubject(subject: Subject): vscode.Uri | undefined {
  return subject instanceof vscode.Uri ? subject : subject?.uri;
}

/** The workspace folder that holds `subject`, or else the first. */
export function folderOf(subject?: Subject): vscode.WorkspaceFolder | undefined {
  const uri = uriOfSubject(subject);
  return (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
}

export function without(options: JobOptions, names: readonly OptionName[]): JobOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name as OptionName)));
}

/** Makes `script` and `tempDir` absolute. A browser uses neither path. */
export function resolvePaths(options: JobOptions, subject?: Subject): JobOptions {
  if (isWeb) return without(options, ['tempDir']);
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
