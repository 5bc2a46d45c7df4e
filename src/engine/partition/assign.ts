import type { InputSchema } from '../base/input-schema';
import type { Partitioning } from '../base/partitioning';
import type { Platform } from '../platform/platform';
import type { KeyEncoder } from '../records/keys/key-encoder';
import type { Batch } from '../records/sort/batch';
import { hashPartitioner } from './hash';
import { scriptPartitioner } from './script';

/** Sorts after every real partition. */
export const SKIPPED_PARTITION = 0xffff;

/** Whether partitions are computed for each record, and not searched in the sorted runs. */
export function assignsByRecord({ partitioner }: Partitioning): boolean {
  return partitioner === 'hash' || partitioner === 'script';
}

/** Whether records with an unreadable key belong in `_skipped`, and not in a part. */
export function skipsUnreadable({ format, keys }: InputSchema): boolean {
  return format === 'numbers' && keys.length === 1;
}

/** Returns what writes each record's partition in front of its key, if the partitioner works that way. */
export async function loadAssigner(
  encoder: KeyEncoder,
  partitioning: Partitioning,
  platform: Platform,
): Promise<((batch: Batch) => void) | undefined> {
  if (!assignsByRecord(partitioning)) return undefined;
  const partitioner =
    partitioning.partitioner === 'script'
      ? await scriptPartitioner(encoder, partitioning, platform)
      : hashPartitioner(encoder, partitioning.partitions);
  const skips = skipsUnreadable(encoder.reading);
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
