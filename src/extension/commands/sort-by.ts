import type * as vscode from 'vscode';
import { formatKeySpec, KEY_TYPE_NAMES, type KeySpec, type KeyTypeName, parseKeySpec } from '../../engine';
import type { ColumnPreview } from '../../engine/text';
import { editorOf } from '../document';
import { requireActiveUri } from '../inputs';
import type { Invocation } from '../invocation';
import { withoutIcons } from '../plain-text';
import type { Results } from '../results/results';
import { type Choice, pick } from './pick';
import { SELECTED_COLUMN, type SortBySubject, subjectOf, wishesFor } from './sort-by-subject';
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

const NEXT: Record<Next, Choice<Next>> = {
  place: { label: '$(edit) Sort in place', value: 'place' },
  parts: {
    label: '$(graph) Sort into parts',
    description: 'leaves the input alone, and opens the panel',
    value: 'parts',
  },
  key: { label: '$(add) Then by…', description: 'another key', value: 'key' },
};

const plain = (text: string, most = 200): string => withoutIcons(text).replace(/\s+/g, ' ').slice(0, most);

function nameOf(field: string, { reading }: SortBySubject): string {
  if (field === SELECTED_COLUMN) return 'Whole lines, by the selected column';
  if (field === '0') return reading ? 'The whole record' : 'Name';
  if (!/^\d+$/.test(field)) return field;
  return `${!reading ? 'Field' : reading.format === 'csv' ? 'Column' : 'Word'} ${field}`;
}

function describe(keys: KeySpec[], subject: SortBySubject): string {
  return keys.map(({ field, descending }) => `${nameOf(field, subject)} ${descending ? '↓' : '↑'}`).join(', ');
}

/** Asks a question about further keys, and shows the first results of the choice that is active. */
type Ask = <Value>(
  prompt: string,
  choices: Choice<Value>[],
  keysOf: (value: Value) => KeySpec[],
) => Promise<Value | undefined>;

function asker(subject: SortBySubject, keys: KeySpec[]): Ask {
  const title =
    keys[0]?.field === SELECTED_COLUMN
      ? 'Sort whole lines by the selected column'
      : `Sort ${subject.what} by ${describe(keys, subject) || '…'}`;
  return (prompt, choices, keysOf) =>
    pick({
      title,
      prompt,
      choices,
      foresee: async (value) =>
        (await subject.foresee([...keys, ...keysOf(value)]))?.map((item) => plain(item, 30)).join('  ·  '),
    });
}

/** Asks for keys among the items' own fields, then sorts in place or into parts. */
export async function sortBy(results: Results, state: vscode.Memento, invocation: Invocation): Promise<unknown> {
  const uri = invocation.uris[0] ?? requireActiveUri();
  const subject = await subjectOf(uri, invocation);
  if (!subject) return undefined;
  const remembered = state.get<[uri: string, keys: string[]][]>(LAST_KEYS, []);

  let keys: KeySpec[] = [];
  let next: Next | undefined = 'key';
  while (next === 'key') {
    const last = keys.length === 0 ? lastKeys(remembered, uri, subject.columns) : undefined;
    const added = await askKeys(subject, keys, last);
    if (!added) return undefined;
    keys = keys.concat(added);

    const hasMore = subject.columns.filter(({ field }) => field !== SELECTED_COLUMN).length > keys.length;
    const offered: Next[] =
      keys[0].field === SELECTED_COLUMN ? ['place'] : [...subject.outputs, ...(hasMore ? ['key' as const] : [])];
    next =
      offered.length === 1
        ? offered[0]
        : await asker(subject, keys)(
            'Sort now, or add a key',
            offered.map((its) => NEXT[its]),
            () => [],
          );
  }
  if (!next) return undefined;

  const { action, options } = wishesFor(keys, subject.reading);
  if (!action.byColumn) {
    const others = remembered.filter(([file]) => file !== uri.toString());
    await state.update(LAST_KEYS, [[uri.toString(), keys.map(formatKeySpec)], ...others].slice(0, REMEMBERED_FILES));
  }
  const uris = invocation.uris.length > 0 ? invocation.uris : [uri];
  const withKeys = { ...invocation, uris, argument: { ...invocation.argument, ...options } };
  if (next === 'place') return sortInPlace(withKeys, { ...subject.action, ...action });
  const hasSelection = uris.length === 1 && editorOf(uri)?.selections.some(({ isEmpty }) => !isEmpty);
  return hasSelection ? sortSelection(results, withKeys) : sortFiles(results, withKeys);
}

