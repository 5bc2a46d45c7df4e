import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Disk, nodeDisk } from '../../disk';
import { type Place, SortError } from '../../errors';
import { createFormat } from '../../input/formats';
import type { InputSet } from '../../input/input-set';
import { openInputs } from '../../input/open-inputs';
import { countLines } from '../../input/search';
import type { Input, JobContext } from '../../job';
import type { Reading } from '../../reading';
import { Batch } from '../../sort/batch';

export const STEP_BYTES = 2 ** 20;

/** Some whole records of one file. The batch is reused: copy what must outlive the visit. */
export interface Stretch {
  batch: Batch;
  placeOf(offset: number): Place;
}

/** Reads for the checks a step at a time, telling progress and looking for a cancel between steps. */
export class Reader {
  readonly disk: Disk;
  /** What the checks expect to read in all, if that is known. */
  expectedBytes?: number;
  private bytesRead = 0;

  constructor(private readonly context: JobContext) {
    this.disk = context.disk ?? nodeDisk;
  }

  async advance(bytes: number): Promise<void> {
    const bytesRead = (this.bytesRead += bytes);
    const fraction = this.expectedBytes ? Math.min(bytesRead / this.expectedBytes, 1) : undefined;
    this.context.onEvent?.({ kind: 'progress', phase: 'map', fraction, bytesRead });
    await nextTurn();
    if (this.context.signal?.aborted) throw new SortError('cancelled', 'The check was cancelled.');
  }

  /** Shows `visit` every record of `inputs`, and returns them closed. Errors with an offset get their place. */
  async read(inputs: Input[], reading: Reading, visit: (stretch: Stretch) => void): Promise<InputSet> {
    const source = await openInputs(inputs, {}, this.disk, { reading, signal: this.context.signal });
    try {
      const format = createFormat(reading);
      const batch = new Batch();
      const { records } = batch;
      let line = 1;
      for (let told = 0; ; told = source.bytesRead) {
        const pieces = await source.nextSplit(records.bytes, STEP_BYTES);
        if (pieces.length === 0) return source;
        for (const { input, from, to, newline, firstLine = line } of pieces) {
          const placeOf = (offset: number): Place => ({
            input: source.files[input].name,
            line: firstLine + countLines(records.bytes.buffer.subarray(from, Math.min(offset, to)), newline),
          });
          try {
            records.count = 0;
            line = firstLine + format.scan(records, from, to, newline);
            if (records.count > 0) visit({ batch, placeOf });
          } catch (error) {
            if (!(error instanceof SortError) || error.failure.offset === undefined) throw error;
            throw SortError.from({ ...error.failure, offset: undefined, place: placeOf(error.failure.offset) });
          }
        }
        await this.advance(source.bytesRead - told);
      }
    } finally {
      source.close();
    }
  }
}

export function fileInputs(paths: readonly string[]): Input[] {
  return paths.map((path) => ({ kind: 'file', path }));
}
