import { sum } from 'd3-array';
import type { Report } from '../base/report';
import type { KeyEncoder } from '../records/keys/key-encoder';
import { Batch } from '../records/sort/batch';
import { endOfTie } from '../records/sort/reducer';
import { GOLDEN_RATIO } from '../runs/queue';
import type { Run } from '../runs/run';
import { type Ranks, sizeOf } from './balanced';
import type { KeySpace } from './key-space';

/** How the keys are spread, and those that hold at least half of an even share: the largest first, counted exactly. */
export type Survey = Pick<Report, 'distribution'> & Pick<Report['skew'], 'hotKeys'>;

/** A job of up to this many records is surveyed whole. */
const MIN_SAMPLES = 512;
const SAMPLES_PER_PARTITION = 8;
const MAX_SAMPLE_BYTES = 8 * 2 ** 20;
const MAX_HOT_KEYS = 10;

/** A record that stands for `weight` of them. */
export interface WeightedRecord {
  record: Uint8Array;
  weight: number;
}

function samplesWanted(partitions: number): number {
  return Math.max(MIN_SAMPLES, SAMPLES_PER_PARTITION * partitions);
}

/** Sorts samples, and gives each key the ranks that they estimate among `records`. `encoder` has no extras. */
export function groupByKey<Drawn extends WeightedRecord>(
  samples: readonly Drawn[],
  records: number,
  encoder: KeyEncoder,
): (Ranks & { samples: Drawn[] })[] {
  const batch = new Batch();
  for (const { record } of samples) batch.add(record);
  encoder.encode(batch);
  const order = encoder.order.sort(batch.keys);
  const scale = records / sum(samples, ({ weight }) => weight);
  const groups: (Ranks & { samples: Drawn[] })[] = [];
  for (let at = 0, passed = 0; at < order.length;) {
    const tie = Array.from(order.subarray(at, (at = endOfTie(batch.keys, order, at))), (id) => samples[id]);
    const from = Math.round(passed * scale);
    passed += sum(tie, ({ weight }) => weight);
    groups.push({ samples: tie, from, to: Math.round(passed * scale) });
  }
  return groups;
}

/** `countOf` gives the exact number of records with the key of some samples. */
export async function surveyKeys<Drawn extends WeightedRecord>(
  samples: readonly Drawn[],
  { records, partitions, encoder }: { records: number; partitions: number; encoder: KeyEncoder },
  countOf: (samples: Drawn[]) => number | Promise<number>,
): Promise<Survey> {
  const groups = groupByKey(samples, records, encoder);
  const stride = Math.ceil(groups.length / MIN_SAMPLES);
  const points = groups.filter((_, i) => i % stride === 0);
  const distribution = points.map(({ samples, from }, i) => ({
    key: encoder.shownKeyOf(samples[0].record),
    records: (points[i + 1]?.from ?? records) - from,
  }));

  const hot = Math.max(2, records / partitions / 2);
  const suspects = groups
    .filter((group) => sizeOf(group) >= Math.max(2, hot / 2))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const hotKeys: Survey['hotKeys'] = [];
  for (const { samples } of suspects.slice(0, MAX_HOT_KEYS)) {
    const count = await countOf(samples);
    if (count >= hot) hotKeys.push({ key: encoder.shownKeyOf(samples[0].record), records: count });
  }
  return { distribution, hotKeys: hotKeys.sort((a, b) => b.records - a.records) };
}

/** Surveys evenly spaced records of the sorted runs. */
export function surveyRuns(space: KeySpace, encoder: KeyEncoder, partitions: number): Promise<Survey> {
  const samples = sampleRuns(space, samplesWanted(partitions), MAX_SAMPLE_BYTES);
  return surveyKeys(samples, { records: space.count, partitions, encoder }, ([sample]) => countKey(space, sample));
}

/** A key's sample, with the exact number of `records` that have the key. */
export interface CountedSample extends WeightedRecord {
  records: number;
}

/** One partition's share of a survey, for a job whose partitions lie on several machines. */
export async function countedSamples(
  space: KeySpace,
  encoder: KeyEncoder,
  partitions: number,
): Promise<CountedSample[]> {
  const samples = sampleRuns(space, Math.ceil(samplesWanted(partitions) / partitions), MAX_SAMPLE_BYTES / partitions);
  const counted: CountedSample[] = [];
  for (const group of groupByKey(samples, space.count, encoder)) {
    const [sample] = group.samples;
    counted.push({ record: sample.record, weight: sizeOf(group), records: await countKey(space, sample) });
  }
  return counted;
}

type RunSample = WeightedRecord & { run: Run; index: number };

function sampleRuns(space: KeySpace, wanted: number, mostBytes: number): RunSample[] {
  const { reader, runs, count: records } = space;
  const affordable = Math.max(8, Math.floor((mostBytes * records) / sum(runs, ({ bytes }) => bytes)));
  const count = Math.min(records, affordable || 0, wanted);
  const ends = space.segments(0, records).map(({ to }) => to);
  const step = records / count;
  const samples: RunSample[] = [];
  for (let i = 0, run = 0, first = 0; i < count; i++) {
    // Runs are alike in length, so a fixed step could land on the same few ranks in every one of them.
    const rank = Math.floor(i * step) + Math.floor(Math.floor(step) * ((i * GOLDEN_RATIO) % 1));
    while (rank >= first + ends[run]) first += ends[run++];
    samples.push({ run: runs[run], index: rank - first, record: reader.record(runs[run], rank - first), weight: 1 });
  }
  return samples;
}

async function countKey(space: KeySpace, { run, index }: RunSample): Promise<number> {
  const [from, to] = await space.ranksOf(space.reader.positionsAround(run, index));
  return to - from;
}
