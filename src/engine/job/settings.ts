import { type JobOptions, sizeInBytes } from '../base/options';
import type { Platform } from '../platform/platform';

/** A split, its keys and its sorted copy should fit the CPU's second-level cache together. */
export const CACHE_SIZED_BYTES = 2 ** 20;
/** Each run costs a search and a copy in every slice, so past this many it pays to leave the cache. */
const CHEAP_RUNS = 512;
export const MAX_DEFAULT_SPLIT_BYTES = 3 * CACHE_SIZED_BYTES;
/** A thread's buffers lie outside the budget, so splits grow only where they stay small beside its share of it. */
const SPLITS_IN_BUDGET_SHARE = 128;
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

/** `threads` is a ceiling: more threads than cores only cost time. */
export function threadsOf(options: JobOptions, { threads }: Platform): number {
  return threads ? Math.min(options.threads ?? MAX_DEFAULT_THREADS, threads.available) : 1;
}

export function resolveSettings(options: JobOptions, platform: Platform, inputBytes?: number): Settings {
  const { files } = platform;
  const memory = sizeInBytes(options.memory ?? Math.min(platform.memoryBytes() / 4, MAX_DEFAULT_MEMORY));
  const threads = threadsOf(options, platform);
  const splitSize = sizeInBytes(options.splitSize ?? defaultSplitBytes(options, inputBytes, memory / threads));
  return {
    memory,
    splitSize: Math.max(1, Math.min(splitSize, MAX_SPLIT_BYTES)),
    mergeFactor: options.mergeFactor ?? 64,
    reduceBufferPercent: options.reduceBufferPercent ?? 1,
    threads,
    tempDir: files.paths.resolve(options.tempDir ?? files.tempDir()),
  };
}

function defaultSplitBytes({ count }: JobOptions, inputBytes: number | undefined, budgetShare: number): number {
  // The longer a split, the more of its repeats the combiner finds.
  const wanted = count ? Infinity : (inputBytes ?? 0) / CHEAP_RUNS;
  const grown = Math.min(wanted, budgetShare / SPLITS_IN_BUDGET_SHARE, MAX_DEFAULT_SPLIT_BYTES);
  return Math.ceil(Math.min((inputBytes ?? Infinity) / 8, Math.max(CACHE_SIZED_BYTES, grown)));
}
