import { useByteRoutines } from '../base/bytes';
import { attempt } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { Input } from '../base/job';
import type { JobOptions } from '../base/options';
import type { Files } from '../platform/files';
import type { Platform } from '../platform/platform';
import { guessReading } from './detect/detect';
import { givenFormat } from './detect/detector';
import { checkEarlierOutputs, withEarlierLayout } from './earlier-output';
import { InputQueue } from './sources/input-queue';
import { bytesOf, type Listed, listInputs } from './sources/list';
import { SplitReader } from './split-reader';

export interface OpenOptions {
  /** The output replaces an input, so `numbers` is never guessed. */
  replacing?: boolean;
  /** The output is a folder of parts, for which even rows of numbers read two ways. */
  inParts?: boolean;
  /** Read like this, and guess nothing. */
  reading?: InputSchema;
  /** Ends a wait for a pipe. */
  signal?: AbortSignal;
  /** The inputs as `listInputs` found them, if that has been called. */
  listed?: readonly Listed[];
}

/** Checks that the inputs exist, and makes every guess from their start. The caller closes the result. */
export async function openInputs(
  inputs: readonly Input[],
  options: JobOptions,
  platform: Platform,
  { replacing, inParts, reading, signal, listed = listInputs(inputs, platform.files) }: OpenOptions = {},
): Promise<SplitReader> {
  useByteRoutines(platform.byteRoutines);
  const encoding = reading ? reading.encoding : options.encoding;
  if (options.zeroTerminated) options = { ...options, format: givenFormat(options) ?? 'lines' };
  const formatGiven = Boolean(reading ?? givenFormat(options));
  if (!reading) await checkEarlierOutputs(inputs, platform.files);
  const zeroTerminated = reading ? reading.eol === '\0' : options.zeroTerminated;
  const queue = new InputQueue(listed, { platform, encoding, signal, replacing, formatGiven, zeroTerminated });
  try {
    reading ??= (
      await guessReading(queue, await withEarlierLayout(inputs, options, platform.files), { replacing, inParts })
    ).reading;
    return await SplitReader.open(reading, queue);
  } catch (error) {
    queue.close();
    throw error;
  }
}

/** The inputs' size as stored. Undefined if one is a stream, or cannot be found: `openInputs` reports that. */
export function storedBytes(inputs: readonly Input[], files: Files): number | undefined {
  return attempt(() => bytesOf(listInputs(inputs, files)));
}
