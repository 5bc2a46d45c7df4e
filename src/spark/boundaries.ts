import { sum } from 'd3-array';
import type { InputSchema, KeyText } from '../engine';
import {
  balance,
  Batch,
  boundaryBetween,
  encodeBoundaries,
  firstNot,
  groupByKey,
  KeyEncoder,
  Reducer,
  type WeightedRecord,
} from '../engine/stages';
import type { SampleNote } from './notes';
import type { Plan } from './plan';

/** `key` is encoded, in base64. */
export interface Boundary {
  key: string;
  boundary: KeyText;
}

export function givenBoundaries(reading: InputSchema, boundaries: readonly KeyText[]): Boundary[] {
  const keys = encodeBoundaries(new KeyEncoder(reading), boundaries, false);
  return keys.map((key, i) => ({ key: Buffer.from(key).toString('base64'), boundary: boundaries[i] }));
}

/**
 * The engine's balanced boundaries on a sample, in which each record stands for its share of its block. Where the sample
 * holds every record, the boundaries are the same keys.
 */
export async function balancedBoundaries(samples: readonly SampleNote[], plan: Plan): Promise<Boundary[]> {
  const { reading, reduction, parts } = plan;
  // Equal keys stay in input order, which settles how a boundary is spelled.
  const all = samples
    .toSorted((a, b) => a.block - b.block)
    .flatMap(({ records, drawn }) =>
      drawn.map((one) => ({ record: Buffer.from(one, 'base64'), weight: records / drawn.length })),
    );
  const kept = reduction.repeats ? withoutRepeats(all, reading) : all;
  const encoder = new KeyEncoder(reading);
  const groups = groupByKey(kept, Math.round(sum(kept, ({ weight }) => weight)), encoder);
  const numberAt = (rank: number): number => firstNot(groups.length, (i) => groups[i].to <= rank);
  const starts = await balance(groups.at(-1)?.to ?? 0, parts, (rank) => groups[numberAt(rank)]);
  return starts
    .map((rank) => {
      const [earlier, later] = groups.slice(numberAt(rank) - 1).map(({ samples }) => samples[0].record);
      const { boundary } = boundaryBetween(encoder, () => earlier, later, starts.length);
      // Text cannot spell bytes that are not UTF-8, so a whole key is taken from its record.
      const isWhole = String(boundary) === String(encoder.boundaryOf(later));
      const key = isWhole ? encoder.keyOf(later) : encoder.encodeText(boundary);
      return { key: Buffer.from(key).toString('base64'), boundary };
    })
    .filter(({ key }, i, boundaries) => key !== boundaries[i - 1]?.key);
}

function withoutRepeats(samples: WeightedRecord[], reading: InputSchema): WeightedRecord[] {
  const batch = new Batch();
  for (const { record } of samples) batch.add(record);
  const encoder = new KeyEncoder(reading, { untied: true, flagged: true });
  encoder.encode(batch);
  const kept = new Reducer(encoder).reduce(batch, encoder.order.sort(batch.keys));
  return Array.from(kept, (id) => ({ record: samples[id].record, weight: 1 }));
}
