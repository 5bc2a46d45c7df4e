import { SortError } from '../base/errors';
import type { KeyText } from '../base/key';
import { fitsType } from '../records/keys/guess';
import type { KeyEncoder } from '../records/keys/key-encoder';

/** A key this short is a boundary as it stands. */
const SHORT_CHARACTERS = 256;
/** For all of a job's boundaries, which its report holds. */
const MAX_CHARACTERS = 2 ** 21;

/** Encodes boundaries, after checking that each fits the key and that they are in sort order. */
export function encodeBoundaries(encoder: KeyEncoder, boundaries: readonly KeyText[], spread: boolean): Uint8Array[] {
  const [{ type, guessed, field }] = encoder.reading.keys;
  if (
    guessed &&
    type === 'text' &&
    boundaries.length > 0 &&
    boundaries.every((one) => fitsType([one].flat()[0], 'number'))
  ) {
    const message = `The boundaries are numbers, but the key is text. To compare them as text, give the key as ${field.name}:text.`;
    throw new SortError('bad-boundaries', message, { option: 'boundaries' });
  }
  const keys = boundaries.map((boundary) => encoder.encodeText(boundary));
  for (let i = 1; i < keys.length; i++) {
    const order = encoder.compare(keys[i - 1], keys[i]);
    if (order < 0 || (order === 0 && spread)) continue;
    const [before, after] = [boundaries[i - 1], boundaries[i]].map((boundary) => JSON.stringify(boundary));
    const descending = encoder.reading.keys[0].descending ? ' (here descending)' : '';
    const fault = order === 0 ? `${after} repeats ${before}` : `${after} sorts before ${before}`;
    const message = `Boundaries must be strictly in sort order${descending}, but ${fault}.`;
    throw new SortError('bad-boundaries', message, { option: 'boundaries' });
  }
  return keys;
}

/**
 * A boundary between two neighbouring records: the later one's key or, if that is long, as much of either as tells them
 * apart. It is not `exact` if that would take more than its share of what `count` boundaries may hold.
 */
export function boundaryBetween(
  encoder: KeyEncoder,
  earlier: () => Uint8Array,
  later: Uint8Array,
  count: number,
): { boundary: KeyText; exact: boolean } {
  const whole = encoder.boundaryOf(later);
  const longest = Math.max(...[whole].flat().map(({ length }) => length));
  if (longest <= SHORT_CHARACTERS) return { boundary: whole, exact: true };
  const before = earlier();
  const [low, high] = [encoder.keyOf(before), encoder.keyOf(later)];
  const separates = (key: Uint8Array): boolean => encoder.compare(low, key) < 0 && encoder.compare(key, high) <= 0;
  for (let length = SHORT_CHARACTERS; ; length *= 2) {
    if (length >= longest) return { boundary: whole, exact: true };
    // A text's beginning sorts before it, or in a descending order after it.
    const beginnings = [later, before].map((record) => encoder.boundaryOf(record, length));
    const boundary = beginnings.find((beginning) => separates(encoder.encodeText(beginning)));
    if (boundary !== undefined) return { boundary, exact: true };
    if (2 * length * count > MAX_CHARACTERS) return { boundary: beginnings[0], exact: false };
  }
}
