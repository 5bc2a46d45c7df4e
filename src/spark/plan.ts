import { sum } from 'd3-array';
import {
  type InputSchema,
  type JobOptions,
  MAX_RECORD_BYTES,
  type Partitioning,
  type Platform,
  sizeInBytes,
} from '../engine';
import {
  assignsByRecord,
  bomOf,
  firstNot,
  type InputFile,
  loadEncoder,
  resolveReduction,
  type Setup,
  type TaskOptions,
} from '../engine/stages';
import { localPath } from './uri';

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
  /** Its path on a worker, if Node can read any stretch of it there. */
  location?: string;
}

/** What the start of the input showed. */
export interface Guessed {
  reading: InputSchema;
  preamble: Uint8Array;
  packing: Setup['packing'];
  /** The first file that is not empty. Its title rows are in `preamble`. */
  firstFile: number;
}

/** All that a task knows of its job. Plain data. */
export interface Plan extends Setup {
  options: TaskOptions;
  files: PlannedFile[];
  firstFile: number;
  splitBytes: number;
  blocks: number;
  /** What starts each part, as it is written, in base64. */
  head: string;
  /** The reducer after the parts' writes `_skipped`, and the one after that passes the map's notes on. */
  parts: number;
  /** The folder that reducers write in, if it is a path on every worker. Otherwise Spark writes their text. */
  partsFolder?: string;
  /** Encoded keys, in base64. */
  boundaries: string[];
}

/** The plan, but for its boundaries. */
export async function planJob(
  options: JobOptions,
  partitioning: Partitioning,
  { reading, preamble, packing, firstFile }: Guessed,
  inputs: readonly (InputFile & { path: string })[],
  platform: Platform,
): Promise<Plan> {
  const splitBytes = splitBytesFor(options, inputs);
  const { memory, mergeFactor, reduceBufferPercent } = options;
  let blocks = 0;
  const files = inputs.map(({ name, bytes, path }): PlannedFile => {
    const firstBlock = blocks;
    blocks += Math.floor(bytes / splitBytes) + 1;
    return { name, bytes, firstBlock, location: isGzipName(name) ? undefined : localPath(path) };
  });
  const encode = await loadEncoder(reading, platform);
  return {
    reading,
    partitioning,
    reduction: resolveReduction(options, partitioning),
    packing: assignsByRecord(partitioning) ? undefined : packing,
    isLarge: splitBytes >= SMALL_SPLIT_BYTES && blocks > inputs.length,
    options: { memory, mergeFactor, reduceBufferPercent },
    files,
    firstFile,
    splitBytes,
    blocks,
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

/** Whether the tasks read the files themselves. Otherwise Spark pipes them the lines. */
export function tasksReadFiles({ files }: Plan): boolean {
  return files.every(({ location }) => location !== undefined);
}

/** The index of the file that holds a block. */
export function fileOf({ files }: Plan, block: number): number {
  return firstNot(files.length, (file) => files[file].firstBlock <= block) - 1;
}

/** Spark inflates such a file, and reads it as one block. */
export function isGzipName(name: string): boolean {
  return name.endsWith('.gz');
}
