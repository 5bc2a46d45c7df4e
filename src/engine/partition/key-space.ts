import { firstNot } from '../base/search';
import type { Run, Segment } from '../runs/run';
import { CutEstimate, type RunReader } from '../runs/run-reader';
import type { SortPosition } from '../runs/sort-position';
import { middleFirst, type Ranks } from './balanced';

/** A point in the full order, as the number of records before it in each run. */
type Cut = number[];

/** What some searches have found. Plain data, so that another thread's search can start from it. */
export interface Findings {
  cuts: Cut[];
  /** By the rank that was asked for. */
  groups: Map<number, Ranks>;
}

/** Finds records by their rank, and ranks by their key, in sorted runs. Each cut that it finds narrows later searches. */
export class KeySpace {
  /** The records that are searched: at first all. */
  count: number;
  /** In order. */
  private readonly known: { rank: number; cut: Cut }[] = [];
  private readonly groups: Findings['groups'] = new Map();

  /** `pause` is awaited between searches, so that a cancel is heard. */
  constructor(
    readonly runs: readonly Run[],
    readonly reader: RunReader,
    private readonly pause: () => Promise<void>,
  ) {
    this.remember(runs.map(() => 0));
    this.count = this.remember(runs.map(({ count }) => count));
  }

  get findings(): Findings {
    return { cuts: this.known.map(({ cut }) => cut), groups: new Map(this.groups) };
  }

  learn({ cuts, groups }: Findings): void {
    for (const cut of cuts) this.remember(cut);
    for (const [rank, group] of groups) this.groups.set(rank, group);
  }

  /** One for each run. */
  segments(from: number, to: number): Segment[] {
    const [low, high] = [this.cutAt(from), this.cutAt(to)];
    return this.runs.map((run, i) => ({ run, from: low[i], to: high[i] }));
  }

  recordAt(rank: number): Uint8Array {
    const { run, index } = this.select(rank);
    return this.reader.record(run, index);
  }

  /** The number of records before each position. The positions are in order. */
  async ranksOf(positions: readonly SortPosition[]): Promise<number[]> {
    const ranks: number[] = [];
    for (const number of middleFirst(0, positions.length)) {
      const low = ranks.findLast((rank, i) => i < number && rank !== undefined) ?? 0;
      const high = ranks.find((rank, i) => i > number && rank !== undefined) ?? this.count;
      ranks[number] = this.remember(this.search(this.cutAt(low), this.cutAt(high), positions[number]));
      await this.pause();
    }
    return ranks;
  }

  /** The records that share their key with the one at `rank`. */
  async groupAt(rank: number): Promise<Ranks> {
    const known = this.groups.get(rank);
    if (known) return known;
    const { run, index, cut } = this.select(rank);
    const [before, after] = this.reader.positionsAround(run, index);
    // Most runs do not hold the key at all, and one probe shows that.
    const from = this.remember(cut.map((at, i) => this.reader.search(this.runs[i], 0, at, before, at)));
    const to = this.remember(cut.map((at, i) => this.reader.search(this.runs[i], at, this.runs[i].count, after, at)));
    this.groups.set(rank, { from, to });
    await this.pause();
    return { from, to };
  }

  private cutAt(rank: number): Cut {
    return this.known[this.lastKnown(rank)].rank === rank
      ? this.known[this.lastKnown(rank)].cut
      : this.select(rank).cut;
  }

  /** The record with exactly `rank` records before it, and the cut in front of it. */
  private select(rank: number): { cut: Cut; run: Run; index: number } {
    const { runs, reader, known } = this;
    let [low, high] = known.slice(this.lastKnown(rank)).map(({ cut }) => cut);
    for (let round = 0; ; round++) {
      const left = rankOf(high) - rankOf(low);
      // Guess by interpolation, which is right at once for sorted input and nearly so for shuffled. Halving bounds the rest.
      const fraction = round >= 3 && round % 2 === 1 ? 0.5 : (rank - rankOf(low) + 0.5) / left;
      let pivot = 0;
      for (let skip = Math.floor(fraction * left); skip >= high[pivot] - low[pivot]; pivot++)
        skip -= high[pivot] - low[pivot];
      const index = low[pivot] + Math.floor(fraction * (high[pivot] - low[pivot]));
      const through = this.search(low, high, reader.positionOf(runs[pivot], index));
      const before = through.with(pivot, index);
      const found = rankOf(before);
      if (found < rank) low = through;
      else if (found > rank) high = before;
      else {
        this.remember(before);
        this.remember(through);
        return { cut: before, run: runs[pivot], index };
      }
    }
  }

  /** The cut just after a position, known to lie between `low` and `high`. */
  private search(low: Cut, high: Cut, position: SortPosition): Cut {
    const cut = low.slice();
    const share = new CutEstimate();
    for (let i = 0; i < cut.length; i++) {
      const length = high[i] - low[i];
      if (length === 0) continue;
      cut[i] = this.reader.search(this.runs[i], low[i], high[i], position, low[i] + share.of(length));
      share.note(cut[i] - low[i], length);
    }
    return cut;
  }

  private lastKnown(rank: number): number {
    return firstNot(this.known.length, (i) => this.known[i].rank <= rank) - 1;
  }

  /** Returns the cut's rank. */
  private remember(cut: Cut): number {
    const rank = rankOf(cut);
    const last = this.lastKnown(rank);
    if (this.known[last]?.rank !== rank) this.known.splice(last + 1, 0, { rank, cut });
    return rank;
  }
}

/** Not `sum`, whose callback costs the search for 1,000 cuts 48 ms. */
function rankOf(cut: Cut): number {
  let rank = 0;
  for (let i = 0; i < cut.length; i++) rank += cut[i];
  return rank;
}
