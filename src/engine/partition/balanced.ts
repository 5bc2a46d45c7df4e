import type { Keyer } from '../keys/keyer';
import type { Run } from '../merge/run';
import { BEFORE_EQUALS } from '../merge/run-reader';
import type { KeyText } from '../reading';
import { type Cut, type Cuttable, findCuts, rankOf, selectRank } from './cut';

export interface Ranges {
  cuts: Cut[];
  boundaries: KeyText[];
}

/** The rank at which part `number` starts when all parts are equal. */
export function evenRank(number: number, records: number, partitions: number): number {
  return Math.floor((number * records) / partitions);
}

/**
 * Puts boundary i at the key of rank ⌊i·n/partitions⌋, found in the sorted runs, so it is exact. A boundary that would
 * leave the part before it empty is dropped.
 */
export async function cutBalanced(space: Cuttable, keyer: Keyer, partitions: number, spread: boolean): Promise<Ranges> {
  const { runs, reader } = space;
  const records = rankOf(space.end);
  const ranks = [...new Set(Array.from({ length: partitions }, (_, i) => evenRank(i, records, partitions)))].slice(1);
  const starts: { cut: Cut; run: Run; index: number }[] = [];
  await findCuts(space, ranks.length, (number, low, high) => {
    const { cut: exact, run, index } = selectRank(space, low, high, ranks[number]);
    const mark = reader.mark(run, index);
    mark.ordinal = BEFORE_EQUALS;
    // Unless it is spread, a key moves whole to the part that it starts. Most runs do not hold it at all.
    const cut = spread ? exact : exact.map((at, i) => reader.search(runs[i], space.start[i], at, mark, at));
    starts[number] = { cut, run, index };
    return exact;
  });
  const kept = starts.filter(({ cut }, number) => rankOf(cut) > rankOf(starts[number - 1]?.cut ?? space.start));
  return {
    cuts: kept.map(({ cut }) => cut),
    boundaries: kept.map(({ run, index }) => keyer.boundaryOf(reader.record(run, index))),
  };
}
