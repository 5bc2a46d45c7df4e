// Turns an action and its keys into an order of items. Keys are compared by the engine, as in any job.
import { formatKeySpec, type JobOptions, type KeySpec, parseKeySpec, quote, SortError } from '../../engine';
import { type OrderedRecords, orderItems, orderRecords } from '../../engine/text';
import { platform } from '../platform';
import { type Item, type List, plural, Refusal } from './list';
import type { RearrangeRequest } from './request';
import { lineNumber } from './text';
import { idleRepeats, keepTies } from './ties';

export interface Ordered {
  /** The items' numbers, less the duplicates. */
  order: number[];
  unreadableKeys: number;
  summary: string;
  kept?: string;
}

/** What a key is read as when it is neither a number nor a date. */
export const TEXT_TYPE = 'dictionary';

export const usesKeys = ({ order }: RearrangeRequest): boolean => order === undefined || order === 'descending';

/** For the actions that need no keys. */
export function orderWithoutKeys(numbers: number[], { order }: RearrangeRequest): number[] {
  if (order === 'reverse') return numbers.toReversed();
  const result = [...numbers];
  for (let last = order === 'shuffle' ? result.length - 1 : 0; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

/** The keys of the options, or else `usual`, each turned round if the action is descending. */
export function keysOf({ options, order }: RearrangeRequest, usual = '0'): KeySpec[] {
  const keys = (options.keys?.length ? options.keys : [usual]).map(parseKeySpec);
  return order === 'descending' ? keys.map((key) => ({ ...key, descending: true })) : keys;
}

export async function orderList(list: List, request: RearrangeRequest): Promise<Ordered> {
  const { items } = list;
  const { options, way } = request;
  const numbers = items.map((_, index) => index);
  const sorted = usesKeys(request) ? await sortByKeys(list, request) : undefined;
  let wanted = sorted?.order ?? orderWithoutKeys(numbers, request);

  if (options.unique) {
    const byKey = sorted && options.keys?.length ? await sortByKeys(list, request, true) : undefined;
    const originalOf = byKey ? repeatsByKey(wanted, byKey.order) : repeatsByText(items, request.text);
    const dropped = way === 'anyway' ? originalOf : idleRepeats(items, originalOf);
    wanted = wanted.filter((item) => !dropped.has(item));
  }
  const facts = { unreadableKeys: sorted?.unreadableKeys ?? 0, summary: sorted?.summary ?? '' };
  const isAsItWas = (order: number[]): boolean => order.length === items.length && order.every((n, at) => n === at);
  if (way === 'anyway' || isAsItWas(wanted)) return { ...facts, order: wanted };

  const asking = items.find(({ ask }) => ask);
  const { order, why } = asking?.ask
    ? { order: numbers, why: { reason: asking.ask, item: asking } }
    : keepTies(items, wanted);
  if (why && isAsItWas(order) && !request.allLevels) {
    throw new Refusal(`Order matters here: ${why.reason}.`, why.item.start, 'anyway');
  }
  return { ...facts, order, kept: why?.reason };
}

/** Items whose comments differ are no duplicates. */
function repeatsByText(items: Item[], text: string): Map<number, number> {
  const firsts = new Map<string, number>();
  const originalOf = new Map<number, number>();
  items.forEach(({ lead, prefix, start, end, markEnd, tailEnd }, index) => {
    const whole = `${text.slice(lead, prefix)}\0${text.slice(start, end)}\0${text.slice(markEnd, tailEnd).trim()}`;
    const first = firsts.get(whole);
    if (first === undefined) firsts.set(whole, index);
    else originalOf.set(index, first);
  });
  return originalOf;
}

/** In sorted order, an item that `unique` left out repeats the last one that it kept. */
function repeatsByKey(sorted: number[], distinct: number[]): Map<number, number> {
  const originalOf = new Map<number, number>();
  let kept = 0;
  for (const item of sorted) {
    if (item === distinct[kept]) kept++;
    else originalOf.set(item, distinct[kept - 1]);
  }
  return originalOf;
}

const fold = (name: string): string => name.trim().toLowerCase();

/** An item without fields has the words of its key. */
function valueOf({ key, fields }: Item, field: string): string | undefined {
  if (field === '0') return key;
  const known = fields?.();
  if (!known?.size) return key.split(/\s+/)[Number(field) - 1];
  return known.get(field) ?? [...known].find(([name]) => fold(name) === fold(field))?.[1];
}

/** The names of the items' fields, in the order in which they first occur. */
export function fieldNames(items: Item[]): string[] {
  const names = [...new Set(items.flatMap(({ fields }) => [...(fields?.().keys() ?? [])]))];
  const named = names.filter((name) => !/^\d+$/.test(name));
  return named.length > 0 ? named : names;
}

export function columnOf({ items, noun }: List, field: string): string[] {
  const values = items.map((item) => valueOf(item, field));
  if (values.some((value) => value !== undefined)) return values.map((value) => value ?? '');
  const names = fieldNames(items).slice(0, 20).map(quote).join(', ');
  const known = names ? `Their fields are ${names}, and 0 is the name.` : 'Use 0 for their names.';
  throw new SortError('bad-option', `These ${plural(noun)} have no field ${quote(field)}. ${known}`, {
    option: 'keys',
  });
}

async function sortByKeys(list: List, request: RearrangeRequest, unique = false): Promise<Ordered> {
  const { name, text } = request;
  const keys = keysOf(request);
  const columns = keys.map(({ field }) => columnOf(list, field));
  const lineOf = (item: number): number => lineNumber(text, list.items[item].start);
  const { locale } = request.options;

  const { order, unreadableKeys, reading } = await (keys.length === 1
    ? orderItems(
        name,
        columns[0],
        { locale, unique, keys: [formatKeySpec({ ...keys[0], field: '0' })] },
        lineOf,
        platform,
        TEXT_TYPE,
      )
    : orderRows(name, columns, keys, { locale, unique }, lineOf));
  const described = keys.map(({ field, descending }, index) => {
    const { type } = reading.keys[index];
    return `${field === '0' ? 'name' : `\`${field}\``} as ${type}${descending ? ' (descending)' : ''}`;
  });
  return { order: Array.from(order), unreadableKeys, summary: `By ${described.join(', then ')}` };
}

/** Several keys go to the engine as JSON Lines. */
async function orderRows(
  name: string,
  columns: string[][],
  specs: KeySpec[],
  options: JobOptions,
  lineOf: (item: number) => number,
): Promise<OrderedRecords> {
  const rowOf = (item: number): object => Object.fromEntries(columns.map((values, at) => [`key${at}`, values[item]]));
  const text = columns[0].map((_, item) => `${JSON.stringify(rowOf(item))}\n`).join('');
  const keys = specs.map((key, at) => formatKeySpec({ ...key, field: `key${at}` }));
  try {
    return await orderRecords({ kind: 'text', name, text }, { ...options, format: 'jsonl', keys }, platform, TEXT_TYPE);
  } catch (error) {
    if (!(error instanceof SortError) || !error.failure.place) throw error;
    throw SortError.from({ ...error.failure, place: { input: name, line: lineOf(error.failure.place.line - 1) } });
  }
}
