import type { Bytes, Column } from '../bytes';
import type { Spelling } from '../reading';

/**
 * Appends the value in `source[start, end)` to `key`, as bytes that compare as the values do, ascending. Equal values
 * give equal bytes, and no value's bytes are a prefix of another's, so keys can be joined and inverted.
 *
 * Returns false, leaving `key.length` as it was, if the value is empty or unreadable; text types never do. A type that
 * can return false never starts a value with 0x00 or 0xff. A value that contradicts the spelling, or needs a spelling
 * that is not known, throws a `SortError`; the caller adds the place.
 */
export type KeyEncoder = (source: Bytes, start: number, end: number, key: Bytes) => boolean;

/**
 * Does the same for the values of a column, from `first` on, and enters each in `keys` under the same index. It stops at any
 * that it would rather leave to the `KeyEncoder`, and returns that one's index. One loop costs half of a call per value.
 */
export type RunEncoder = (values: Column, first: number, keys: Column) => number;

export type KeyType = (spelling: Spelling) => KeyEncoder & { encodeRun?: RunEncoder };
