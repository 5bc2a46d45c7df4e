import { badOption } from './errors';
import type { JobOptions, OptionName } from './options';
import type { Partitioning } from './partitioning';

/** What a job does with its records besides sorting them. */
export interface Reduction {
  /** What becomes of repeats: the first or the last of them is kept, or they are counted. */
  repeats?: 'first' | 'last' | 'count';
  /** Only so many records are written. */
  top?: number;
  /** The order is the random one that this seed gives. */
  seed?: number;
}

/** Settles the options of the reduce step, and refuses those that contradict each other. */
export function resolveReduction(options: JobOptions, partitioning: Partitioning): Reduction {
  const { unique, keep, count, top, shuffle, seed } = options;
  const { partitioner } = partitioning;
  const refuse = (option: OptionName, isWrong: unknown, message: string): void => {
    if (isWrong) throw badOption(option, message);
  };
  refuse('keep', keep === 'last' && !unique, 'Which repeat to keep matters only with unique.');
  refuse('unique', unique && count, 'Repeats can be dropped or counted, but not both.');
  refuse('seed', seed !== undefined && !shuffle, 'A seed matters only with shuffle.');
  refuse('count', shuffle && count, 'Counts cannot be shuffled.');
  refuse('keys', shuffle && options.keys?.length, 'A shuffle has no keys.');
  refuse('partitioner', shuffle && partitioner !== 'balanced', 'A shuffle deals its records to equal parts.');
  const isScattered = partitioner === 'hash' || partitioner === 'script';
  refuse('partitioner', top && isScattered, `The ${partitioner} partitioner gives no one order to take the top of.`);
  return {
    repeats: count ? 'count' : unique ? (keep ?? 'first') : undefined,
    top,
    seed: shuffle ? (seed ?? Math.floor(Math.random() * 2 ** 32)) : undefined,
  };
}
