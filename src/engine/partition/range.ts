import { SortError } from '../errors';
import type { Keyer } from '../keys/keyer';
import type { KeyText } from '../reading';

/** Encodes boundaries, after checking that each fits the key and that they are in sort order. */
export function encodeBoundaries(keyer: Keyer, boundaries: readonly KeyText[], spread: boolean): Uint8Array[] {
  const keys = boundaries.map((boundary) => keyer.encodeText(boundary));
  for (let i = 1; i < keys.length; i++) {
    const order = keyer.compare(keys[i - 1], keys[i]);
    if (order < 0 || (order === 0 && spread)) continue;
    const [before, after] = [boundaries[i - 1], boundaries[i]].map((boundary) => JSON.stringify(boundary));
    const descending = keyer.reading.keys[0].descending ? ' (here descending)' : '';
    const fault = order === 0 ? `${after} repeats ${before}` : `${after} sorts before ${before}`;
    const message = `Boundaries must be strictly in sort order${descending}, but ${fault}.`;
    throw new SortError('bad-boundaries', message, { option: 'boundaries' });
  }
  return keys;
}
