// The questions of Sort By… that lead to a key.
import * as vscode from 'vscode';
import { FORMAT_NAMES, type JobOptions, KEY_TYPE_NAMES, type KeySpec, parseKeySpec, SortError } from '../../engine';
import type { ColumnPreview } from '../../engine/text';
import { withoutIcons, withoutLinks } from '../plain-text';
import { type Choice, pick } from './pick';
import { SELECTED_COLUMN, type SortBySubject } from './sort-by-subject';

/** Further keys, or the options with which to read the text again. */
export type Answer = { keys: KeySpec[] } | { reread: JobOptions };

type FirstChoice = Answer | { key: KeySpec } | 'part' | 'format';

const TYPE_HINTS: Partial<Record<string, string>> = {
  text: 'B, Z, a',
  nocase: 'a, B, Z',
  natural: 'file2, file10',
  locale: 'a, Ä, b',
  dictionary: 'Äpfel, apple, file2, file10',
  number: '-3, 9, 10.5',
  size: '900, 1.5K, 2GiB',
  date: 'earliest first',
  version: '1.9.0, 1.10.0-rc.1, 1.10.0',
  ip: '10.0.0.9, 10.0.0.10',
  duration: '90s, 1h30m, 2d',
  hex: '9, A, 0x10',
  length: 'shortest first',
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
  keysOf: (value: Value) => KeySpec[] | undefined,
) => Promise<Value | undefined>;

export function asker(subject: SortBySubject, keys: KeySpec[]): Ask {
  const title =
    keys[0]?.field === SELECTED_COLUMN
      ? 'Sort whole lines by the selected column'
      : `Sort ${subject.what} by ${describe(keys, subject) || '…'}`;
  return (prompt, choices, keysOf) =>
    pick({
      title,
      prompt,
      choices,
      async foresee(value) {
        const added = keysOf(value);
        const first = added && (await subject.foresee([...keys, ...added]));
        return first?.map((item) => plain(item, 30)).join('  ·  ');
      },
    });
}

/** `last` are the keys of last time. */
export async function askKeys(subject: SortBySubject, keys: KeySpec[], last?: KeySpec[]): Promise<Answer | undefined> {
  const ask = asker(subject, keys);
  const choices = fieldChoices(subject, keys, last);
  choices.push({ label: '$(regex) A pattern, or some characters…', value: 'part' });
  if (keys.length === 0) choices.push(...readingChoices(subject));

  const prompt = keys.length === 0 ? 'Sort by' : 'Where those are equal, sort by';
  const choice = await ask(prompt, choices, (value) =>
    typeof value === 'string' || 'reread' in value ? undefined : 'key' in value ? [value.key] : value.keys,
  );
  if (choice === 'format') {
    const formats = FORMAT_NAMES.map((format) => ({ label: format, value: { reread: { format, header: undefined } } }));
    return ask<Answer>('Read the text as', formats, () => undefined);
  }
  if (choice !== 'part' && !(choice && 'key' in choice)) return choice;
  const prompted = 'A pattern such as /id=(\\d+)/, characters such as @9-15, or a field from the end such as -1';
  const guessed = choice === 'part' ? await askText(prompted, (typed) => typed) : choice.key;
  const key = guessed && (await askOrder(ask, guessed, nameOf(guessed.field, subject)));
  return key && { keys: [key] };
}

/** The column under the cursor comes first, and then the keys of last time. */
function fieldChoices(subject: SortBySubject, keys: KeySpec[], last?: KeySpec[]): Choice<FirstChoice>[] {
  const { columns, pointedAt } = subject;
  const isOpen = ({ field }: ColumnPreview): boolean =>
    field === SELECTED_COLUMN ? keys.length === 0 : !keys.some((key) => key.field === field);
  const isFirst = ({ field }: ColumnPreview): boolean => field === pointedAt || field === SELECTED_COLUMN;
  const open = columns.filter(isOpen).sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)));
  const choices = open.map(({ field, type, samples }): Choice<FirstChoice> => {
    // The type of a selected column is guessed by the sort.
    const isSelected = field === SELECTED_COLUMN;
    return {
      label: plain(nameOf(field, subject)),
      description: isSelected ? undefined : field === pointedAt ? `${type}, under the cursor` : type,
      detail: plain(samples.map((sample) => sample.slice(0, 40)).join('  ·  ')),
      value: { key: { field, type: isSelected ? 'auto' : type, descending: false } },
    };
  });
  if (!last) return choices;
  const label = `$(history) ${plain(describe(last, subject))}`;
  return choices.toSpliced(open.some(isFirst) ? 1 : 0, 0, {
    label,
    description: 'as last time',
    value: { keys: last },
  });
}

/** The ways to correct a guess. Only records are guessed. */
function readingChoices({ reading }: SortBySubject): Choice<FirstChoice>[] {
  if (!reading) return [];
  const { format, header = false } = reading;
  const label = `$(table) The first ${format === 'csv' ? 'row' : 'line'} is ${header ? 'no' : 'a'} header`;
  return [
    ...(format === 'csv' || format === 'lines' ? [{ label, value: { reread: { format, header: !header } } }] : []),
    { label: '$(file) Read as another format…', description: `now ${format}`, value: 'format' },
  ];
}

/** Asks for a part of a key, which `spell` completes. */
async function askText(prompt: string, spell: (typed: string) => string): Promise<KeySpec | undefined> {
  const validateInput = (typed: string): string | undefined => {
    try {
      parseKeySpec(spell(typed));
      return undefined;
    } catch (error) {
      if (error instanceof SortError) return withoutLinks(error.message);
      throw error;
    }
  };
  const typed = await vscode.window.showInputBox({ prompt, validateInput });
  return typed ? parseKeySpec(spell(typed)) : undefined;
}

async function askOrder(ask: Ask, key: KeySpec, name: string): Promise<KeySpec | undefined> {
  const description = key.type === 'auto' ? undefined : `as ${key.type}`;
  const directions: Choice<KeySpec | 'retype'>[] = [
    { label: '$(arrow-up) Ascending', description, value: { ...key, descending: false } },
    { label: '$(arrow-down) Descending', description, value: { ...key, descending: true } },
    { label: '$(symbol-type-parameter) As another type…', value: 'retype' },
  ];
  const chosen = await ask(name, directions, (value) => (value === 'retype' ? undefined : [value]));
  if (chosen !== 'retype') return chosen;

  const { field } = key;
  const types = KEY_TYPE_NAMES.filter((type: string) => type !== 'order').map((type): Choice<KeySpec | 'order'> => ({
    label: type,
    description: TYPE_HINTS[type],
    value: { field, type, descending: false },
  }));
  types.push({ label: 'order…', description: 'in an order that you list', value: 'order' });
  let retyped = await ask(`Read ${name} as`, types, (value) => (value === 'order' ? undefined : [value]));
  if (retyped === 'order')
    retyped = await askText('The values in their order, such as high,medium,low', (typed) => `0:order(${typed})`);
  return retyped && askOrder(ask, { ...retyped, field }, name);
}
