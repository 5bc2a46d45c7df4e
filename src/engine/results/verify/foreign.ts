import { SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import type { Input } from '../../base/job';
import type { JobOptions } from '../../base/options';
import { openInputs, type OpenOptions, storedBytes } from '../../input/open-inputs';
import type { Platform } from '../../platform/platform';

export interface Readings {
  ofParts: InputSchema;
  ofInputs: InputSchema;
}

/**
 * How to read a folder that has no report. The inputs are the better evidence, unless there are none or they can be
 * read only once. The parts may have lost the inputs' header, as Spark's do by default.
 */
export async function guessReadings(
  parts: Input[],
  inputs: Input[],
  options: JobOptions,
  platform: Platform,
): Promise<Readings> {
  const readingOf = async (sources: Input[], how?: OpenOptions): Promise<InputSchema> => {
    const source = await openInputs(sources, options, platform, how);
    source.close();
    return source.reading;
  };
  const reading = await readingOf(storedBytes(inputs, platform.files) ? inputs : parts);
  try {
    return { ofInputs: reading, ofParts: await readingOf(parts, { reading }) };
  } catch (error) {
    if (!reading.header || !(error instanceof SortError) || error.code !== 'bad-input') throw error;
    return { ofInputs: reading, ofParts: { ...reading, header: false, columns: undefined, preambleLines: 0 } };
  }
}
