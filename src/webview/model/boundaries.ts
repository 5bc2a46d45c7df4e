import { bisectCenter, bisectLeft, bisectRight, bisector, greatest, least } from 'd3-array';
import type { ChartView, PlacedKey } from '../../engine/browse';

/** A key whose ranks are known: the records before it, and those up to its last. */
export interface Ranked {
  placed: PlacedKey;
  before: number;
  through: number;
}

/** By `idOf` each key. */
export type Ranks = ReadonlyMap<string, Ranked>;

export const idOf = ({ key }: PlacedKey): string => JSON.stringify(key);

/** Moves boundaries over a job's keys, and works out the parts that they would give. */
export class Distribution {
  constructor(
    readonly chart: ChartView,
    private readonly total: number,
  ) {}

  /** The rank of the stop that is nearest to a position on the axis. */
  nearest(position: number): number {
    const { keys, stops } = this.chart;
    return stops[bisector((rank: number) => keys[rank].position).center(stops, position)];
  }

  /** The records of each part: exact if every boundary is `known`. With `spread`, equal keys even the parts out. */
  sizes(boundaries: readonly PlacedKey[], known: Ranks, spread = false): number[] {
    let start = 0;
    return [...boundaries, undefined].map((boundary, index) => {
      const { before, through } = boundary ? this.ranksOf(boundary, known) : { before: this.total, through: 0 };
      const even = Math.floor(((index + 1) * this.total) / (boundaries.length + 1));
      const records = Math.max(0, (spread ? Math.max(before, Math.min(even, through)) : before) - start);
      start += records;
      return records;
    });
  }

  /** The stops that a boundary can take between its neighbours. */
  room(boundaries: readonly PlacedKey[], index: number): number[] {
    const { stops } = this.chart;
    const [before, after] = [boundaries[index - 1], boundaries[index + 1]];
    const lowest = before ? before.rank + Number(before.exact) : 0;
    return stops.slice(bisectLeft(stops, lowest), after && bisectLeft(stops, after.rank));
  }

  move(boundaries: readonly PlacedKey[], index: number, rank: number): readonly PlacedKey[] {
    const room = this.room(boundaries, index);
    const stop = this.chart.keys[room[bisectCenter(room, rank)]];
    return !stop || stop === boundaries[index] ? boundaries : boundaries.with(index, stop);
  }

  /** Moves a boundary by a number of stops. One that lies between two reaches either in one step. */
  nudge(boundaries: readonly PlacedKey[], index: number, steps: number): readonly PlacedKey[] {
    const { rank, exact } = boundaries[index];
    const room = this.room(boundaries, index);
    const ahead =
      steps > 0
        ? room.slice(bisectLeft(room, rank + Number(exact)))
        : room.slice(0, bisectRight(room, rank - 1)).reverse();
    return ahead.length === 0
      ? boundaries
      : this.move(boundaries, index, ahead[Math.min(ahead.length, Math.abs(steps)) - 1]);
  }

  add(boundaries: readonly PlacedKey[], rank: number): readonly PlacedKey[] {
    if (boundaries.some((boundary) => boundary.exact && boundary.rank === rank)) return boundaries;
    const at = boundaries.filter((boundary) => boundary.rank <= rank).length;
    return boundaries.toSpliced(at, 0, this.chart.keys[rank]);
  }

  /** Halves the largest part that holds more than one key. */
  split(boundaries: readonly PlacedKey[]): readonly PlacedKey[] {
    const sizes = this.sizes(boundaries, new Map());
    for (const part of [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a])) {
      const [first, end] = [boundaries[part - 1]?.rank ?? 0, boundaries[part]?.rank ?? Infinity];
      const inside = this.chart.sampled.filter((rank) => rank >= first && rank < end).slice(1);
      const middle = (boundaries[part - 1]?.before ?? 0) + sizes[part] / 2;
      if (inside.length > 0) return this.add(boundaries, this.closest(inside, middle));
    }
    return boundaries;
  }

  /** Boundaries for `count` parts of about equal size, or fewer if the keys are too few. */
  spread(count: number): PlacedKey[] {
    const { sampled, keys } = this.chart;
    const targets = Array.from({ length: count - 1 }, (_, i) => ((i + 1) * this.total) / count);
    const ranks = new Set(targets.map((records) => this.closest(sampled, records)));
    return [...ranks].filter((rank) => rank > sampled[0]).map((rank) => keys[rank]);
  }

  /** Of some keys, the one that has nearest to `records` before it. */
  private closest(ranks: readonly number[], records: number): number {
    return ranks[bisector((rank: number) => this.chart.keys[rank].before).center(ranks, records)];
  }

  /** An estimate is fitted between the known keys on its sides, so that it never contradicts them. */
  private ranksOf(boundary: PlacedKey, known: Ranks): Pick<Ranked, 'before' | 'through'> {
    const exact = known.get(idOf(boundary));
    if (exact) return exact;
    const order = (key: PlacedKey): number => 2 * key.rank + Number(key.exact) + key.position / 2;
    const others = [...known.values()];
    const low = greatest(
      others.filter(({ placed }) => order(placed) <= order(boundary)),
      ({ before }) => before,
    );
    const high = least(
      others.filter(({ placed }) => order(placed) > order(boundary)),
      ({ before }) => before,
    );
    const [from, to] = [low?.placed.before ?? 0, high?.placed.before ?? this.total];
    const share = to > from ? Math.max(0, Math.min(1, (boundary.before - from) / (to - from))) : 0;
    const before = Math.round((low?.before ?? 0) * (1 - share) + (high?.before ?? this.total) * share);
    return { before, through: before };
  }
}
