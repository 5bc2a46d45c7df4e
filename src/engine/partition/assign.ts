import type { Keyer } from '../keys/keyer';
import type { Reading } from '../reading';
import type { Batch } from '../sort/batch';
import { hashPartitioner } from './hash';
import type { Partitioning } from './partitioning';
import { scriptPartitioner } from './script';

/** Given a batch that its keyer has just encoded, returns a function from a record's index to its partition. */
export type RecordPartitioner = (batch: Batch) => (index: number) => number;

/** Sorts after every real partition. */
export const SKIPPED_PARTITION = 0xffff;

/** Whether partitions are computed for each record, and not searched in the sorted runs. */
export function assignsByRecord({ partitioner }: Partitioning): boolean {
  return partitioner === 'hash' || partitioner === 'script';
}

/** Whether records with an unreadable key belong in `_skipped`, and not in a part. */
export function skipsUnreadable({ format, keys }: Reading): boolean {
  return format === 'numbers' && keys.length === 1;
}

/** Returns what writes each record's partition in front of its key, if the partitioner works that way. */
export async function loadAssigner(
  keyer: Keyer,
  partitioning: Partitioning,
): Promise<((batch: Batch) => void) | undefined> {
  if (!assignsByRecord(partitioning)) return undefined;
  const partitioner =
    partitioning.partitioner === 'script'
      ? await scriptPartitioner(keyer, partitioning.script, partitioning.partitions)
      : hashPartitioner(keyer, partitioning.partitions);
  const skips = skipsUnreadable(keyer.reading);
  return (batch) => {
    const partitionOf = partitioner(batch);
    const { keys, unreadable } = batch;
    for (let index = 0, skipped = 0; index < keys.count; index++) {
      const isSkipped = skips && skipped < unreadable.length && unreadable[skipped] === index;
      if (isSkipped) skipped++;
      keys.bytes.view.setUint16(keys.start[index], isSkipped ? SKIPPED_PARTITION : partitionOf(index));
    }
  };
}
