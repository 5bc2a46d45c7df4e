import type { KeyTypeName } from '../../base/key-type-names';
import { gnuFlagOf } from '../../base/key-spec';
import { GNU_ENCODERS } from './gnu-types';
import { duration } from './number/duration';
import { hex } from './number/hex';
import { order } from './text/listed-order';
import { date } from './date/date';
import type { KeyType } from './key-type';
import { number } from './number/number';
import { size } from './number/size';
import { ip } from './text/ip';
import { natural } from './text/natural';
import { length, locale, nocase, text } from './text/text';
import { version } from './text/version';

/** A type that GNU sort has too follows its rules if the key says so. */
function orAsGnu(name: KeyTypeName, own: KeyType): KeyType {
  return (spelling) => {
    const flag = gnuFlagOf(name, spelling.args);
    return flag ? GNU_ENCODERS[flag]() : own(spelling);
  };
}

export const KEY_TYPES: Record<KeyTypeName, KeyType> = {
  text,
  nocase: orAsGnu('nocase', nocase),
  natural,
  locale,
  dictionary: locale,
  number: orAsGnu('number', number),
  size: orAsGnu('size', size),
  date,
  version: orAsGnu('version', version),
  ip,
  length,
  duration,
  hex,
  order: orAsGnu('order', order),
};

/** Whether a collator compares the type's values, which then have no key of bytes. */
export function isCollated({ type }: { type: KeyTypeName }): boolean {
  return type === 'locale' || type === 'dictionary';
}

/** Whether every value is one of the type, so that none is unreadable. */
export function isText({ type }: { type: KeyTypeName }): boolean {
  return ['text', 'nocase', 'natural', 'length'].includes(type) || isCollated({ type });
}
