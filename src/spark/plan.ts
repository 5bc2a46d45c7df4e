import type { Newline } from '../engine/input/format';
import { bomOf, loadEncoder } from '../engine/input/encoding';
import type { InputFile } from '../engine/input/input-set';
import { CR, LF } from '../engine/input/search';
import { MAX_RECORD_BYTES } from '../engine/limits';
import { sum } from '../engine/merge/run';
import { type JobOptions, sizeInBytes } from '../engine/options';
import type { Partitioning } from '../engine/partition/partitioning';
import type { Reading } from '../engine/reading';

/** A file's title rows and header must lie in its first block. */
const MIN_SPLIT_BYTES = 64 * 1024;
/** Below this, starting a task costs more than running it. */
const SMALL_SPLIT_BYTES = 4 * 2 ** 20;
/** Spark's own default. */
const LARGE_SPLIT_BYTES = 128 * 2 ** 20;
const USUAL_BLOCKS = 16;
/** A `splitSize` that was tuned on a small sample must not make millions of tasks. */
const MAX_BLOCKS = 50_000;

/** Spark cuts lines off at this length, which no record and its CR reach. */
export const CUT_LINE_BYTES = MAX_RECORD_BYTES + 2;

/** Blocks are the stretches that Spark cuts files into. They are numbered through all the files, in input order. */
export interface PlannedFile extends InputFile {
  firstBlock: number;
}

/** What the start of the input showed. */
export interface Guessed {
  reading: Reading;
  preamble: Uint8Array;
  /** The first file that is not empty. Its title rows are in `preamble`. */
  firstFile: number;
}

/** All that a task knows of its job. Plain data. */
export interface Plan {
  reading: Reading;
  partitioning: Partitioning;
  unique: boolean;
  files: PlannedFile[];
  firstFile: number;
  splitBytes: number;
  /** What starts each part, as it is written, in base64. */
  head: string;
  /** The reducer after the parts' writes `_skipped`, and the one after that passes the map's notes on. */
  parts: number;
  /** Encoded keys without a prefix, in base64. */
  boundaries: string[];
}

/** The plan, but for its boundaries. */
export async function planJob(
  options: JobOptions,
  partitioning: Partitioning,
  { reading, preamble, firstFile }: Guessed,
  inputs: readonly InputFile[],
): Promise<Plan> {
  const splitBytes = splitBytesFor(options, inputs);
  let blocks = 0;
  const files = inputs.map(({ name, bytes }): PlannedFile => {
    const firstBlock = blocks;
    blocks += Math.floor(bytes / splitBytes) + 1;
    return { name, bytes, firstBlock };
  });
  const encode = await loadEncoder(reading);
  return {
    reading,
    partitioning,
    unique: options.unique ?? false,
    files,
    firstFile,
    splitBytes,
    head: Buffer.concat([bomOf(reading), encode?.(preamble) ?? preamble]).toString('base64'),
    parts: partitioning.partitions,
    boundaries: [],
  };
}

/** It depends on the input alone, so that a sample, and with it the boundaries, is the same on any cluster. */
function splitBytesFor({ splitSize }: JobOptions, inputs: readonly InputFile[]): number {
  const total = sum(inputs, ({ bytes }) => bytes);
  const usual = Math.min(Math.max(total / USUAL_BLOCKS, SMALL_SPLIT_BYTES), LARGE_SPLIT_BYTES);
  const wanted = splitSize === undefined ? usual : sizeInBytes(splitSize);
  return Math.ceil(Math.max(wanted, MIN_SPLIT_BYTES, total / MAX_BLOCKS));
}

/** The index of the file that holds a block. */
export function fileOf({ files }: Plan, block: number): number {
  let [low, high] = [0, files.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (files[middle].firstBlock <= block) low = middle;
    else high = middle;
  }
  return low;
}

/** Spark inflates such a file, and reads it as one block. */
export function isGzipName(name: string): boolean {
  return name.endsWith('.gz');
}

export function newlineOf({ eol }: Reading): Newline {
  return eol === '\r' ? CR : LF;
}
