import { badOption, quote, type SortError } from './errors';
import type { Key } from './key';
import { KEY_HELP, KEY_TYPE_NAMES, type KeyTypeName } from './key-type-names';
import { parseRecordPart } from './record-part';

/** A key as users write it: `FIELD[:TYPE][:desc]`. */
export interface KeySpec {
  field: string;
  type: KeyTypeName | 'auto';
  /** In parentheses after the type: the values of an `order`, or the flag of GNU sort whose rules the type is to follow. */
  args?: string[];
  descending: boolean;
}

/** The flags of GNU sort that a type can follow, as in `number(-n)`. */
export const GNU_TYPES = {
  '-n': 'number',
  '-g': 'number',
  '-h': 'size',
  '-fh': 'size',
  '-V': 'version',
  '-fV': 'version',
  '-f': 'nocase',
  '-M': 'order',
} as const;

export type GnuFlag = keyof typeof GNU_TYPES;

const SPEC = new RegExp(`^(.*?)(?::(auto|${KEY_TYPE_NAMES.join('|')})(?:\\((.*)\\))?)?(?::(asc|desc))?$`, 'is');

/** Reads from the right, so a field may hold colons. A column called `dc:date` is written `dc:date:auto`. */
export function parseKeySpec(text: string): KeySpec {
  const [, field, typeName = 'auto', list, direction = 'asc'] = (SPEC.exec(text) ?? []) as (string | undefined)[];
  const refuse = (problem: string): SortError => badOption('keys', `The key ${quote(text)} ${problem}.`);
  if (!field) throw refuse('names no field; 0 stands for the whole record');
  rejectMistypedKey(field, (name) => /^\d+$/.test(name));
  const type = typeName.toLowerCase() as KeySpec['type'];
  const args = list?.split(',').map((value) => value.trim());
  if (type === 'order' && (!args || args.includes(''))) throw refuse('must list its values: order(high,medium,low)');
  if (args && !takes(type, args)) throw refuse(`has values in parentheses, which ${type} does not take`);
  return { field, type, ...(args && { args }), descending: direction.toLowerCase() === 'desc' };
}

/** `args` that were meant for another type are left out. */
export function formatKeySpec({ field, type, args, descending }: KeySpec): string {
  const list = args && takes(type, args) ? `(${args.join(',')})` : '';
  const typed = type !== 'auto' || field.includes(':') ? `${field}:${type}${list}` : field;
  return descending ? `${typed}:desc` : typed;
}

/** The spec that gives this key with no guess about its type. */
export function specOf({ field, type, spelling: { args }, descending }: Key): KeySpec {
  return { field: field.name, type, ...(args && { args }), descending };
}

export function gnuFlagOf(type: KeySpec['type'], args?: string[]): GnuFlag | undefined {
  const flag = args?.join() as GnuFlag;
  return GNU_TYPES[flag] === type ? flag : undefined;
}

function takes(type: KeySpec['type'], args: string[]): boolean {
  return type === 'order' || gnuFlagOf(type, args) !== undefined;
}

/** Whether the job runs a user's regular expression, which may hold its thread for seconds. */
export function hasPattern({ keys = [], hashField }: { keys?: string[]; hashField?: string | number }): boolean {
  const fields = [...keys.map((key) => SPEC.exec(key)?.[1] ?? ''), String(hashField)];
  return fields.some((field) => parseRecordPart(field)?.kind === 'pattern');
}

/** For a field that was not found: throws if it is a known one with a mistyped ending, as in `price:numbr`. */
export function rejectMistypedKey(field: string, isField: (name: string) => boolean): void {
  const [, name, ending] = /^(.+?):([a-z]*(?::[a-z]*)?)$/i.exec(field) ?? [];
  if (name === undefined || !isField(name)) return;
  const rule = `A key is FIELD[:TYPE][:desc], and TYPE is one of ${KEY_HELP.type}.`;
  throw badOption('keys', `${quote(ending)} is not valid after ${quote(name)}. ${rule}`);
}
