import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Block, blockAt, placing } from '../../browse/block';
import { type Folder, PIECE_BYTES } from '../../browse/folder';
import { PartReader } from '../../browse/part-reader';
import { SortError } from '../../errors';
import { createFormat } from '../../input/formats';
import type { InputSet } from '../../input/input-set';
import { openInputs } from '../../input/open-inputs';
import type { Input, JobContext } from '../../job';
import type { Reading } from '../../reading';
import { Batch } from '../../sort/batch';

export type Visitor = (block: Block) => void;

/** Reads for the checks a block at a time, telling progress and looking for a cancel between blocks. */
export class Reader {
  /** What the checks expect to read in all, if that is known. */
  expectedBytes?: number;
  private bytesRead = 0;
  private readonly batch = new Batch();

  constructor(
    readonly folder: Folder,
    private readonly context: JobContext,
  ) {}

  async advance(bytes: number): Promise<void> {
    const bytesRead = (this.bytesRead += bytes);
    const fraction = this.expectedBytes ? Math.min(bytesRead / this.expectedBytes, 1) : undefined;
    this.context.onEvent?.({ kind: 'progress', phase: 'map', fraction, bytesRead });
    await nextTurn();
    if (this.context.signal?.aborted) throw new SortError('cancelled', 'The check was cancelled.');
  }

  /** Shows `visit` every record in some of the folder's files. Where no report says how they are stored, each is an input. */
  async readParts(reading: Reading, visit: Visitor, names = this.folder.listing.parts): Promise<void> {
    const { folder } = this;
    for (const name of names) {
      if (!folder.listing.report) {
        await this.readInputs([{ kind: 'file', path: folder.pathOf(name) }], reading, visit);
        continue;
      }
      let told = 0;
      for await (const block of new PartReader(folder, name, reading).blocks(this.batch)) {
        placing(block, visit);
        await this.advance(block.end - told);
        told = block.end;
      }
    }
  }

  /** Shows `visit` every record of `inputs`, and returns them closed. */
  async readInputs(inputs: Input[], reading: Reading, visit: Visitor): Promise<InputSet> {
    const source = await openInputs(inputs, {}, this.folder.listing.disk, { reading, signal: this.context.signal });
    try {
      const format = createFormat(reading);
      const { batch } = this;
      const { records } = batch;
      let line = 1;
      for (let told = 0; ; told = source.bytesRead) {
        const pieces = await source.nextSplit(records.bytes, PIECE_BYTES);
        if (pieces.length === 0) return source;
        for (const { input, from, to, newline, firstLine = line } of pieces) {
          placing(blockAt(batch, from, to, newline, { input: source.files[input].name, line: firstLine }), (block) => {
            records.count = 0;
            line = firstLine + format.scan(records, from, to, newline);
            if (records.count > 0) visit(block);
          });
        }
        await this.advance(source.bytesRead - told);
      }
    } finally {
      source.close();
    }
  }
}
