import * as vscode from 'vscode';
import { counted, formatBytes, quote, type Report, SortError } from '../../engine';
import { baseName } from '../inputs';
import type { Invocation } from '../invocation';
import { withoutIcons, withoutLinks } from '../plain-text';
import type { Results } from '../results/results';
import { sortFiles } from './sort-files';

const LAST_GLOB = 'lastGlob';
/** Sizes are asked for this many at a time, so that the extension host keeps answering. */
const STATS_AT_ONCE = 64;

interface Match {
  uri: vscode.Uri;
  label: string;
  bytes: number;
}

/** Besides job options, the argument may hold a `glob`. With one, nothing is asked. */
export async function sortWorkspace(
  results: Results,
  state: vscode.Memento,
  invocation: Invocation,
): Promise<Report | undefined> {
  if (!vscode.workspace.workspaceFolders?.length) {
    throw new SortError('bad-input', 'There are no workspace files to sort. Open a folder first.');
  }
  const { glob: given, ...argument } = invocation.argument ?? {};
  if (given !== undefined && typeof given !== 'string') {
    throw new SortError('bad-option', 'The glob must be text, such as "**/*.csv".');
  }
  const chosen = await foldersAmong(invocation.uris);
  const within = chosen.length > 0 ? ` in ${chosen.map(baseName).join(', ')}` : '';
  const glob = given ?? (await askGlob(state, within));
  if (!glob) return undefined;

  const found = await findFiles(
    glob,
    chosen.length > 0 ? chosen : vscode.workspace.workspaceFolders.map(({ uri }) => uri),
  );
  if (found.length === 0) {
    const remedy = 'Try another glob, or check files.exclude and search.exclude.';
    throw new SortError('bad-input', `No file${within || ' of the workspace'} matches ${quote(glob)}. ${remedy}`);
  }
  const uris = given === undefined ? await confirmFiles(await withSizes(found)) : found;
  return uris?.length ? sortFiles(results, { ...invocation, uris, argument }, glob + within) : undefined;
}

/** A file's menu means the whole workspace, and a folder's menu that folder. */
async function foldersAmong(uris: vscode.Uri[]): Promise<vscode.Uri[]> {
  const stats = await Promise.all(
    uris.map(async (uri) => vscode.workspace.fs.stat(uri).then(undefined, () => undefined)),
  );
  return uris.filter((_, i) => (stats[i]?.type ?? 0) & vscode.FileType.Directory);
}

async function askGlob(state: vscode.Memento, within: string): Promise<string | undefined> {
  const glob = await vscode.window.showInputBox({
    title: 'Total Sort Workspace Files',
    prompt: withoutLinks(`Which files${within}? For example **/*.csv or logs/*.{log,gz}`),
    value: state.get(LAST_GLOB, '**/*.txt'),
  });
  if (glob) await state.update(LAST_GLOB, glob);
  return glob?.trim();
}

/** In path order, which is the order that equal keys keep. */
async function findFiles(glob: string, folders: vscode.Uri[]): Promise<vscode.Uri[]> {
  const found = new Map<string, vscode.Uri>();
  for (const folder of folders) {
    const pattern = new vscode.RelativePattern(folder, glob.replace(/^\.\//, ''));
    for (const uri of await vscode.workspace.findFiles(pattern, excludesOf(folder)))
      found.set(`${uri.scheme}://${uri.authority}${uri.path}`, uri);
  }
  return [...found.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** By itself `findFiles` applies only `files.exclude`, and would hand over all of node_modules. */
function excludesOf(folder: vscode.Uri): vscode.RelativePattern | undefined {
  const settingOf = (section: string): object =>
    vscode.workspace.getConfiguration(section, folder).get<object>('exclude', {});
  const globs = Object.entries({ ...settingOf('files'), ...settingOf('search') }).filter(([, on]) => on === true);
  if (globs.length === 0) return undefined;
  return new vscode.RelativePattern(folder, `{${globs.flatMap(([glob]) => expandBraces(glob)).join(',')}}`);
}

/** Braces cannot nest, so `*.{a,b}` becomes two globs before all are joined in one pair. */
function expandBraces(glob: string): string[] {
  const [, before, choices, after] = /^(.*)\{([^{}]*)\}(.*)$/.exec(glob) ?? [];
  return choices === undefined ? [glob] : choices.split(',').flatMap((one) => expandBraces(before + one + after));
}

async function withSizes(uris: vscode.Uri[]): Promise<Match[]> {
  const matches: Match[] = [];
  const measure = async (uri: vscode.Uri): Promise<Match> => ({
    uri,
    label: withoutIcons(vscode.workspace.asRelativePath(uri)),
    bytes: (await vscode.workspace.fs.stat(uri)).size,
  });
  for (let from = 0; from < uris.length; from += STATS_AT_ONCE) {
    matches.push(...(await Promise.all(uris.slice(from, from + STATS_AT_ONCE).map(measure))));
  }
  return matches;
}

function confirmFiles(matches: Match[]): Promise<vscode.Uri[] | undefined> {
  const items = matches.map((match) => ({ ...match, description: formatBytes(match.bytes) }));
  const picker = vscode.window.createQuickPick<(typeof items)[number]>();
  const showTotal = (ticked: readonly Match[]): void => {
    const total = formatBytes(ticked.reduce((sum, { bytes }) => sum + bytes, 0));
    picker.title = `Sort ${counted(ticked.length, 'file')}, ${total}`;
  };
  Object.assign(picker, { placeholder: 'Untick any to leave out, then press Enter', canSelectMany: true, items });
  picker.selectedItems = items;
  showTotal(items);
  return new Promise<vscode.Uri[] | undefined>((resolve) => {
    picker.onDidChangeSelection(showTotal);
    picker.onDidAccept(() => {
      const kept = new Set(picker.selectedItems);
      resolve(items.filter((item) => kept.has(item)).map(({ uri }) => uri));
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
