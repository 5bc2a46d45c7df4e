import { type Place, SortError } from '../errors';
import type { Newline } from '../input/format';
import { countLines } from '../input/search';
import type { Batch } from '../sort/batch';

/** Some whole records of one file. The batch is reused: copy what must outlive the visit. */
export interface Block {
  batch: Batch;
  /** Of an offset in the records' bytes. */
  placeOf(offset: number): Place;
}

/** The block in `batch.records.bytes[from, to)`, which lies at `place`. */
export function blockAt(batch: Batch, from: number, to: number, newline: Newline, { input, line }: Place): Block {
  const linesAbove = (offset: number): number =>
    countLines(batch.records.bytes.buffer.subarray(from, Math.min(offset, to)), newline);
  return { batch, placeOf: (offset) => ({ input, line: line + linesAbove(offset) }) };
}

/** Runs `work` on a block, and gives a file and a line to an error that has only an offset. */
export function placing<Result>(block: Block, work: (block: Block) => Result): Result {
  try {
    return work(block);
  } catch (error) {
    if (!(error instanceof SortError) || error.failure.offset === undefined) throw error;
    throw SortError.from({ ...error.failure, offset: undefined, place: block.placeOf(error.failure.offset) });
  }
}
