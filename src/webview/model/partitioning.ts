import type { PartitionerName } from '../../engine';
import type { PlacedKey } from '../../engine/browse';
import type { Changes, JobView } from '../../protocol';

/** Parts take turns at this many colours. */
export const COLOURS = 12;

export const colourOf = (part: number): string => `colour-${part % COLOURS}`;

/** How a job deals records to parts: as it ran, or as the user is changing it. */
export interface Partitioning {
  partitioner: PartitionerName;
  partitions: number;
  /** For `balanced`, where they are expected. Empty for `hash` and `script`. */
  boundaries: readonly PlacedKey[];
  hashField: string;
  spreadHotKeys: boolean;
}

export const hasRanges = ({ partitioner }: Partitioning): boolean => ['balanced', 'range'].includes(partitioner);

export function partitioningOf({ report, chart, parts }: JobView): Partitioning {
  return {
    partitioner: report?.options.partitioner ?? 'balanced',
    // Repeated keys can leave `balanced` with fewer parts than were asked for.
    partitions: Math.max(parts.length, Number(report?.options.partitions) || 0),
    boundaries: chart?.boundaries ?? [],
    hashField: String(report?.options.hashField ?? ''),
    spreadHotKeys: report?.options.spreadHotKeys ?? false,
  };
}

/** Sets every option about parts, so that none is left over from another partitioner. */
export function changesFor(partitioning: Partitioning): Changes {
  const { partitioner, partitions, boundaries, hashField, spreadHotKeys } = partitioning;
  const isRange = partitioner === 'range' && boundaries.length > 0;
  return {
    partitioner: partitioner === 'range' && !isRange ? 'balanced' : partitioner,
    partitions: isRange ? null : partitions,
    boundaries: isRange ? boundaries.map(({ key }) => key) : null,
    hashField: (partitioner === 'hash' && hashField) || null,
    spreadHotKeys: (hasRanges(partitioning) && spreadHotKeys) || null,
  };
}
