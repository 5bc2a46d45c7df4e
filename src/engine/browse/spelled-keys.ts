import { SortError } from '../errors';
import type { Keyer } from '../keys/keyer';
import type { KeyText } from '../reading';

/** Encodes a key that was found in the data. Unlike a typed one, it may have unreadable values, which sort last. */
export function encodeFound(keyer: Keyer, key: KeyText): Uint8Array {
  const whole = encodeIfFits(keyer, [key].flat());
  if (whole) return whole;
  const values: string[] = [];
  for (const value of [key].flat()) values.push(encodeIfFits(keyer, [...values, value]) ? value : '');
  return keyer.encodeText(values);
}

/** Whether the key's first value is one of its type, and so has a place on an axis. */
export function isReadable(keyer: Keyer, key: KeyText): boolean {
  const [first] = [key].flat();
  return encodeIfFits(keyer, [first]) !== undefined && (first !== '' || isText(keyer));
}

export function isText({ reading }: Keyer): boolean {
  return ['text', 'nocase', 'natural', 'locale', 'dictionary', 'length'].includes(reading.keys[0].type);
}

function encodeIfFits(keyer: Keyer, values: string[]): Uint8Array | undefined {
  try {
    return keyer.encodeText(values);
  } catch (error) {
    if (error instanceof SortError) return undefined;
    throw error;
  }
}
