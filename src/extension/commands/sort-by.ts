import * as vscode from 'vscode';
import { formatKeySpec, type JobOptions, type KeySpec, parseKeySpec } from '../../engine';
import type { ColumnPreview } from '../../engine/text';
import { editorOf } from '../document';
import { requireActiveUri } from '../inputs';
import type { Invocation } from '../invocation';
import type { Results } from '../results/results';
import { type Choice, pick } from './pick';
import { asker, askKeys } from './sort-by-keys';
import { SELECTED_COLUMN, type SortBySubject, subjectOf, wishesFor } from './sort-by-subject';
import { sortFiles } from './sort-files';
import { sortInPlace } from './sort-in-place';
import { sortSelection } from './sort-selection';

const LAST_KEYS = 'lastKeys';
const REMEMBERED_FILES = 50;

type Output = 'place' | 'parts';
type Next = Output | 'key' | 'reduce';

const NEXT: Record<Next, Choice<Next>> = {
  place: { label: '$(edit) Sort in place', value: 'place' },
  parts: {
    label: '$(graph) Sort into parts',
    description: 'leaves the input alone, and opens the panel',
    value: 'parts',
  },
  key: { label: '$(add) Then by…', description: 'another key', value: 'key' },
  reduce: { label: '$(filter) Keep fewer…', value: 'reduce' },
};

const REDUCTIONS: Choice<JobOptions>[] = [
  { label: 'The first of equal keys', value: { unique: true, keep: 'first' } },
  { label: 'The last of equal keys', value: { unique: true, keep: 'last' } },
  { label: 'Each key once, with its count', value: { count: true } },
  { label: 'Only the first few…', value: { top: 10 } },
  { label: 'The most frequent keys…', value: { count: true, top: 10 } },
];

/** The first few records are one list, with nothing to share out. */
const ONE_PART: JobOptions = { partitioner: 'balanced', partitions: 1 };

/** Only a job can count, or stop early. */
const needsJob = ({ count, top }: JobOptions): boolean => count === true || top !== undefined;

/** Asks for keys among the items' own fields, then sorts in place or into parts. */
export async function sortBy(results: Results, state: vscode.Memento, invocation: Invocation): Promise<unknown> {
  const uri = invocation.uris[0] ?? requireActiveUri();
  const remembered = state.get<[uri: string, keys: string[]][]>(LAST_KEYS, []);
  let subject = await subjectOf(uri, invocation, {});
  let keys: KeySpec[] = [];
  let ending: Awaited<ReturnType<typeof askEnding>> = 'key';
  while (subject && ending === 'key') {
    const last = keys.length === 0 ? lastKeys(remembered, uri, subject.columns) : undefined;
    const answer = await askKeys(subject, keys, last);
    if (!answer) return undefined;
    if ('reread' in answer) {
      subject = await subjectOf(uri, invocation, { ...subject.settled, ...answer.reread });
      continue;
    }
    keys = keys.concat(answer.keys);
    ending = keys[0].field === SELECTED_COLUMN ? { output: 'place', reduction: {} } : await askEnding(subject, keys);
  }
  if (!subject || !ending || ending === 'key') return undefined;

  const { action, options } = wishesFor(keys, subject.reading);
  if (!action.byColumn) {
    const others = remembered.filter(([file]) => file !== uri.toString());
    await state.update(LAST_KEYS, [[uri.toString(), keys.map(formatKeySpec)], ...others].slice(0, REMEMBERED_FILES));
  }
  const uris = invocation.uris.length > 0 ? invocation.uris : [uri];
  const argument = {
    ...invocation.argument,
    ...(ending.output === 'parts' && subject.jobOptions),
    ...subject.settled,
    ...options,
    ...ending.reduction,
    ...(ending.reduction.top !== undefined && ONE_PART),
  };
  const withKeys = { ...invocation, uris, argument };
  if (ending.output === 'place') return sortInPlace(withKeys, { ...subject.action, ...action });
  const hasSelection = uris.length === 1 && editorOf(uri)?.selections.some(({ isEmpty }) => !isEmpty);
  return hasSelection ? sortSelection(results, withKeys) : sortFiles(results, withKeys);
}

/** Where the result goes and what of it is kept, or `key` for one more. */
async function askEnding(
  subject: SortBySubject,
  keys: KeySpec[],
): Promise<{ output: Output; reduction: JobOptions } | 'key' | undefined> {
  const { outputs } = subject;
  const ask = (prompt: string, offered: Next[]): Promise<Next | undefined> =>
    asker(subject, keys)(
      prompt,
      offered.map((next) => NEXT[next]),
      (next) => (next === 'reduce' ? undefined : []),
    );
  const next = await ask('Sort now, or go on', [...outputs, 'key', 'reduce']);
  if (next !== 'reduce') return next && (next === 'key' ? next : { output: next, reduction: {} });

  const choices = REDUCTIONS.filter(({ value }) => outputs.includes('parts') || !needsJob(value));
  let reduction = await pick({ title: `Sort ${subject.what}`, prompt: 'Keep', choices });
  if (reduction?.top !== undefined) {
    const validateInput = (typed: string): string | undefined =>
      /^[1-9]\d{0,14}$/.test(typed) ? undefined : 'Enter a whole number, 1 or more.';
    const typed = await vscode.window.showInputBox({ prompt: 'How many?', value: `${reduction.top}`, validateInput });
    reduction = typed ? { ...reduction, top: Number(typed) } : undefined;
  }
  if (!reduction) return undefined;
  const open: Output[] = needsJob(reduction) ? ['parts'] : outputs;
  const output =
    open.length === 1
      ? open[0]
      : await pick({
          title: `Sort ${subject.what}`,
          prompt: 'Sort now',
          choices: open.map((value) => ({ ...NEXT[value], value })),
        });
  return output && { output, reduction };
}

/** This file's last keys, or else the latest that name only its columns. */
function lastKeys(remembered: [string, string[]][], uri: vscode.Uri, columns: ColumnPreview[]): KeySpec[] | undefined {
  const own = remembered.filter(([file]) => file === uri.toString());
  return [...own, ...remembered]
    .map(([, keys]) => keys.map(parseKeySpec))
    .find((keys) => keys.every((key) => columns.some(({ field }) => field === key.field)));
}
