import { SortError } from '../errors';
import type { Keyer } from '../keys/keyer';
import type { KeyText } from '../reading';

/** Encodes a key that was found in the data. Unlike a typed one, it may have unreadable values, which sort last. */
export function encodeFound(keyer: Keyer, key: KeyText): Uint8Array {
  const values: string[] = [];
  for (const value of [key].flat()) values.push(fits(keyer, [...values, value]) ? value : '');
  return keyer.encodeText(values);
}

/** Whether the key's first value is one of its type, and so has a place on an axis. */
export function isReadable(keyer: Keyer, key: KeyText): boolean {
  const [first] = [key].flat();
  return fits(keyer, [first]) && (first !== '' || isText(keyer));
}

export function isText({ reading }: Keyer): boolean {
  return ['text', 'nocase', 'natural', 'locale', 'length'].includes(reading.keys[0].type);
}

function fits(keyer: Keyer, values: string[]): boolean {
  try {
    keyer.encodeText(values);
    return true;
  } catch (error) {
    if (error instanceof SortError) return false;
    throw error;
  }
}
