import { SortError } from '../errors';
import type { Keyer } from '../keys/keyer';
import { Mark } from '../merge/run-reader';
import type { KeyText } from '../reading';
import { evenRank } from './balanced';
import { type Cut, cutAt, type Cuttable, findCuts, rankOf, selectRank } from './cut';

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

/** Cuts in front of each key: a record's partition is the number of boundaries at or before its key. */
export function cutAtKeys(space: Cuttable, keys: readonly Uint8Array[]): Promise<Cut[]> {
  return findCuts(space, keys.length, (number, low, high) => cutAt(space, low, high, Mark.before(keys[number])));
}

/** Cuts among the records that equal each key, as near to equal parts as they allow. */
export function cutWithinKeys(space: Cuttable, keys: readonly Uint8Array[]): Promise<Cut[]> {
  const records = rankOf(space.end);
  return findCuts(space, keys.length, (number, low, high) => {
    const before = cutAt(space, low, high, Mark.before(keys[number]));
    const after = cutAt(space, before, high, Mark.after(keys[number]));
    const rank = evenRank(number + 1, records, keys.length + 1);
    if (rank <= rankOf(before)) return before;
    return rank >= rankOf(after) ? after : selectRank(space, before, after, rank).cut;
  });
}
