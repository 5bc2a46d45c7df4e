import { SPACE, TAB } from '../../base/ascii';
import { type Bytes, Column } from '../../base/bytes';
import type { Key } from '../../base/key';
import type { KeyTypeName } from '../../base/key-type-names';

/**
 * Appends the value in `source[start, end)` to `key`, as bytes that compare as the values do, ascending. Equal values
 * give equal bytes, and no value's bytes are a prefix of another's, so keys can be joined and inverted.
 *
 * Returns false, leaving `key.length` as it was, if the value is empty or unreadable; text types never do. A type that
 * can return false never starts a value with 0x00 or 0xff. A value that contradicts the spelling, or needs a spelling
 * that is not known, throws a `SortError`; the caller adds the place.
 */
export type ValueEncoder = (source: Bytes, start: number, end: number, key: Bytes) => boolean;

/**
 * Does the same for the values of a column, from `first` on, and enters each in `keys` under the same index. It stops at any
 * that it would rather leave to the `ValueEncoder`, and returns that one's index. One loop costs half of a call per value.
 */
export type RunEncoder = (values: Column, first: number, keys: Column) => number;

export type KeyType = (spelling: Key['spelling']) => ValueEncoder & { encodeRun?: RunEncoder };

/** Lets an encoder ignore the blanks around a value. It is never called with an empty one. */
export function ignoringPadding(encode: ValueEncoder): ValueEncoder {
  return (source, start, end, key) => {
    const bytes = source.buffer;
    while (start < end && (bytes[start] === SPACE || bytes[start] === TAB)) start++;
    while (start < end && (bytes[end - 1] === SPACE || bytes[end - 1] === TAB)) end--;
    return start < end && encode(source, start, end, key);
  };
}

/** Lets a `RunEncoder` take single values. It must need no more room than a byte for two of the value, and the slack. */
export function oneAtATime(encodeRun: RunEncoder): ValueEncoder {
  const values = new Column();
  const keys = new Column();
  values.count = 1;
  return (source, start, end, key) => {
    key.reserve((end - start) >> 1);
    keys.bytes = key;
    values.bytes = source;
    values.start[0] = start;
    values.end[0] = end;
    return encodeRun(values, 0, keys) > 0;
  };
}

export interface Hints {
  type: KeyTypeName | 'auto';
  locale?: string;
  zone?: string;
  delimiter?: string;
  /** The values are loose words, as in the `numbers` format, and not the cells of a column. */
  words?: boolean;
}
