import { parseJsonBoundaries } from '../base/boundary-text';
import { concat, decodeUtf8, encodeUtf8, isUtf8, startsWith, viewOf } from '../base/bytes';
import { badOption, quote, SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { KeyText } from '../base/key';
import { MAX_PARTITIONS, MAX_RECORD_BYTES } from '../base/limits';
import type { JobOptions } from '../base/options';
import { partitionerOf } from '../base/partitioning';
import type { Report } from '../base/report';
import type { Platform } from '../platform/platform';
import {
  badBoundaryFile,
  DataInput,
  intBytes,
  isSequenceFile,
  readSequenceFile,
  type SequenceFile,
  textBytes,
  writeSequenceFile,
} from './sequence-file';

const INT = 'org.apache.hadoop.io.IntWritable';
const LONG = 'org.apache.hadoop.io.LongWritable';
const TEXT = 'org.apache.hadoop.io.Text';

export const MAX_BOUNDARY_FILE_BYTES = MAX_RECORD_BYTES;

/** `hadoop` writes whole numbers as IntWritable if the job's keys all fit one; `hadoop-long` never does. */
export type BoundaryFileKind = 'json' | 'hadoop' | 'hadoop-long';

export function exportBoundaries(report: Report, kind: BoundaryFileKind): Uint8Array {
  checkExportable(report.options, report.reading, kind);
  if (kind === 'json') return encodeUtf8(`${JSON.stringify(report.boundaries, null, 2)}\n`);
  const boundaries = report.boundaries.flat();
  const isText = report.reading.keys[0].type === 'text';
  const file = isText ? asText(boundaries) : asNumbers(boundaries, kind === 'hadoop' && fitsInt(report));
  const repeat = file.keys.findIndex((key, index) => index > 0 && startsWith(key, file.keys[index - 1]));
  if (repeat >= 0) throw notForHadoop(`the boundary ${quote(boundaries[repeat])} repeats`);
  return writeSequenceFile(file);
}

/** The refusals that are known before a job runs. */
export function checkExportable(options: JobOptions, { keys }: InputSchema, kind: BoundaryFileKind): void {
  const partitioner = partitionerOf(options);
  if (partitioner === 'hash' || partitioner === 'script') {
    throw badOption('partitioner', `The ${partitioner} partitioner has no boundaries to export.`);
  }
  if (kind === 'json') return;
  if (keys.length !== 1) throw notForHadoop(`this job has ${keys.length} keys`);
  const [{ type, descending }] = keys;
  if (descending) throw notForHadoop('this key is descending');
  if (type !== 'number' && type !== 'text') throw notForHadoop(`this key's type is ${type}`);
}

function notForHadoop(problem: string): SortError {
  return new SortError(
    'bad-boundaries',
    `A _partition.lst holds strictly ascending whole numbers or text for one key, but ${problem}. Export JSON instead.`,
  );
}

function wholeNumber(key: KeyText | null): bigint | undefined {
  const text = String(key).trim();
  return /^[+-]?\d+$/.test(text) ? BigInt(text) : undefined;
}

function fitsInt({ boundaries, parts, distribution }: Report): boolean {
  const ends = parts.flatMap((part) => [part.firstKey, part.lastKey]);
  return [...boundaries, ...ends, ...distribution.map(({ key }) => key)]
    .map(wholeNumber)
    .every((value) => value === undefined || BigInt.asIntN(32, value) === value);
}

function asNumbers(boundaries: string[], asInt: boolean): SequenceFile {
  const keys = boundaries.map((boundary) => {
    const value = wholeNumber(boundary);
    if (value === undefined) throw notForHadoop(`the boundary ${quote(boundary)} is not a plain whole number`);
    if (BigInt.asIntN(64, value) !== value) throw notForHadoop(`the boundary ${quote(boundary)} needs over 64 bits`);
    if (asInt) return intBytes(Number(value));
    return concat([value >> 32n, value].map((half) => intBytes(Number(BigInt.asIntN(32, half)))));
  });
  return { keyClass: asInt ? INT : LONG, keys };
}

function asText(boundaries: string[]): SequenceFile {
  const keys = boundaries.map((boundary) => {
    // A report cannot spell bytes that are not UTF-8, and their stand-in sorts elsewhere.
    if (/[\uFFFD\p{Surrogate}]/u.test(boundary)) throw notForHadoop(`the boundary ${quote(boundary)} is not UTF-8`);
    return textBytes(boundary);
  });
  return { keyClass: TEXT, keys };
}

/** The boundaries in a JSON list, a `_report.json` or a `_partition.lst`. The content decides which; `name` is for messages. */
export function importBoundaries(bytes: Uint8Array, name: string, platform: Platform): KeyText[] {
  if (bytes.length > MAX_BOUNDARY_FILE_BYTES) {
    throw badBoundaryFile(name, `it is larger than ${MAX_BOUNDARY_FILE_BYTES / 2 ** 20} MiB`);
  }
  if (isSequenceFile(bytes)) return fromHadoop(readSequenceFile(bytes, name, platform), name);
  const boundaries = isUtf8(bytes) ? parseJsonBoundaries(new TextDecoder().decode(bytes)) : undefined;
  if (!boundaries) throw badBoundaryFile(name, 'it is neither a SequenceFile nor a whole list of keys in UTF-8 JSON');
  if (boundaries.length >= MAX_PARTITIONS) throw badBoundaryFile(name, `it makes more than ${MAX_PARTITIONS} parts`);
  return boundaries;
}

function fromHadoop({ keyClass, keys }: SequenceFile, name: string): string[] {
  if (![INT, LONG, TEXT].includes(keyClass)) {
    throw badBoundaryFile(name, `its keys are ${quote(keyClass)}, not IntWritable, LongWritable or Text`);
  }
  return keys.map((bytes) => {
    const key = new DataInput(bytes, name);
    const value = keyClass === INT ? key.int() : keyClass === LONG ? viewOf(key.take(8)).getBigInt64(0) : key.counted();
    if (!key.done) key.fail();
    if (typeof value !== 'object') return String(value);
    return isUtf8(value) ? decodeUtf8(value) : key.fail('one of its keys is not UTF-8');
  });
}
