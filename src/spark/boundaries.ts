import { firstNot } from '../engine/browse/bisect';
import { Keyer } from '../engine/keys/keyer';
import { balance, type Ranks } from '../engine/partition/balanced';
import { boundaryBetween, encodeBoundaries } from '../engine/partition/range';
import type { KeyText, Reading } from '../engine/reading';
import { Batch } from '../engine/sort/batch';
import { endOfTie, Reducer } from '../engine/sort/reducer';
import type { SampleNote } from './notes';
import type { Plan } from './plan';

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
 * The engine's balanced boundaries on a sample, in which each record stands for its share of its block. Where the sample
 * holds every record, the boundaries are the same keys.
 */
export async function balancedBoundaries(samples: readonly SampleNote[], plan: Plan): Promise<Boundary[]> {
  const { reading, unique, parts } = plan;
  const batch = new Batch();
  const weights: number[] = [];
  // Equal keys stay in input order, which settles how a boundary is spelled.
  for (const { records, drawn } of samples.toSorted((a, b) => a.block - b.block)) {
    for (const record of drawn) batch.add(Buffer.from(record, 'base64'));
    for (let i = 0; i < drawn.length; i++) weights.push(unique ? 1 : records / drawn.length);
  }
  const sorter = new Keyer(reading, { untied: true, flagged: unique });
  sorter.encode(batch);
  const sorted = sorter.order.sort(batch.keys).slice();
  const order = unique ? new Reducer(sorter).reduce(batch, sorted) : sorted;

  const keyer = new Keyer(reading);
  keyer.encode(batch);
  const groups: (Ranks & { at: number })[] = [];
  for (let at = 0, weight = 0; at < order.length;) {
    const group = { at, from: Math.round(weight), to: 0 };
    for (const end = endOfTie(batch.keys, order, at); at < end; at++) weight += weights[order[at]];
    groups.push({ ...group, to: Math.round(weight) });
  }
  const groupAt = (rank: number): (typeof groups)[number] =>
    groups[firstNot(groups.length, (i) => groups[i].to <= rank)];
  const starts = await balance(groups.at(-1)?.to ?? 0, parts, groupAt);
  const boundaries = starts.map((rank) => {
    const [earlier, later] = [-1, 0].map((step) => batch.records.at(order[groupAt(rank).at + step]));
    return boundaryBetween(keyer, () => earlier, later, starts.length).boundary;
  });
  const encoder = new Keyer(reading, { prefixed: true });
  return boundaries
    .map((boundary) => ({ key: Buffer.from(encoder.encodeText(boundary)).toString('base64'), boundary }))
    .filter(({ key }, i, all) => key !== all[i - 1]?.key);
}
