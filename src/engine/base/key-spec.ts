import { quote, SortError } from './errors';
import { KEY_TYPE_NAMES, type KeyTypeName } from './key-type-names';

/** A key as users write it: `FIELD[:TYPE][:desc]`. */
export interface KeySpec {
  field: string;
  type: KeyTypeName | 'auto';
  descending: boolean;
}

const TYPES = ['auto', ...KEY_TYPE_NAMES] as const;
const SPEC = new RegExp(`^(.*?)(?::(${TYPES.join('|')}))?(?::(asc|desc))?$`, 'is');

/** Reads from the right, so a field may hold colons. A column called `dc:date` is written `dc:date:auto`. */
export function parseKeySpec(text: string): KeySpec {
  const [, field, type = 'auto', direction = 'asc'] = SPEC.exec(text) ?? [];
  if (!field) {
    throw new SortError('bad-option', `The key ${quote(text)} names no field; 0 stands for the whole record.`, {
      option: 'keys',
    });
  }
  rejectMistypedKey(field, (name) => /^\d+$/.test(name));
  return { field, type: type.toLowerCase() as KeySpec['type'], descending: direction.toLowerCase() === 'desc' };
}

export function formatKeySpec({ field, type, descending }: KeySpec): string {
  const typed = type !== 'auto' || field.includes(':') ? `${field}:${type}` : field;
  return descending ? `${typed}:desc` : typed;
}

/** For a field that was not found: throws if it is a known one with a mistyped ending, as in `price:numbr`. */
export function rejectMistypedKey(field: string, isField: (name: string) => boolean): void {
  const [, name, ending] = /^(.+?):([a-z]*(?::[a-z]*)?)$/i.exec(field) ?? [];
  if (name === undefined || !isField(name)) return;
  throw new SortError(
    'bad-option',
    `${quote(ending)} is not valid after ${quote(name)}. A key is FIELD[:TYPE][:desc], ` +
      `and TYPE is one of ${TYPES.join(', ')}.`,
    { option: 'keys' },
  );
}
