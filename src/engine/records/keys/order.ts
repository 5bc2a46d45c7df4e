import type { Column } from '../../base/bytes';
import { sortByBytes } from '../sort/byte-sort';
import { compareBytes } from '../sort/compare';

/** The order of encoded keys. Two keys are equal only if their bytes are. */
export interface KeyOrder {
  /** The record numbers in order. Ties keep their order, or that of `ordinals`. Valid until the thread's next sort. */
  sort(keys: Column, ordinals?: Float64Array): Int32Array;
  compare(a: DataView, aStart: number, aEnd: number, b: DataView, bStart: number, bEnd: number): number;
}

export const BYTE_ORDER: KeyOrder = {
  sort: (keys, ordinals) => sortByBytes(keys, 0, ordinals),
  compare: compareBytes,
};

/** For records that are their own keys, and so cannot be inverted. */
export const REVERSE_BYTE_ORDER: KeyOrder = {
  sort: (keys, ordinals) => sortByBytes(keys, -1, ordinals),
  compare: (a, aStart, aEnd, b, bStart, bEnd) => compareBytes(b, bStart, bEnd, a, aStart, aEnd),
};
