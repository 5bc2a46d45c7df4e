import { attempt } from '../base/errors';
import type { KeyText } from '../base/key';
import { type KeyEncoder, UNREADABLE_MARK } from '../records/keys/key-encoder';
import { isText } from '../records/keys/types';

/** Encodes a key that was found in the data. Unlike a typed one, it may have unreadable values, which sort last. */
export function encodeFound(encoder: KeyEncoder, key: KeyText): Uint8Array {
  const values: string[] = [];
  for (const [number, value] of [key].flat().entries()) {
    const marked = UNREADABLE_MARK + value;
    const spellings = isMarked(encoder, number, value) ? [marked] : [value, marked];
    values.push(spellings.find((spelled) => encodeIfFits(encoder, [...values, spelled])) ?? '');
  }
  return encoder.encodeText(values);
}

/** Encodes a report's boundary, in which unreadable values are marked already. */
export function encodeBoundary(encoder: KeyEncoder, key: KeyText): Uint8Array {
  return encodeIfFits(encoder, [key].flat()) ?? encodeFound(encoder, key);
}

/** Whether the key's first value is one of its type, and so has a place on an axis. */
export function isReadable(encoder: KeyEncoder, key: KeyText): boolean {
  const [first] = [key].flat();
  return (
    encodeIfFits(encoder, [first]) !== undefined &&
    !isMarked(encoder, 0, first) &&
    (first !== '' || isText(encoder.reading.keys[0]))
  );
}

function isMarked(encoder: KeyEncoder, number: number, value: string): boolean {
  return value.startsWith(UNREADABLE_MARK) && !encoder.reading.keys.slice(number, number + 1).some(isText);
}

export function encodeIfFits(encoder: KeyEncoder, values: string[]): Uint8Array | undefined {
  return attempt(() => encoder.encodeText(values));
}
