import { Column } from '../base/bytes';
import { createFormat } from '../records/formats/create-format';
import { type KeyEncoder, numberReader, PARTITION_PREFIX_BYTES } from '../records/keys/key-encoder';
import type { Batch } from '../records/sort/batch';

/** Given a batch that its encoder has just encoded, returns a function from a record's index to its partition. */
export type RecordPartitioner = (batch: Batch) => (index: number) => number;

/** Hadoop's HashPartitioner, or with a `hashField` its KeyFieldBasedPartitioner. */
export function hashPartitioner(encoder: KeyEncoder, partitions: number): RecordPartitioner {
  const hasher = chooseHasher(encoder);
  return (batch) => {
    const hashOf = hasher(batch);
    return (index) => (hashOf(index) & 0x7fffffff) % partitions;
  };
}

function chooseHasher(encoder: KeyEncoder): RecordPartitioner {
  const { reading } = encoder;
  if (reading.hashField) {
    const locate = createFormat(reading).locator(reading.hashField);
    const values = new Column();
    return ({ records }) => {
      locate(records, values);
      return (index) => fold(0, values, values.start[index], values.end[index]);
    };
  }
  const type = reading.keys.length === 1 ? reading.keys[0].type : undefined;
  if (type === 'text') {
    const values = encoder.values(0);
    return () => (index) => fold(1, values, values.start[index], values.end[index]);
  }
  const numberAt = type === 'number' ? numberReader(encoder, 0) : undefined;
  return ({ keys, records }) =>
    (index) => {
      const value = numberAt?.(index);
      if (typeof value === 'bigint') return Number(BigInt.asIntN(32, value));
      if (value !== undefined && Number.isInteger(value)) return value | 0;
      const extraBytes = encoder.untied ? 1 + records.end[index] - records.start[index] : Number(encoder.flagged);
      return fold(1, keys, keys.start[index] + PARTITION_PREFIX_BYTES, keys.end[index] - extraBytes);
    };
}

/** Java's `31 * hash + byte`, over signed bytes. */
function fold(hash: number, { bytes }: Column, start: number, end: number): number {
  const { view } = bytes;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + view.getInt8(at)) | 0;
  return hash;
}
