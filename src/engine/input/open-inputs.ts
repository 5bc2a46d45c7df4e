import type { Disk } from '../disk';
import { SortError } from '../errors';
import type { Input } from '../job';
import type { JobOptions } from '../options';
import type { Reading } from '../reading';
import { checkEarlierOutputs, withEarlierLayout } from './guess/earlier-job';
import { givenFormat } from './guess/layout';
import { guessReading } from './guess/reading';
import type { InputSet } from './input-set';
import { InputQueue } from './read/input-queue';
import { bytesOf, type Listed, listInputs } from './read/list';
import { SplitReader } from './read/split-reader';

export interface OpenOptions {
  /** The output replaces an input, so `numbers` is never guessed. */
  replacing?: boolean;
  /** The output is a folder of parts, for which even rows of numbers read two ways. */
  inParts?: boolean;
  /** Read like this, and guess nothing. */
  reading?: Reading;
  /** Ends a wait for a pipe. */
  signal?: AbortSignal;
  /** The inputs as `listInputs` found them, if that has been called. */
  listed?: readonly Listed[];
}

/** Checks that the inputs exist, and makes every guess from their start. The caller closes the result. */
export async function openInputs(
  inputs: readonly Input[],
  options: JobOptions,
  disk: Disk,
  { replacing, inParts, reading, signal, listed = listInputs(inputs) }: OpenOptions = {},
): Promise<InputSet> {
  const encoding = reading ? reading.encoding : options.encoding;
  const formatGiven = Boolean(reading ?? givenFormat(options));
  if (!reading) await checkEarlierOutputs(inputs);
  const queue = new InputQueue(listed, { disk, encoding, signal, replacing, formatGiven });
  try {
    reading ??= (await guessReading(queue, await withEarlierLayout(inputs, options), { replacing, inParts })).reading;
    return await SplitReader.open(reading, queue);
  } catch (error) {
    queue.close();
    throw error;
  }
}

/** The inputs' size as stored. Undefined if one is a stream, or cannot be found: `openInputs` reports that. */
export function storedBytes(inputs: readonly Input[]): number | undefined {
  try {
    return bytesOf(listInputs(inputs));
  } catch (error) {
    if (error instanceof SortError) return undefined;
    throw error;
  }
}
