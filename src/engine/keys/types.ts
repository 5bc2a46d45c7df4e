import type { KeyTypeName } from '../options';
import { date } from './date';
import { ip } from './ip';
import type { KeyType } from './key-type';
import { length } from './length';
import { locale } from './locale';
import { natural } from './natural';
import { nocase } from './nocase';
import { number } from './number';
import { size } from './size';
import { text } from './text';
import { version } from './version';

export const KEY_TYPES: Record<KeyTypeName, KeyType> = {
  text,
  nocase,
  natural,
  locale,
  dictionary: locale,
  number,
  size,
  date,
  version,
  ip,
  length,
};

/** Whether a collator compares the type's values, which then have no key of bytes. */
export function isCollated({ type }: { type: KeyTypeName }): boolean {
  return type === 'locale' || type === 'dictionary';
}
