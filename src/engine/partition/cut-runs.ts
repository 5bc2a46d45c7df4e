import { type Keyer, PARTITION_PREFIX_BYTES, UNREADABLE } from '../keys/keyer';
import { Mark } from '../merge/run-reader';
import type { KeyText } from '../reading';
import { assignsByRecord, SKIPPED_PARTITION } from './assign';
import { balance, evenRank, middleFirst } from './balanced';
import type { KeySpace } from './key-space';
import type { Partitioning } from './partitioning';
import { boundaryBetween, encodeBoundaries } from './range';

export interface Ranges {
  /** The rank at which each part but the first starts. */
  starts: number[];
  boundaries: KeyText[];
}

/** Finds where each partition starts. `keyer` has no extras. */
export async function cutRuns(space: KeySpace, keyer: Keyer, partitioning: Partitioning): Promise<Ranges> {
  const { partitions } = partitioning;
  const even = Array.from({ length: partitions - 1 }, (_, i) => evenRank(i + 1, space.count, partitions));
  switch (partitioning.partitioner) {
    case 'balanced': {
      if (partitioning.spreadHotKeys) return nameStarts(space, keyer, [...new Set(even)].filter(Boolean));
      return nameStarts(space, keyer, await balance(space.count, partitions, (rank) => space.groupAt(rank)));
    }
    case 'range': {
      const { boundaries, spreadHotKeys } = partitioning;
      const keys = encodeBoundaries(keyer, boundaries, spreadHotKeys);
      const before = await space.ranksOf(keys.map((key) => Mark.before(key)));
      if (!spreadHotKeys) return { boundaries, starts: before };
      // Among the records that equal a boundary, as near to equal parts as they allow.
      const after = await space.ranksOf(keys.map((key) => space.reader.markAfter(key)));
      return { boundaries, starts: even.map((rank, i) => Math.max(before[i], Math.min(rank, after[i]))) };
    }
    case 'hash':
    case 'script':
      return { boundaries: [], starts: await space.ranksOf(even.map((_, i) => Mark.before(prefixOf(i + 1)))) };
  }
}

/** Spells each start as a boundary. One that is too long to spell whole moves to where its beginning cuts. */
async function nameStarts(space: KeySpace, keyer: Keyer, ranks: number[]): Promise<Ranges> {
  const named: { rank: number; boundary: KeyText }[] = [];
  for (const number of middleFirst(0, ranks.length)) {
    const rank = ranks[number];
    const { boundary, exact } = boundaryBetween(
      keyer,
      () => space.recordAt(rank - 1),
      space.recordAt(rank),
      ranks.length,
    );
    named[number] = {
      boundary,
      rank: exact ? rank : (await space.ranksOf([Mark.before(keyer.encodeText(boundary))]))[0],
    };
  }
  let last = 0;
  const kept = named.filter(({ rank }) => rank > last && rank < space.count && (last = rank));
  return { starts: kept.map(({ rank }) => rank), boundaries: kept.map(({ boundary }) => boundary) };
}

/** The rank at which the records for `_skipped` start. They sort after all others. */
export async function firstSkipped(space: KeySpace, partitioning: Partitioning): Promise<number> {
  const key = assignsByRecord(partitioning) ? prefixOf(SKIPPED_PARTITION) : Uint8Array.of(UNREADABLE);
  return (await space.ranksOf([Mark.before(key)]))[0];
}

function prefixOf(partition: number): Uint8Array {
  const prefix = new Uint8Array(PARTITION_PREFIX_BYTES);
  new DataView(prefix.buffer).setUint16(0, partition);
  return prefix;
}
