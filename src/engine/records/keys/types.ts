import type { KeyTypeName } from '../../base/key-type-names';
import { date } from './date/date';
import type { KeyType } from './key-type';
import { number } from './number/number';
import { size } from './number/size';
import { ip } from './text/ip';
import { natural } from './text/natural';
import { nocase } from './text/nocase';
import { length, locale, text } from './text/text';
import { version } from './text/version';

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

/** Whether every value is one of the type, so that none is unreadable. */
export function isText({ type }: { type: KeyTypeName }): boolean {
  return ['text', 'nocase', 'natural', 'length'].includes(type) || isCollated({ type });
}
