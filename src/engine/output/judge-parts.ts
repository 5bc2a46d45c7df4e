import { pairs, sum } from 'd3-array';
import { partName } from '../base/file-names';
import type { KeyText } from '../base/key';
import { isSkewed, type Partitioning } from '../base/partitioning';
import type { Report } from '../base/report';
import { counted, grouped } from '../base/wording';
import type { Survey } from '../partition/survey';
import type { KeyEncoder } from '../records/keys/key-encoder';

/** A part as it was written. `first` and `last` are whole records. */
export interface WrittenPart {
  records: number;
  length: number;
  checksum?: number;
  first?: Uint8Array;
  last?: Uint8Array;
}

/** Measures the parts: their shares, the first two that overlap, and their skew. `encoder` has no extras. */
export function judgeParts(
  written: readonly WrittenPart[],
  encoder: KeyEncoder,
  job: { partitioning: Partitioning; hotKeys: Survey['hotKeys'] },
): Pick<Report, 'parts' | 'overlap' | 'skew'> {
  const total = sum(written, ({ records }) => records);
  const textOf = (record: Uint8Array): KeyText => encoder.shownKeyOf(record);
  const parts = written.map(({ records, length, checksum = 0, first, last }, number) => ({
    name: partName(number),
    records,
    bytes: length,
    share: total && records / total,
    checksum: checksum.toString(16).padStart(8, '0'),
    firstKey: first ? textOf(first) : null,
    lastKey: last ? textOf(last) : null,
  }));

  const filled = written.flatMap(({ first, last }, number) =>
    first && last ? [{ name: partName(number), first, last }] : [],
  );
  const clash = pairs(filled).find(([a, b]) => encoder.compare(encoder.keyOf(a.last), encoder.keyOf(b.first)) > 0);
  const overlap = clash && {
    part: clash[0].name,
    lastKey: textOf(clash[0].last),
    nextPart: clash[1].name,
    firstKey: textOf(clash[1].first),
  };

  const largest = Math.max(...parts.map(({ records }) => records));
  const skew = {
    ratio: total && (largest * parts.length) / total,
    emptyParts: parts.filter(({ records }) => records === 0).map(({ name }) => name),
    hotKeys: job.hotKeys,
    remedy: remedyFor(job.partitioning, largest, total, job.hotKeys),
  };
  return { parts, overlap, skew };
}

function remedyFor(
  partitioning: Partitioning,
  largest: number,
  total: number,
  hotKeys: Survey['hotKeys'],
): Report['skew']['remedy'] {
  const { partitioner, partitions } = partitioning;
  if (!isSkewed(largest, total, partitions)) return undefined;
  const balanced = { partitioner: 'balanced', partitions, boundaries: null, hashField: null, script: null };
  const field = partitioning.partitioner === 'hash' ? partitioning.hashField : undefined;
  const cost =
    field === undefined
      ? ''
      : ` That gives up the grouping: the records of one ${JSON.stringify(field)} will no longer share a part.`;
  // A hot key stays whole under balanced boundaries, and so may leave one part half as large again.
  if (hotKeys.length > 0) {
    const { key, records } = hotKeys[0];
    const message = `The key ${JSON.stringify(key)} holds ${grouped(records)} of ${counted(total, 'record')}. Spread hot keys to even out the parts.${cost}`;
    return { message, options: { ...balanced, spreadHotKeys: true } };
  }
  if (partitioner === 'balanced') return undefined;
  return {
    message: `One part holds ${grouped(largest)} of ${counted(total, 'record')}. Use balanced boundaries to even out the parts.${cost}`,
    options: balanced,
  };
}
