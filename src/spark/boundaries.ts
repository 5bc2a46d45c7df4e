import { Keyer } from '../engine/keys/keyer';
import { sum } from '../engine/merge/run';
import { evenRank } from '../engine/partition/balanced';
import { encodeBoundaries } from '../engine/partition/range';
import type { KeyText, Reading } from '../engine/reading';
import type { SampleNote } from './notes';

/** `key` is encoded as map tasks encode theirs, in base64. */
export interface Boundary {
  key: string;
  boundary: KeyText;
}

export function givenBoundaries(reading: Reading, boundaries: readonly KeyText[]): Boundary[] {
  const keys = encodeBoundaries(new Keyer(reading, { prefixed: true }), boundaries, false);
  return keys.map((key, i) => ({ key: Buffer.from(key).toString('base64'), boundary: boundaries[i] }));
}

/**
 * `cutBalanced` on a sample, in which each key stands for its share of its block. Where the sample holds every record,
 * the boundaries are the same keys.
 */
export function balancedBoundaries(samples: readonly SampleNote[], partitions: number): Boundary[] {
  const total = sum(samples, ({ records }) => records);
  // Equal keys stay in input order, which settles how a boundary is spelled.
  const sorted = samples
    .toSorted((a, b) => a.block - b.block)
    .flatMap(({ records, drawn }) =>
      drawn.map((entry) => ({ entry, bytes: Buffer.from(entry.key, 'base64'), weight: records / drawn.length })),
    )
    .sort((a, b) => a.bytes.compare(b.bytes));
  const boundaries: Boundary[] = [];
  let index = 0;
  let before = 0;
  for (let number = 1; number < partitions && sorted.length > 0; number++) {
    const rank = evenRank(number, total, partitions);
    while (index + 1 < sorted.length && before + sorted[index].weight <= rank) before += sorted[index++].weight;
    const { entry } = sorted[index];
    if (entry.key !== (boundaries.at(-1) ?? sorted[0].entry).key) boundaries.push(entry);
  }
  return boundaries;
}
