import os from 'node:os';
import path from 'node:path';
import { type JobOptions, sizeInBytes } from './options';

/** A split, its keys and its sorted copy should fit the CPU's second-level cache together. */
export const CACHE_SIZED_BYTES = 2 ** 20;
/** Larger splits gain nothing, and their offsets must fit 32 bits. */
const MAX_SPLIT_BYTES = 64 * 2 ** 20;
const MAX_DEFAULT_MEMORY = 2 * 2 ** 30;
const MAX_DEFAULT_THREADS = 8;

/** The options that decide how a job is done, and never what it writes. Sizes are in bytes. */
export interface Settings {
  memory: number;
  splitSize: number;
  mergeFactor: number;
  reduceBufferPercent: number;
  threads: number;
  tempDir: string;
}

export function threadsOf(options: JobOptions): number {
  return options.threads ?? Math.min(os.availableParallelism(), MAX_DEFAULT_THREADS);
}

export function resolveSettings(options: JobOptions, inputBytes = Infinity): Settings {
  const ram = Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
  const splitSize = sizeInBytes(options.splitSize ?? Math.min(Math.ceil(inputBytes / 8), CACHE_SIZED_BYTES));
  return {
    memory: sizeInBytes(options.memory ?? Math.min(ram / 4, MAX_DEFAULT_MEMORY)),
    splitSize: Math.max(1, Math.min(splitSize, MAX_SPLIT_BYTES)),
    mergeFactor: options.mergeFactor ?? 64,
    reduceBufferPercent: options.reduceBufferPercent ?? 1,
    threads: threadsOf(options),
    tempDir: path.resolve(options.tempDir ?? os.tmpdir()),
  };
}
