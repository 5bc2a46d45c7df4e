import type { ChartView, PartView, PlacedKey } from '../../engine/browse';
import type { ReportView } from '../../protocol';

/** Keeps a position that is exactly a bin's start from falling into the bin before. */
const ROUNDING = 1e-9;
/** A distribution of fewer keys lists them all. */
const MIN_SAMPLED = 256;

/** Moves boundaries over a job's key distribution, and estimates the parts that they would give. */
export class Distribution {
  /** The records before each key, and last their total. */
  private readonly before: number[] = [0];
  /** The records before each of the job's own boundaries, which are known exactly. */
  private readonly measured = new Map<string, number>();

  constructor(
    private readonly report: Pick<ReportView, 'distribution' | 'records' | 'boundaries' | 'options'>,
    readonly chart: ChartView,
    parts: readonly Pick<PartView, 'records'>[],
  ) {
    const sampled = report.distribution.reduce((sum, { records }) => sum + records, 0);
    let records = 0;
    for (const entry of report.distribution) {
      records += entry.records;
      this.before.push(sampled && (records * report.records.written) / sampled);
    }
    if (report.options.spreadHotKeys) return;
    records = 0;
    for (const [index, key] of report.boundaries.entries()) {
      records += parts[index]?.records ?? 0;
      this.measured.set(JSON.stringify(key), records);
    }
  }

  /** How many keys a boundary can be put on. */
  get size(): number {
    return this.chart.positions.length;
  }

  at(rank: number): PlacedKey {
    return { key: this.report.distribution[rank].key, rank, exact: true, position: this.chart.positions[rank] };
  }

  /** The rank of the key that is nearest to a position on the axis. */
  nearest(position: number): number {
    return closest(this.chart.positions, this.size, position);
  }

  /** The records in each of `count` equal stretches of the axis. */
  histogram(count: number): number[] {
    const bins = new Array<number>(count).fill(0);
    for (const [rank, position] of this.chart.positions.entries()) {
      const records = this.before[rank + 1] - this.before[rank];
      const start = position * count + ROUNDING;
      const bin = Math.min(count - 1, Math.floor(start));
      // A sampled key stands for the records up to the next one, so the next bin may hold some of them.
      const reach =
        this.size < MIN_SAMPLED ? 0 : Math.min(1, (this.chart.positions[rank + 1] ?? position) * count - start);
      const beyond = reach > 0 && bin < count - 1 ? Math.max(0, start + reach - bin - 1) / reach : 0;
      bins[bin] += records * (1 - beyond);
      if (beyond > 0) bins[bin + 1] += records * beyond;
    }
    return bins;
  }

  /** The records of each part. */
  estimate(boundaries: readonly PlacedKey[]): number[] {
    let start = 0;
    return [...boundaries, undefined].map((boundary) => {
      const end = boundary ? this.recordsBefore(boundary) : this.report.records.written;
      const records = Math.max(0, end - start);
      start += records;
      return records;
    });
  }

  /** The lowest and highest rank that a boundary can take between its neighbours. Inverted if there is none. */
  room(boundaries: readonly PlacedKey[], index: number): [number, number] {
    return [firstRankAfter(boundaries[index - 1]), (boundaries[index + 1]?.rank ?? this.size) - 1];
  }

  move(boundaries: readonly PlacedKey[], index: number, rank: number): readonly PlacedKey[] {
    const [lowest, highest] = this.room(boundaries, index);
    if (lowest > highest) return boundaries;
    return boundaries.with(index, this.at(Math.max(lowest, Math.min(highest, rank))));
  }

  /** Moves a boundary by a number of keys. One that lies between two keys reaches either in one step. */
  nudge(boundaries: readonly PlacedKey[], index: number, keys: number): readonly PlacedKey[] {
    const { rank, exact } = boundaries[index];
    const [lowest, highest] = this.room(boundaries, index);
    const isBlocked = keys > 0 ? firstRankAfter(boundaries[index]) > highest : rank - 1 < lowest;
    return isBlocked ? boundaries : this.move(boundaries, index, rank + keys - (keys > 0 && !exact ? 1 : 0));
  }

  add(boundaries: readonly PlacedKey[], rank: number): readonly PlacedKey[] {
    if (boundaries.some((boundary) => boundary.exact && boundary.rank === rank)) return boundaries;
    return boundaries.toSpliced(boundaries.filter((boundary) => boundary.rank <= rank).length, 0, this.at(rank));
  }

  /** Halves the largest part that holds more than one key. */
  split(boundaries: readonly PlacedKey[]): readonly PlacedKey[] {
    const sizes = this.estimate(boundaries);
    for (const part of [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a])) {
      const [first, end] = [boundaries[part - 1]?.rank ?? 0, boundaries[part]?.rank ?? this.size];
      if (end - first < 2) continue;
      const middle = closest(this.before, this.size, (this.before[first] + this.before[end]) / 2);
      return this.add(boundaries, Math.max(first + 1, Math.min(end - 1, middle)));
    }
    return boundaries;
  }

  /** Boundaries for `count` parts of about equal size, or fewer if the keys are too few. */
  spread(count: number): PlacedKey[] {
    const targets = Array.from({ length: count - 1 }, (_, i) => ((i + 1) * this.report.records.written) / count);
    const ranks = new Set(targets.map((records) => closest(this.before, this.size, records)));
    return [...ranks].filter((rank) => rank > 0).map((rank) => this.at(rank));
  }

  private recordsBefore({ key, rank }: PlacedKey): number {
    return this.measured.get(JSON.stringify(key)) ?? Math.round(this.before[rank]);
  }
}

function firstRankAfter(boundary: PlacedKey | undefined): number {
  return boundary ? boundary.rank + Number(boundary.exact) : 0;
}

/** The index of the value nearest to `target` among the first `count` of an ascending list. */
function closest(values: readonly number[], count: number, target: number): number {
  let [low, high] = [0, count - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= target) low = middle;
    else high = middle;
  }
  return target - values[low] <= values[high] - target ? low : high;
}
