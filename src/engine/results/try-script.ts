import { greatest, least } from 'd3-array';
import type { InputSchema } from '../base/input-schema';
import type { KeyText } from '../base/key';
import { scriptPartitioner } from '../partition/script';
import type { Platform } from '../platform/platform';
import { KeyEncoder } from '../records/keys/key-encoder';
import { Batch } from '../records/sort/batch';
import { endOfTie } from '../records/sort/reducer';

export interface ScriptTrial {
  reading: InputSchema;
  records: Uint8Array[];
  script: string;
  partitions: number;
}

export interface TrialResult {
  /** Of each record. */
  parts: number[];
  /** The first two keys of which the later gets an earlier part. */
  disorder?: { key: KeyText; part: number }[];
}

/** Deals some records to parts as a job would, and fails as a job would. */
export async function tryScript(
  { reading, records, ...script }: ScriptTrial,
  platform: Platform,
): Promise<TrialResult> {
  const encoder = new KeyEncoder(reading);
  const partitioner = await scriptPartitioner(encoder, script, platform);
  const batch = new Batch();
  for (const record of records) batch.add(record);
  encoder.encode(batch);
  const partitionOf = partitioner(batch);
  const parts = records.map((_, index) => partitionOf(index));

  const order = encoder.order.sort(batch.keys);
  const partOf = (id: number): number => parts[id];
  for (let at = 0, highest: number | undefined; at < order.length;) {
    const tie = order.subarray(at, (at = endOfTie(batch.keys, order, at)));
    const lowest = least(tie, partOf) ?? tie[0];
    if (highest !== undefined && parts[lowest] < parts[highest]) {
      const disorder = [highest, lowest].map((id) => ({ key: encoder.shownKeyOf(records[id]), part: parts[id] }));
      return { parts, disorder };
    }
    highest = greatest(tie, partOf);
  }
  return { parts };
}
