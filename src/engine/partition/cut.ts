import type { Run, Segment } from '../merge/run';
import type { Mark, RunReader } from '../merge/run-reader';
import { Share } from '../merge/share';

/** A point in the full order, as the number of records before it in each run. */
export type Cut = number[];

/** The runs that a partitioner cuts, between `start` and `end`. */
export interface Cuttable {
  runs: readonly Run[];
  reader: RunReader;
  start: Cut;
  end: Cut;
  /** Awaited between cuts, so that a cancel is heard. */
  breathe(): Promise<void>;
}

/** Not `sum`, whose callback costs the search for 1,000 cuts 48 ms. */
export function rankOf(cut: Cut): number {
  let rank = 0;
  for (let i = 0; i < cut.length; i++) rank += cut[i];
  return rank;
}

export function segmentsBetween(runs: readonly Run[], low: Cut, high: Cut): Segment[] {
  return runs.map((run, i) => ({ run, from: low[i], to: high[i] }));
}

/** The cut just after a mark, known to lie between `low` and `high`. */
export function cutAt({ runs, reader }: Pick<Cuttable, 'runs' | 'reader'>, low: Cut, high: Cut, mark: Mark): Cut {
  const cut = low.slice();
  const share = new Share();
  for (let i = 0; i < runs.length; i++) {
    const length = high[i] - low[i];
    if (length === 0) continue;
    cut[i] = reader.search(runs[i], low[i], high[i], mark, low[i] + share.of(length));
    share.note(cut[i] - low[i], length);
  }
  return cut;
}

/** The record with exactly `rank` records before it, and the cut in front of it. It lies between `low` and `high`. */
export function selectRank(space: Cuttable, low: Cut, high: Cut, rank: number): { cut: Cut; run: Run; index: number } {
  const { runs, reader } = space;
  for (let round = 0; ; round++) {
    const left = rankOf(high) - rankOf(low);
    // Guess by interpolation, which is right at once for sorted input and nearly so for shuffled. Halving bounds the rest.
    const fraction = round >= 3 && round % 2 === 1 ? 0.5 : (rank - rankOf(low) + 0.5) / left;
    let pivot = 0;
    for (let skip = Math.floor(fraction * left); skip >= high[pivot] - low[pivot]; pivot++)
      skip -= high[pivot] - low[pivot];
    const index = low[pivot] + Math.floor(fraction * (high[pivot] - low[pivot]));
    const mark = reader.mark(runs[pivot], index);
    const through = cutAt(space, low, high, mark);
    const before = through.with(pivot, index);
    const found = rankOf(before);
    if (found === rank) return { cut: before, run: runs[pivot], index };
    if (found < rank) low = through;
    else high = before;
  }
}

/** Finds `count` cuts that are in order. The middle one comes first, and narrows the search for those on each side. */
export async function findCuts(
  space: Cuttable,
  count: number,
  find: (number: number, low: Cut, high: Cut) => Cut,
): Promise<Cut[]> {
  const between = async (from: number, to: number, low: Cut, high: Cut): Promise<Cut[]> => {
    if (from === to) return [];
    const middle = (from + to) >> 1;
    const cut = find(middle, low, high);
    await space.breathe();
    return [...(await between(from, middle, low, cut)), cut, ...(await between(middle + 1, to, cut, high))];
  };
  return between(0, count, space.start, space.end);
}
