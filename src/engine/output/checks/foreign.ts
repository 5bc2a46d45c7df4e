import type { Disk } from '../../disk';
import { SortError } from '../../errors';
import { type OpenOptions, openInputs, storedBytes } from '../../input/open-inputs';
import type { Input } from '../../job';
import type { JobOptions } from '../../options';
import type { Reading } from '../../reading';

export interface Readings {
  ofParts: Reading;
  ofInputs: Reading;
}

/**
 * How to read a folder that has no report. The inputs are the better evidence, unless there are none or they can be
 * read only once. The parts may have lost the inputs' header, as Spark's do by default.
 */
export async function guessReadings(
  parts: Input[],
  inputs: Input[],
  options: JobOptions,
  disk: Disk,
): Promise<Readings> {
  const readingOf = async (sources: Input[], how?: OpenOptions): Promise<Reading> => {
    const source = await openInputs(sources, options, disk, how);
    source.close();
    return source.reading;
  };
  const reading = await readingOf(storedBytes(inputs) ? inputs : parts);
  try {
    return { ofInputs: reading, ofParts: await readingOf(parts, { reading }) };
  } catch (error) {
    if (!reading.header || !(error instanceof SortError) || error.code !== 'bad-input') throw error;
    return { ofInputs: reading, ofParts: { ...reading, header: false, columns: undefined, preambleLines: 0 } };
  }
}
