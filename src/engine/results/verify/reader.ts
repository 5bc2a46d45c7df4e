import { type Place, SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import type { Input } from '../../base/job';
import type { JobOptions } from '../../base/options';
import { BatchReader, placeIn } from '../../input/batch-reader';
import { openInputs, type OpenOptions, storedBytes } from '../../input/open-inputs';
import type { SplitReader } from '../../input/split-reader';
import type { JobContext, Platform } from '../../platform/platform';
import { createFormat } from '../../records/formats/create-format';
import { type Folder, PIECE_BYTES } from '../folder';
import { PartReader } from '../part-reader';
import type { Block } from './fault';

export type Visitor = (block: Block) => void;

/** Reads for the checks a block at a time, telling progress and looking for a cancel between blocks. */
export class Reader {
  /** What the checks expect to read in all, if that is known. */
  expectedBytes?: number;
  private bytesRead = 0;

  constructor(
    readonly folder: Folder,
    readonly context: JobContext,
  ) {}

  async advance(bytes: number): Promise<void> {
    const bytesRead = (this.bytesRead += bytes);
    const fraction = this.expectedBytes ? Math.min(bytesRead / this.expectedBytes, 1) : undefined;
    this.context.onEvent?.({ kind: 'progress', phase: 'map', fraction, bytesRead });
    await this.context.platform.pause();
    if (this.context.signal?.aborted) throw new SortError('cancelled', 'The check was cancelled.');
  }

  /** Shows `visit` every record in some of the folder's files. Where no report says how they are stored, each is an input. */
  async readParts(reading: InputSchema, visit: Visitor, names = this.folder.listing.parts): Promise<void> {
    const { folder } = this;
    for (const name of names) {
      if (!folder.listing.report) {
        await this.readInputs([{ kind: 'file', path: folder.pathOf(name) }], reading, visit);
        continue;
      }
      let told = 0;
      for await (const [block, end] of new PartReader(folder, name, reading).blocks()) {
        block.placing(() => visit(block));
        await this.advance(end - told);
        told = end;
      }
    }
  }

  /** Shows `visit` every record of `inputs`, and returns them closed. */
  async readInputs(inputs: Input[], reading: InputSchema, visit: Visitor): Promise<SplitReader> {
    const source = await openInputs(inputs, {}, this.context.platform, { reading, signal: this.context.signal });
    try {
      const block = new BatchReader(createFormat(reading));
      const { records } = block.batch;
      let next: Place | undefined;
      for (let told = 0; ; told = source.bytesRead) {
        const ranges = await source.nextSplit(records.bytes, PIECE_BYTES);
        if (ranges.length === 0) return source;
        ranges[0].start ??= next;
        const last = ranges[ranges.length - 1];
        next = placeIn(records.bytes.buffer, last, last.to, block.scan(ranges));
        if (records.count > 0) block.placing(() => visit(block));
        await this.advance(source.bytesRead - told);
      }
    } finally {
      source.close();
    }
  }
}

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
