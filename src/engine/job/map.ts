import { sum } from 'd3-array';
import { Bytes } from '../base/bytes';
import { type Place, SortError } from '../base/errors';
import { MAX_BAD_RECORDS, resolvePlace } from '../input/batch-reader';
import type { SplitReader } from '../input/split-reader';
import type { MapCounts, SplitOptions } from '../runs/sorter';
import type { Engine } from './engine';
import { mergeIntoOneRun } from './final-merge';
import { CACHE_SIZED_BYTES, MAX_DEFAULT_SPLIT_BYTES } from './settings';
import type { Mapped } from './tasks';
import { Pipeline } from './thread-pool';

/** About what one thread sorts in the time that a worker takes to start. */
export const WORTH_WORKERS_BYTES = 3 * CACHE_SIZED_BYTES;
const WORTH_WORKERS_SPLITS = 64;
/** Until the first split has shown how long the records are. */
const FIRST_SPLIT_BYTES = 2 ** 17;
/** Under `top`, the pool holds twice that many records and these, before it is narrowed again. */
const SPARE_TOP_RECORDS = 4096;

export type SplitInput = Pick<SplitReader, 'bytesRead' | 'nextSplit'>;

/** What the phases of a job need of its input. */
export type JobInput = SplitInput &
  Pick<SplitReader, 'reading' | 'files' | 'preamble' | 'strayRows'> & {
    trailer?: Uint8Array;
  };

/** Cuts the input into splits, and leaves each as a sorted run in the engine's pool. */
export async function mapInputs(engine: Engine, inputs: SplitInput, inputBytes?: number): Promise<MapCounts> {
  const { threads, pool, merger, journal, settings } = engine;
  const { top } = engine.setup.reduction;
  const pipeline = new Pipeline(threads);
  const idleSlots: ArrayBufferLike[] = [];
  const counts: MapCounts = { records: 0, unreadable: 0, badRecords: [], valued: [] };
  let limit: SplitOptions['limit'];
  let fittingBytes = FIRST_SPLIT_BYTES;
  /** Where the next split whose result is handled starts. */
  let start: Place = { input: '', line: 1 };

  async function take(number: number, length: number, mapped: Mapped): Promise<void> {
    for (const { text, place } of mapped.badRecords.slice(0, MAX_BAD_RECORDS - counts.badRecords.length)) {
      counts.badRecords.push({ text, place: resolvePlace(place, start) });
    }
    start = resolvePlace(mapped.end, start);
    counts.unreadable += mapped.unreadable;
    counts.records += mapped.records;
    counts.valued = mapped.valued.map((isValued, key) => isValued || counts.valued[key]);
    const kept = sum(mapped.pages, ({ shape }) => shape.count);
    merger.combined += mapped.records - kept;
    fittingBytes = Math.floor((mapped.fittingRecords * length) / Math.max(mapped.records, 1));
    journal.log(`Map ${number} sorted ${mapped.records} records from ${length} bytes of input`);
    if (kept < mapped.records) journal.log(`The combiner left ${kept} of them`);
    for (const page of mapped.pages) await pool.add(page, mapped.slot);
    idleSlots.push(mapped.slot);
    if (top && sum(pool.runs, ({ count }) => count) >= (limit ? 2 * top + SPARE_TOP_RECORDS : top))
      limit = await narrow(engine, top);
  }

  try {
    for (let number = 0, mappedBytes = 0; ; number++) {
      await pipeline.room();
      const usual = Math.min(settings.splitSize, MAX_DEFAULT_SPLIT_BYTES);
      const split = new Bytes(idleSlots.pop() ?? threads.newMemory(2 * usual));
      // A split of very short records is cut shorter, unless the user has asked for large ones.
      const size = settings.splitSize > usual ? settings.splitSize : Math.min(usual, fittingBytes);
      const ranges = await threads.unlessStopped(inputs.nextSplit(split, size));
      if (ranges.length === 0) break;
      const { length } = split;
      const { bytesRead } = inputs;
      if ((mappedBytes += length) > WORTH_WORKERS_BYTES || number > WORTH_WORKERS_SPLITS) threads.startWorkers();

      // Narrowing empties the pool's chunks, which no thread may then be writing to.
      const offer = pool.expect(top ? 0 : length);
      const badRecords = MAX_BAD_RECORDS - counts.badRecords.length;
      pipeline.add(
        'map',
        {
          slot: split.buffer.buffer,
          length,
          ranges,
          offset: mappedBytes - length,
          limit,
          chunk: offer.chunk,
          badRecords,
        },
        async (mapped) => {
          await take(number, length, mapped);
          offer.end();
          journal.bytesRead = bytesRead;
          journal.progress('map', inputBytes ? bytesRead / inputBytes : undefined);
        },
      );
    }
    await pipeline.drain();
    return counts;
  } catch (error) {
    if (!(error instanceof SortError) || !error.failure.place) throw error;
    throw SortError.from({ ...error.failure, place: resolvePlace(error.failure.place, start) });
  }
}

/** Leaves the pool with its first `top` records, and returns the last of them if it had so many. */
async function narrow(engine: Engine, top: number): Promise<SplitOptions['limit']> {
  const [run] = await mergeIntoOneRun(engine);
  const { reader } = engine.merger;
  return run.count < top ? undefined : { record: reader.record(run, top - 1), key: reader.key(run, top - 1) };
}
