import { type Keyer, PARTITION_PREFIX_BYTES, UNREADABLE } from '../keys/keyer';
import { Mark } from '../merge/run-reader';
import { assignsByRecord, SKIPPED_PARTITION } from './assign';
import { cutBalanced, type Ranges } from './balanced';
import { type Cut, cutAt, type Cuttable } from './cut';
import type { Partitioning } from './partitioning';
import { cutAtKeys, cutWithinKeys, encodeBoundaries } from './range';

/** Finds where each partition starts in each run. */
export async function cutRuns(space: Cuttable, keyer: Keyer, partitioning: Partitioning): Promise<Ranges> {
  switch (partitioning.partitioner) {
    case 'balanced':
      return cutBalanced(space, keyer, partitioning.partitions, partitioning.spreadHotKeys);
    case 'range': {
      const { boundaries, spreadHotKeys } = partitioning;
      const keys = encodeBoundaries(keyer, boundaries, spreadHotKeys);
      return { boundaries, cuts: await (spreadHotKeys ? cutWithinKeys : cutAtKeys)(space, keys) };
    }
    case 'hash':
    case 'script': {
      const prefixes = Array.from({ length: partitioning.partitions - 1 }, (_, i) => prefixOf(i + 1));
      return { boundaries: [], cuts: await cutAtKeys(space, prefixes) };
    }
  }
}

/** Where the records for `_skipped` start. They sort after all others. */
export function cutBeforeSkipped(space: Cuttable, partitioning: Partitioning): Cut {
  const key = assignsByRecord(partitioning) ? prefixOf(SKIPPED_PARTITION) : Uint8Array.of(UNREADABLE);
  return cutAt(space, space.start, space.end, Mark.before(key));
}

function prefixOf(partition: number): Uint8Array {
  const prefix = Buffer.alloc(PARTITION_PREFIX_BYTES);
  prefix.writeUInt16BE(partition);
  return prefix;
}
