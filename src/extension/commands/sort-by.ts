import * as vscode from 'vscode';
import { type ColumnPreview, previewColumns, readingOptions } from '../../engine/text';
import {
  type Field,
  formatKeySpec,
  type Input,
  type JobOptions,
  KEY_TYPE_NAMES,
  type KeySpec,
  type KeyTypeName,
  parseKeySpec,
  type Reading,
} from '../../engine';
import { platform } from '../platform';
import { editorOf } from '../document';
import { baseName, documentOf, requireActiveUri } from '../inputs';
import type { Invocation } from '../invocation';
import { withoutIcons } from '../plain-text';
import type { Results } from '../results/results';
import { sampleOf } from '../sample';
import { jobOptions } from '../settings';
import { fieldAt } from './column-at';
import { sortFiles } from './sort-files';
import { sortInPlace } from './sort-in-place';
import { sortSelection } from './sort-selection';

const LAST_KEYS = 'lastKeys';
const REMEMBERED_FILES = 50;

const TYPE_HINTS: Record<KeyTypeName, string> = {
  text: 'B, Z, a',
  nocase: 'a, B, Z',
  natural: 'file2, file10',
  locale: 'as in a dictionary',
  dictionary: 'as locale, with runs of digits by their value',
  number: '-3, 9, 10.5',
  size: '900, 1.5K, 2GiB',
  date: 'earliest first',
  version: '1.9.0, 1.10.0-rc.1, 1.10.0',
  ip: '10.0.0.9, 10.0.0.10',
  length: 'shortest first',
};

type Next = 'key' | 'place' | 'parts';
type Item<Value> = vscode.QuickPickItem & { value: Value };

async function pick<Value>(title: string, placeHolder: string, items: Item<Value>[]): Promise<Value | undefined> {
  return (await vscode.window.showQuickPick(items, { title, placeHolder }))?.value;
}

const plain = (text: string): string => withoutIcons(text).replace(/\s+/g, ' ').slice(0, 200);

const nameOf = (field: string, reading: Reading): string =>
  field === '0'
    ? 'The whole record'
    : /^\d+$/.test(field)
      ? `${reading.format === 'csv' ? 'Column' : 'Word'} ${field}`
      : field;

function describe(keys: KeySpec[], reading: Reading): string {
  return keys.map(({ field, descending }) => `${nameOf(field, reading)} ${descending ? '↓' : '↑'}`).join(', ');
}

/** Asks for keys among the file's own columns, then sorts in place or into parts. */
export async function sortBy(results: Results, state: vscode.Memento, invocation: Invocation): Promise<unknown> {
  const uri = invocation.uris[0] ?? requireActiveUri();
  const options = jobOptions(documentOf(uri) ?? uri, invocation.argument);
  const { reading, columns } = await preview(await sampleOf(uri), options);
  const editor = invocation.uris.length <= 1 ? editorOf(uri) : undefined;
  const remembered = state.get<[uri: string, keys: string[]][]>(LAST_KEYS, []);
  const title = (keys: KeySpec[]): string => `Sort ${baseName(uri)} by ${describe(keys, reading) || '…'}`;
  const canReplace = invocation.uris.length <= 1 && (await isWritableFile(uri));

  let keys: KeySpec[] = [];
  let next: Next | undefined = 'key';
  while (next === 'key') {
    const unused = columns.filter(({ field }) => !keys.some((key) => key.field === field));
    const items = columnItems(unused, reading, editor && fieldUnderCursor(editor, reading, columns));
    const last = keys.length === 0 ? lastKeys(remembered, uri, columns) : undefined;
    if (last) {
      const again = { label: `$(history) ${plain(describe(last, reading))}`, description: 'as last time', value: last };
      items.splice(items[0]?.picked ? 1 : 0, 0, again);
    }
    const choice = await pick(title(keys), keys.length === 0 ? 'Sort by' : 'Where those are equal, sort by', items);
    const added = !choice || Array.isArray(choice) ? choice : await askOrder(title(keys), choice);
    if (!added) return undefined;
    keys = keys.concat(added);

    const hasMore = columns.length > keys.length;
    next = await pick<Next>(title(keys), 'Sort now, or add a key', [
      { label: '$(graph) Sort into parts', description: 'leaves the input alone, and opens the panel', value: 'parts' },
      ...(canReplace ? [{ label: '$(edit) Sort in place', value: 'place' as const }] : []),
      ...(hasMore ? [{ label: '$(add) Then by…', description: 'another key', value: 'key' as const }] : []),
    ]);
  }
  if (!next) return undefined;

  const chosen: JobOptions = { keys: keys.map(formatKeySpec) };
  const others = remembered.filter(([file]) => file !== uri.toString());
  await state.update(LAST_KEYS, [[uri.toString(), chosen.keys], ...others].slice(0, REMEMBERED_FILES));
  const uris = invocation.uris.length > 0 ? invocation.uris : [uri];
  // The input is read as the columns on offer were, even if the selected rows alone would be guessed otherwise.
  const withKeys = { ...invocation, uris, argument: { ...invocation.argument, ...readingOptions(reading), ...chosen } };
  if (next === 'place') return sortInPlace(withKeys, { linesOnly: true });
  return editor?.selections.some(({ isSingleLine }) => !isSingleLine)
    ? sortSelection(results, withKeys)
    : sortFiles(results, withKeys);
}

