// Turns an action and its keys into an order of items. Keys are compared by the engine, as in any job.
import { formatKeySpec, type KeySpec, parseKeySpec, quote, SortError } from '../../engine';
import { isPosition, type OrderedRecords, orderItems } from '../../engine/text';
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

/** Keys from the settings order the items, but must not decide which of them are deleted. */
export const repeatsGoByKeys = ({ options, saved }: RearrangeRequest): boolean =>
  Boolean(options.keys?.length) && !saved?.includes('keys');

export const usesKeys = ({ order }: RearrangeRequest): boolean => order === undefined || order === 'descending';

/** Numbers from 0 up to 1: a counter, with its bits mixed. */
function seeded(seed: number): () => number {
  let counter = seed ^ (seed / 2 ** 32);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    const mixed = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** For the actions that need no keys. */
export function orderWithoutKeys(numbers: number[], { order, options }: RearrangeRequest): number[] {
  if (order !== 'shuffle') return order === 'reverse' ? numbers.toReversed() : numbers;
  const random = options.seed === undefined ? Math.random : seeded(options.seed);
  const result = [...numbers];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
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
  const sorted = usesKeys(request) ? await sortOnce(list, request) : undefined;
  let wanted = sorted?.order ?? orderWithoutKeys(numbers, request);

  if (options.unique) {
    const isByKeys = sorted && repeatsGoByKeys(request);
    const originalOf = repeatsAmong(
      isByKeys ? await identitiesByKeys(list, request) : identitiesByText(items, request.text),
      options.keep === 'last',
    );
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
function identitiesByText(items: Item[], text: string): string[] {
  return items.map(({ lead, prefix, start, end, markEnd, tailEnd }) =>
    [text.slice(lead, prefix), text.slice(start, end), text.slice(markEnd, tailEnd).trim()].join('\0'),
  );
}

/** For each repeat, the item that stays in its stead. */
export function repeatsAmong(identities: string[], keepsLast: boolean): Map<number, number> {
  const stays = new Map<string, number>();
  identities.forEach((identity, index) => {
    if (keepsLast || !stays.has(identity)) stays.set(identity, index);
  });
  const originalOf = new Map<number, number>();
  identities.forEach((identity, index) => {
    const original = stays.get(identity) ?? index;
    if (original !== index) originalOf.set(index, original);
  });
  return originalOf;
}

const fold = (name: string): string => name.trim().toLowerCase();

/** An item without fields has the words of its key. */
function valueOf({ key, fields }: Item, field: string): string | undefined {
  if (field === '0') return key;
  const known = fields?.();
  if (!known?.size) return key.split(/\s+/)[Number(field) - 1];
  if (/^-\d+$/.test(field)) return [...known].filter(([name]) => /^\d+$/.test(name)).at(Number(field))?.[1];
  // A path may be written as jq does.
  const path = fold(field.replace(/\[(\d+)\]/g, '.$1').replace(/^\./, ''));
  return known.get(field) ?? [...known].find(([name]) => fold(name) === path)?.[1];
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

/** Whether the engine must find the field in the items' names: a word from the end, some characters, or a pattern. */
function isInName({ items }: List, field: string): boolean {
  return (
    isPosition(field) && !/^\d+$/.test(field) && items.every((item) => !item.fields?.().size || !field.startsWith('-'))
  );
}

/** The engine's order of some of the items by one key. It holds places in `among`. */
function orderByKey(
  list: List,
  among: number[],
  key: KeySpec,
  request: RearrangeRequest,
  unique = false,
): Promise<OrderedRecords> {
  const inName = isInName(list, key.field);
  const column = columnOf(list, inName ? '0' : key.field);
  const keys = [formatKeySpec(inName ? key : { ...key, field: '0' })];
  const lineOf = (at: number): number => lineNumber(request.text, list.items[among[at]].start);
  const { locale, zone } = request.options;
  return orderItems(
    request.name,
    among.map((item) => column[item]),
    { locale, zone, keys, unique },
    lineOf,
    platform,
    TEXT_TYPE,
  );
}

const sortsByNames = new WeakMap<RearrangeRequest, Map<string, Promise<Ordered>>>();

/** Of the thousands of objects that Sort All Levels may meet, most have the same names as another. */
function sortOnce(list: List, request: RearrangeRequest): Promise<Ordered> {
  if (!request.allLevels || request.options.keys?.length) return sortByKeys(list, request);
  const sorts = sortsByNames.get(request) ?? new Map<string, Promise<Ordered>>();
  const names = list.items.map(({ key }) => key).join('\n');
  const sort = sorts.get(names) ?? sortByKeys(list, request);
  sortsByNames.set(request, sorts.set(names, sort));
  return sort;
}

/** The sort is stable, so it takes the keys one at a time, from the last to the first. */
async function sortByKeys(list: List, request: RearrangeRequest): Promise<Ordered> {
  let order = list.items.map((_, index) => index);
  let unreadableKeys = 0;
  const described: string[] = [];
  for (const key of keysOf(request).toReversed()) {
    const among = order;
    const sorted = await orderByKey(list, among, key, request);
    order = Array.from(sorted.order, (at) => among[at]);
    unreadableKeys = Math.max(unreadableKeys, sorted.unreadableKeys);
    const name = key.field === '0' ? 'name' : `\`${key.field}\``;
    described.unshift(`${name} as ${sorted.reading.keys[0].type}${key.descending ? ' (descending)' : ''}`);
  }
  return { order, unreadableKeys, summary: `By ${described.join(', then ')}` };
}

/** For each item a text that it shares with just those that repeat it under all the keys. */
async function identitiesByKeys(list: List, request: RearrangeRequest): Promise<string[]> {
  const all = list.items.map((_, index) => index);
  const identities = all.map(() => '');
  for (const key of keysOf(request)) {
    const { order } = await orderByKey(list, all, key, request);
    const distinct = (await orderByKey(list, all, key, request, true)).order;
    const column = columnOf(list, isInName(list, key.field) ? '0' : key.field);
    // In sorted order, an item that `unique` left out repeats a kept one with its text, or else the last that was kept.
    const keptWith = new Map<string, number>();
    let kept = 0;
    for (const item of order) {
      if (item === distinct[kept]) keptWith.set(column[item], ++kept);
      identities[item] += `${keptWith.get(column[item]) ?? kept} `;
    }
  }
  return identities;
}
