import { SortError } from '../errors';
import { type Keyer, UNREADABLE_MARK } from '../keys/keyer';
import type { KeyText } from '../reading';

/** Encodes a key that was found in the data. Unlike a typed one, it may have unreadable values, which sort last. */
export function encodeFound(keyer: Keyer, key: KeyText): Uint8Array {
  const values: string[] = [];
  for (const [number, value] of [key].flat().entries()) {
    const marked = UNREADABLE_MARK + value;
    const spellings = isMarked(keyer, number, value) ? [marked] : [value, marked];
    values.push(spellings.find((spelled) => encodeIfFits(keyer, [...values, spelled])) ?? '');
  }
  return keyer.encodeText(values);
}

/** Encodes a report's boundary, in which unreadable values are marked already. */
export function encodeBoundary(keyer: Keyer, key: KeyText): Uint8Array {
  return encodeIfFits(keyer, [key].flat()) ?? encodeFound(keyer, key);
}

/** Whether the key's first value is one of its type, and so has a place on an axis. */
export function isReadable(keyer: Keyer, key: KeyText): boolean {
  const [first] = [key].flat();
  return encodeIfFits(keyer, [first]) !== undefined && !isMarked(keyer, 0, first) && (first !== '' || isText(keyer));
}

export function isText({ reading }: Keyer, number = 0): boolean {
  return ['text', 'nocase', 'natural', 'locale', 'dictionary', 'length'].includes(reading.keys[number]?.type);
}

function isMarked(keyer: Keyer, number: number, value: string): boolean {
  return value.startsWith(UNREADABLE_MARK) && !isText(keyer, number);
}

function encodeIfFits(keyer: Keyer, values: string[]): Uint8Array | undefined {
  try {
    return keyer.encodeText(values);
  } catch (error) {
    if (error instanceof SortError) return undefined;
    throw error;
  }
}