/** Without a key, JSON lines in a file of another ending pass for plain lines. Here their fields are wanted. */
async function preview(sample: Input[], options: JobOptions): ReturnType<typeof previewColumns> {
  const found = await previewColumns(sample, options, platform);
  const lines = found.columns.find(({ field }) => field === '0')?.samples ?? [];
  const isJson = lines.length > 0 && lines.every((line) => /^\s*\{\s*".*\}\s*$/s.test(line));
  return isJson && !options.format ? previewColumns(sample, { ...options, format: 'jsonl' }, platform) : found;
}

async function isWritableFile(uri: vscode.Uri): Promise<boolean> {
  if (vscode.workspace.fs.isWritableFileSystem(uri.scheme) === false) return false;
  return documentOf(uri) !== undefined || Boolean((await vscode.workspace.fs.stat(uri)).type & vscode.FileType.File);
}

function fieldUnderCursor(editor: vscode.TextEditor, reading: Reading, columns: ColumnPreview[]): string | undefined {
  const { line, character } = editor.selection.start;
  const fields = columns.map(({ field: name }, index): Field => {
    if (reading.format === 'csv') return { name, position: index + 1 };
    return /^\d+$/.test(name) ? { name, position: Number(name) } : { name, path: name.split('.') };
  });
  return fieldAt(editor.document.lineAt(line).text, character, reading, fields)?.name;
}

/** The column under the cursor comes first, and is the one that is `picked`. */
function columnItems(
  columns: ColumnPreview[],
  reading: Reading,
  underCursor?: string,
): Item<ColumnPreview | KeySpec[]>[] {
  const items = columns.map((column) => ({
    label: plain(nameOf(column.field, reading)),
    description: column.field === underCursor ? `${column.type}, under the cursor` : column.type,
    detail: plain(column.samples.map((sample) => sample.slice(0, 40)).join('  ·  ')),
    picked: column.field === underCursor,
    value: column,
  }));
  return items.sort((a, b) => Number(b.picked) - Number(a.picked));
}

/** This file's last keys, or else the latest that name only its columns. */
function lastKeys(remembered: [string, string[]][], uri: vscode.Uri, columns: ColumnPreview[]): KeySpec[] | undefined {
  const own = remembered.filter(([file]) => file === uri.toString());
  return [...own, ...remembered]
    .map(([, keys]) => keys.map(parseKeySpec))
    .find((keys) => keys.every((key) => columns.some(({ field }) => field === key.field)));
}

async function askOrder(title: string, { field, type: guessed }: ColumnPreview): Promise<KeySpec | undefined> {
  let type: KeyTypeName | undefined = guessed;
  while (type) {
    const direction = await pick<'up' | 'down' | 'retype'>(title, `${field} as ${type}`, [
      { label: '$(arrow-up) Ascending', description: `as ${type}`, value: 'up' },
      { label: '$(arrow-down) Descending', description: `as ${type}`, value: 'down' },
      { label: '$(symbol-type-parameter) As another type…', value: 'retype' },
    ]);
    if (direction !== 'retype') return direction && { field, type, descending: direction === 'down' };
    const types = KEY_TYPE_NAMES.map((name) => ({ label: name, description: TYPE_HINTS[name], value: name }));
    type = await pick(title, `Read ${field} as`, types);
  }
  return undefined;
}
