import { Column } from '../bytes';
import { createFormat } from '../input/formats';
import { type Keyer, PARTITION_PREFIX_BYTES } from '../keys/keyer';
import type { RecordPartitioner } from './assign';
import { numberReader } from './key-value';

/** Hadoop's HashPartitioner, or with a `hashField` its KeyFieldBasedPartitioner. */
export function hashPartitioner(keyer: Keyer, partitions: number): RecordPartitioner {
  const hasher = chooseHasher(keyer);
  return (batch) => {
    const hashOf = hasher(batch);
    return (index) => (hashOf(index) & 0x7fffffff) % partitions;
  };
}

function chooseHasher(keyer: Keyer): RecordPartitioner {
  const { reading } = keyer;
  if (reading.hashField) {
    const locate = createFormat(reading).locator(reading.hashField);
    const values = new Column();
    return ({ records }) => {
      values.bytes = records.bytes;
      values.count = 0;
      locate(records, values);
      return (index) => fold(0, values, values.start[index], values.end[index]);
    };
  }
  const type = reading.keys.length === 1 ? reading.keys[0].type : undefined;
  if (type === 'text') {
    const values = keyer.values(0);
    return () => (index) => fold(1, values, values.start[index], values.end[index]);
  }
  const numberAt = type === 'number' ? numberReader(keyer, 0) : undefined;
  return ({ keys, records }) =>
    (index) => {
      const value = numberAt?.(index);
      if (typeof value === 'bigint') return Number(BigInt.asIntN(32, value));
      if (value !== undefined && Number.isInteger(value)) return value | 0;
      const extraBytes = keyer.untied ? 1 + records.end[index] - records.start[index] : Number(keyer.flagged);
      return fold(1, keys, keys.start[index] + PARTITION_PREFIX_BYTES, keys.end[index] - extraBytes);
    };
}

/** Java's `31 * hash + byte`, over signed bytes. */
function fold(hash: number, { bytes }: Column, start: number, end: number): number {
  const { view } = bytes;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + view.getInt8(at)) | 0;
  return hash;
}
