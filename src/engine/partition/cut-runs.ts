import type { KeyText } from '../base/key';
import type { Partitioning } from '../base/partitioning';
import { type KeyEncoder, PARTITION_PREFIX_BYTES, UNREADABLE } from '../records/keys/key-encoder';
import { SortPosition } from '../runs/sort-position';
import { assignsByRecord, SKIPPED_PARTITION } from './assign';
import { balance, evenRank, middleFirst } from './balanced';
import type { KeySpace } from './key-space';
import { boundaryBetween, encodeBoundaries } from './range';

export interface Ranges {
  /** The rank at which each part but the first starts. */
  starts: number[];
  boundaries: KeyText[];
}

/** Finds where each partition starts. `encoder` has no extras. */
export async function cutRuns(space: KeySpace, encoder: KeyEncoder, partitioning: Partitioning): Promise<Ranges> {
  const { partitions } = partitioning;
  const even = Array.from({ length: partitions - 1 }, (_, i) => evenRank(i + 1, space.count, partitions));
  switch (partitioning.partitioner) {
    case 'balanced': {
      if (partitioning.spreadHotKeys) return nameStarts(space, encoder, cutEvenly(space, partitions).starts);
      return nameStarts(space, encoder, await balance(space.count, partitions, (rank) => space.groupAt(rank)));
    }
    case 'range': {
      const { boundaries, spreadHotKeys } = partitioning;
      const keys = encodeBoundaries(encoder, boundaries, spreadHotKeys);
      const before = await space.ranksOf(keys.map((key) => SortPosition.before(key)));
      if (!spreadHotKeys) return { boundaries, starts: before };
      // Among the records that equal a boundary, as near to equal parts as they allow.
      const after = await space.ranksOf(keys.map((key) => space.reader.positionAfter(key)));
      return { boundaries, starts: even.map((rank, i) => Math.max(before[i], Math.min(rank, after[i]))) };
    }
    case 'hash':
    case 'script':
      return { boundaries: [], starts: await space.ranksOf(even.map((_, i) => SortPosition.before(prefixOf(i + 1)))) };
  }
}

/** Equal parts, for an order that has no keys to name. */
export function cutEvenly({ count }: KeySpace, partitions: number): Ranges {
  const starts = Array.from({ length: partitions }, (_, number) => evenRank(number, count, partitions));
  return { starts: [...new Set(starts)].slice(1), boundaries: [] };
}

/** Spells each start as a boundary. One that is too long to spell whole moves to where its beginning cuts. */
async function nameStarts(space: KeySpace, encoder: KeyEncoder, ranks: number[]): Promise<Ranges> {
  const named: { rank: number; boundary: KeyText }[] = [];
  for (const number of middleFirst(0, ranks.length)) {
    const rank = ranks[number];
    const { boundary, exact } = boundaryBetween(
      encoder,
      () => space.recordAt(rank - 1),
      space.recordAt(rank),
      ranks.length,
    );
    named[number] = {
      boundary,
      rank: exact ? rank : (await space.ranksOf([SortPosition.before(encoder.encodeText(boundary))]))[0],
    };
  }
  let last = 0;
  const kept = named.filter(({ rank }) => rank > last && rank < space.count && (last = rank));
  return { starts: kept.map(({ rank }) => rank), boundaries: kept.map(({ boundary }) => boundary) };
}

/** The rank at which the records for `_skipped` start. They sort after all others. */
export async function firstSkipped(space: KeySpace, partitioning: Partitioning): Promise<number> {
  const key = assignsByRecord(partitioning) ? prefixOf(SKIPPED_PARTITION) : Uint8Array.of(UNREADABLE);
  return (await space.ranksOf([SortPosition.before(key)]))[0];
}

function prefixOf(partition: number): Uint8Array {
  const prefix = new Uint8Array(PARTITION_PREFIX_BYTES);
  new DataView(prefix.buffer).setUint16(0, partition);
  return prefix;
}