/** The column under the cursor comes first, and then the keys of last time. */
async function askKeys(subject: SortBySubject, keys: KeySpec[], last?: KeySpec[]): Promise<KeySpec[] | undefined> {
  const { columns, pointedAt } = subject;
  const isOpen = ({ field }: ColumnPreview): boolean =>
    field === SELECTED_COLUMN ? keys.length === 0 : !keys.some((key) => key.field === field);
  const isFirst = ({ field }: ColumnPreview): boolean => field === pointedAt || field === SELECTED_COLUMN;
  const open = columns.filter(isOpen).sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)));
  const choices = open.map((column): Choice<ColumnPreview | KeySpec[]> => ({
    label: plain(nameOf(column.field, subject)),
    description:
      column.field === SELECTED_COLUMN
        ? undefined
        : column.field === pointedAt
          ? `${column.type}, under the cursor`
          : column.type,
    detail: plain(column.samples.map((sample) => sample.slice(0, 40)).join('  ·  ')),
    value: column,
  }));
  if (last) {
    const again = { label: `$(history) ${plain(describe(last, subject))}`, description: 'as last time', value: last };
    choices.splice(isFirst(open[0]) ? 1 : 0, 0, again);
  }

  const ask = asker(subject, keys);
  const prompt = keys.length === 0 ? 'Sort by' : 'Where those are equal, sort by';
  const choice = await ask(prompt, choices, (value) => (Array.isArray(value) ? value : [keyOf(value)]));
  if (!choice || Array.isArray(choice)) return choice;
  const key = await askOrder(ask, keyOf(choice), nameOf(choice.field, subject));
  return key && [key];
}

/** The type of a selected column is guessed by the sort. */
function keyOf({ field, type }: ColumnPreview): KeySpec {
  return { field, type: field === SELECTED_COLUMN ? 'auto' : type, descending: false };
}

/** This file's last keys, or else the latest that name only its columns. */
function lastKeys(remembered: [string, string[]][], uri: vscode.Uri, columns: ColumnPreview[]): KeySpec[] | undefined {
  const own = remembered.filter(([file]) => file === uri.toString());
  return [...own, ...remembered]
    .map(([, keys]) => keys.map(parseKeySpec))
    .find((keys) => keys.every((key) => columns.some(({ field }) => field === key.field)));
}

async function askOrder(ask: Ask, guessed: KeySpec, name: string): Promise<KeySpec | undefined> {
  for (let key: KeySpec | undefined = guessed; key;) {
    const up: KeySpec = key;
    const description = up.type === 'auto' ? undefined : `as ${up.type}`;
    const directions: Choice<KeySpec | 'retype'>[] = [
      { label: '$(arrow-up) Ascending', description, value: up },
      { label: '$(arrow-down) Descending', description, value: { ...up, descending: true } },
      { label: '$(symbol-type-parameter) As another type…', value: 'retype' },
    ];
    const chosen = await ask(name, directions, (value) => [value === 'retype' ? up : value]);
    if (chosen !== 'retype') return chosen;
    const types = KEY_TYPE_NAMES.map((type) => ({
      label: type,
      description: TYPE_HINTS[type],
      value: { ...up, type },
    }));
    key = await ask<KeySpec>(`Read ${name} as`, types, (value) => [value]);
  }
  return undefined;
}
