import { badOption } from './errors';
import type { KeyText } from './key';
import { MAX_PARTITIONS } from './limits';
import { type JobOptions, type OptionName, PARTITION_OPTIONS, type PartitionerName } from './options';

const DEFAULT_PARTITIONS = 4;

/** A job's partitioner, with only the options that apply to it. */
export type Partitioning = { partitions: number } & (
  | { partitioner: 'balanced'; spreadHotKeys: boolean }
  | { partitioner: 'range'; spreadHotKeys: boolean; boundaries: KeyText[] }
  | { partitioner: 'hash'; hashField?: string | number }
  | { partitioner: 'script'; script: string }
);

/** For an output that is one text. */
export const ONE_PARTITION: Partitioning = { partitioner: 'balanced', partitions: 1, spreadHotKeys: false };

/** Settles the partitioner. Options of another one are dropped, since saved settings keep them. */
export function resolvePartitioning(options: JobOptions): Partitioning {
  const partitioning = choose(options);
  const clash = (['hashField', 'script', 'spreadHotKeys'] as const).find((name) => (partitioning as JobOptions)[name]);
  if (options.unique && clash) {
    throw badOption(clash, 'Duplicates cannot be dropped when equal keys may go to different parts.');
  }
  return partitioning;
}

/** The options, with those of the partitioner replaced by the ones that apply. */
export function withPartitioning(options: JobOptions, partitioning: Partitioning): JobOptions {
  const others = Object.entries(options).filter(([name]) => !PARTITION_OPTIONS.includes(name as OptionName));
  return { ...Object.fromEntries(others), ...partitioning };
}

/** The one that is named, or else that which the other options imply. */
export function partitionerOf({ partitioner, boundaries, script, hashField }: JobOptions): PartitionerName {
  if (partitioner) return partitioner;
  if (boundaries?.length) return 'range';
  if (script) return 'script';
  return hashField === undefined ? 'balanced' : 'hash';
}

function choose(options: JobOptions): Partitioning {
  const { partitions = DEFAULT_PARTITIONS, spreadHotKeys = false, hashField, script } = options;
  const partitioner = partitionerOf(options);
  switch (partitioner) {
    case 'balanced':
      return { partitioner, partitions, spreadHotKeys };
    case 'range': {
      const boundaries = checkedBoundaries(options);
      return { partitioner, partitions: boundaries.length + 1, spreadHotKeys, boundaries };
    }
    case 'hash':
      return { partitioner, partitions, hashField };
    case 'script':
      if (!script) throw badOption('script', 'The script partitioner needs a script.');
      return { partitioner, partitions, script };
  }
}

function checkedBoundaries({ boundaries, partitions }: JobOptions): KeyText[] {
  if (!boundaries) throw badOption('boundaries', 'The range partitioner needs boundaries.');
  const parts = boundaries.length + 1;
  if (parts > MAX_PARTITIONS) {
    throw badOption('boundaries', `${parts - 1} boundaries make more than the limit of ${MAX_PARTITIONS} parts.`);
  }
  if (partitions !== undefined && partitions !== parts) {
    throw badOption('partitions', `${parts - 1} boundaries make ${parts} parts, not ${partitions}.`);
  }
  return boundaries.map((boundary) => (Array.isArray(boundary) ? boundary.map(String) : String(boundary)));
}

/** Whether a part holds at least half as much again as the largest of the most even parts would. */
export function isSkewed(records: number, total: number, parts: number): boolean {
  return total > 0 && records >= 1.5 * Math.ceil(total / parts);
}
