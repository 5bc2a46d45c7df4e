import { type Place, SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import type { Input } from '../../base/job';
import type { BatchReader } from '../../input/batch-reader';
import { openInputs } from '../../input/open-inputs';
import { batchesOf } from '../../input/read-inputs';
import type { SplitReader } from '../../input/split-reader';
import type { JobContext } from '../../platform/platform';
import type { Folder } from '../folder';
import { PartReader } from '../part-reader';

/** Something wrong with the output, as opposed to something that keeps it from being checked. The first ends the check. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}

/** Some whole records. The batch is reused: copy what must outlive the visit. */
export type Block = Pick<BatchReader, 'batch' | 'placeOf'>;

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
      let told = 0;
      for await (const block of batchesOf(source)) {
        if (block.batch.records.count > 0) block.placing(() => visit(block));
        await this.advance(source.bytesRead - told);
        told = source.bytesRead;
      }
      return source;
    } finally {
      source.close();
    }
  }
}
