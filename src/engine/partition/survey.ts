import type { Keyer } from '../keys/keyer';
import { GOLDEN_RATIO } from '../merge/queue';
import { type Run, sum } from '../merge/run';
import { shownKeyOf } from '../output/key-text';
import type { KeyText } from '../reading';
import { Batch } from '../sort/batch';
import { compareBytes } from '../sort/compare';
import type { KeySpace } from './key-space';

export interface KeyCount {
  key: KeyText;
  records: number;
}

export interface Survey {
  distribution: KeyCount[];
  /** Keys that hold at least half of an even share, the largest first, counted exactly. */
  hotKeys: KeyCount[];
}

/** A job of up to this many records is surveyed whole. */
const MIN_SAMPLES = 512;
const SAMPLES_PER_PARTITION = 8;
const MAX_SAMPLE_BYTES = 8 * 2 ** 20;
const MAX_HOT_KEYS = 10;

interface Sample {
  run: Run;
  index: number;
}

/** Learns how the keys are spread from evenly spaced records of the sorted runs. `keyer` has no extras. */
export async function surveyKeys(space: KeySpace, keyer: Keyer, partitions: number): Promise<Survey> {
  const { reader, runs } = space;
  const records = space.count;
  const affordable = Math.max(8, Math.floor((MAX_SAMPLE_BYTES * records) / sum(runs, ({ bytes }) => bytes)));
  const samples = drawSamples(
    space,
    Math.min(records, affordable || 0, Math.max(MIN_SAMPLES, SAMPLES_PER_PARTITION * partitions)),
  );
  const batch = new Batch();
  for (const { run, index } of samples) batch.add(reader.record(run, index));
  keyer.encode(batch);

  const groups: { id: number; from: number; to: number }[] = [];
  const { start, end, bytes } = batch.keys;
  keyer.order.sort(batch.keys).forEach((id, rank) => {
    const group = groups.at(-1);
    const repeats =
      group && compareBytes(bytes.view, start[group.id], end[group.id], bytes.view, start[id], end[id]) === 0;
    if (repeats) group.to++;
    else groups.push({ id, from: rank, to: rank + 1 });
  });
  const keyOf = (id: number): KeyText => shownKeyOf(keyer, batch.records.at(id));
  const scaled = (rank: number): number => Math.round((rank * records) / samples.length);

  const stride = Math.ceil(groups.length / MIN_SAMPLES);
  const points = groups.filter((_, i) => i % stride === 0);
  const distribution = points.map(({ id, from }, i) => ({
    key: keyOf(id),
    records: scaled(points[i + 1]?.from ?? samples.length) - scaled(from),
  }));

  const hot = Math.max(2, records / partitions / 2);
  const suspects = groups
    .filter(({ from, to }) => to - from > 1 && scaled(to - from) >= hot / 2)
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  const hotKeys: KeyCount[] = [];
  for (const { id } of suspects.slice(0, MAX_HOT_KEYS)) {
    const [from, to] = await space.ranksOf(reader.marksAround(samples[id].run, samples[id].index));
    if (to - from >= hot) hotKeys.push({ key: keyOf(id), records: to - from });
  }
  hotKeys.sort((a, b) => b.records - a.records);
  return { distribution, hotKeys };
}

function drawSamples(space: KeySpace, count: number): Sample[] {
  const { runs } = space;
  const end = space.segments(0, space.count).map(({ to }) => to);
  const step = space.count / count;
  const samples: Sample[] = [];
  for (let i = 0, run = 0, first = 0; i < count; i++) {
    // Runs are alike in length, so a fixed step could land on the same few ranks in every one of them.
    const rank = Math.floor(i * step) + Math.floor(Math.floor(step) * ((i * GOLDEN_RATIO) % 1));
    while (rank >= first + end[run]) first += end[run++];
    samples.push({ run: runs[run], index: rank - first });
  }
  return samples;
}
