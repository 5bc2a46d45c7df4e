import { sum } from 'd3-array';
import { Bytes } from '../base/bytes';
import { type Place, SortError } from '../base/errors';
import { MAX_BAD_RECORDS, resolvePlace } from '../input/batch-reader';
import type { SplitReader } from '../input/split-reader';
import type { MapCounts, SplitOptions } from '../runs/sorter';
import { BlockDealer } from './blocks';
import type { Engine } from './engine';
import { groupsOf, isSmallFile, LEAST_SMALL_FILES, LEAST_THREADS } from './file-groups';
import { mergeIntoOneRun } from './final-merge';
import { CACHE_SIZED_BYTES, MAX_DEFAULT_SPLIT_BYTES } from './settings';
import type { Mapped, Split } from './tasks';
import { Pipeline } from './thread-pool';
import { startTickets } from './turns';

/** About what one thread sorts in the time that a worker takes to start. */
export const WORTH_WORKERS_BYTES = 3 * CACHE_SIZED_BYTES;
const WORTH_WORKERS_SPLITS = 64;
/** Until the first split has shown how long the records are. */
const FIRST_SPLIT_BYTES = 2 ** 17;
/** Under `top`, the pool holds twice that many records and these, before it is narrowed again. */
const SPARE_TOP_RECORDS = 1024;

export type SplitInput = Pick<SplitReader, 'bytesRead' | 'nextSplit'> &
  Partial<Pick<SplitReader, 'stretch' | 'skip' | 'laterFiles' | 'skipFiles'>>;

/** What the phases of a job need of its input. */
export type JobInput = SplitInput &
  Pick<SplitReader, 'reading' | 'files' | 'preamble' | 'strayRows'> & {
    trailer?: Uint8Array;
  };

/** Cuts the input into splits, and leaves each as a sorted run in the engine's pool. */
export async function mapInputs(engine: Engine, inputs: SplitInput, inputBytes?: number): Promise<MapCounts> {
  const phase = new MapPhase(engine, inputs, inputBytes);
  try {
    return await phase.run();
  } catch (error) {
    if (!(error instanceof SortError) || !error.failure.place) throw error;
    throw SortError.from({ ...error.failure, place: resolvePlace(error.failure.place, phase.start) });
  }
}

class MapPhase {
  /** Where the next split whose result is handled starts. */
  start: Place = { input: '', line: 1 };
  private readonly counts: MapCounts = { records: 0, unreadable: 0, badRecords: [], valued: [] };
  private readonly pipeline: Pipeline;
  private readonly idleSlots: ArrayBufferLike[] = [];
  private readonly usualBytes: number;
  private fittingBytes = FIRST_SPLIT_BYTES;
  private limit: SplitOptions['limit'];
  /** The splits that were handed out and those that are sorted, and the bytes of records before the next. */
  private handedOut = 0;
  private sorted = 0;
  private offset = 0;
  /** Once a thread has given back what it was to read, the input does not suit that. */
  private readsAlone = false;

  constructor(
    private readonly engine: Engine,
    private readonly inputs: SplitInput,
    private readonly inputBytes?: number,
  ) {
    this.pipeline = new Pipeline(engine.threads);
    this.usualBytes = Math.min(engine.settings.splitSize, MAX_DEFAULT_SPLIT_BYTES);
  }

  async run(): Promise<MapCounts> {
    const { inputs, pipeline } = this;
    for (;;) {
      await pipeline.room();
      await this.mapBlocks();
      await this.mapSmallFiles();
      const slot = new Bytes(this.takeSlot());
      const split = inputs.nextSplit(slot, this.splitBytes, () => this.isAtSmallFiles);
      const ranges = await this.engine.threads.unlessStopped(split);
      if (ranges.length === 0) break;
      this.handOut({ ranges, offset: this.offset, length: slot.length }, slot.buffer.buffer, inputs.bytesRead);
      this.offset += slot.length;
      // The first split gives the others a limit.
      if (this.engine.setup.reduction.top && this.handedOut === 1) await pipeline.drain();
    }
    await pipeline.drain();
    return this.counts;
  }

  /** A split of very short records is cut shorter, unless the user has asked for large ones. */
  private get splitBytes(): number {
    const { splitSize } = this.engine.settings;
    return splitSize > this.usualBytes ? splitSize : Math.min(splitSize, this.fittingBytes);
  }

  /** Lets the threads read most of the current input, if they can. */
  private async mapBlocks(): Promise<void> {
    const { inputs, pipeline } = this;
    const { stretch, bytesRead } = inputs;
    if (!stretch || this.readsAlone || !BlockDealer.suits(stretch, this.splitBytes)) return;
    const dealer = new BlockDealer(stretch, this.offset, this.engine.threads);
    for (let block; !this.readsAlone && (block = dealer.next(this.splitBytes)); await pipeline.room())
      this.handOut(block, this.takeSlot(), bytesRead + block.to - stretch.from);
    await pipeline.drain();
    inputs.skip?.(dealer.taken);
    this.offset += dealer.taken;
  }

  private get isAtSmallFiles(): boolean {
    if (this.readsAlone || this.engine.threads.threads < LEAST_THREADS) return false;
    const next = this.inputs.laterFiles?.(LEAST_SMALL_FILES)?.listed;
    return next?.length === LEAST_SMALL_FILES && next.every((file) => isSmallFile(file, this.usualBytes));
  }

  /** Lets the threads read the next inputs, if those are many and small. */
  private async mapSmallFiles(): Promise<void> {
    const { inputs, pipeline } = this;
    const files = this.isAtSmallFiles && inputs.laterFiles?.(Infinity);
    if (!files) return;
    const state = startTickets(this.engine.threads, this.offset);
    let { bytesRead } = inputs;
    for (const group of groupsOf(files, state, this.usualBytes, () => this.splitBytes)) {
      this.handOut(group, this.takeSlot(), (bytesRead += group.length), ({ bytes }) => {
        inputs.skipFiles?.(group.listed.length);
        this.offset += bytes;
      });
      await pipeline.room();
      if (this.readsAlone) break;
    }
    await pipeline.drain();
  }

  private takeSlot(): ArrayBufferLike {
    return this.idleSlots.pop() ?? this.engine.threads.newMemory(2 * this.usualBytes);
  }

  private handOut(split: Split, slot: ArrayBufferLike, bytesRead: number, onRead?: (mapped: Mapped) => void): void {
    const { threads, pool, journal, setup } = this.engine;
    const length = 'length' in split ? split.length : split.to - split.from;
    if (this.handedOut++ > WORTH_WORKERS_SPLITS || Math.max(this.offset + length, bytesRead) > WORTH_WORKERS_BYTES)
      threads.startWorkers();
    // Narrowing empties the pool's chunks, which no thread may then be writing to.
    const offer = pool.expect(setup.reduction.top ? 0 : length);
    const badRecords = MAX_BAD_RECORDS - this.counts.badRecords.length;
    this.pipeline.add('map', { split, slot, limit: this.limit, chunk: offer.chunk, badRecords }, async (mapped) => {
      if (mapped.bytes === 0) this.readsAlone = true;
      else {
        onRead?.(mapped);
        await this.take(mapped);
      }
      this.idleSlots.push(mapped.slot);
      offer.end();
      journal.bytesRead = Math.max(journal.bytesRead, bytesRead);
      journal.progress('map', this.inputBytes ? journal.bytesRead / this.inputBytes : undefined);
    });
  }

  private async take(mapped: Mapped): Promise<void> {
    const { engine, counts } = this;
    const { pool, merger, journal } = engine;
    const { records, bytes } = mapped;
    for (const { text, place } of mapped.badRecords.slice(0, MAX_BAD_RECORDS - counts.badRecords.length)) {
      counts.badRecords.push({ text, place: resolvePlace(place, this.start) });
    }
    this.start = resolvePlace(mapped.end, this.start);
    counts.unreadable += mapped.unreadable;
    counts.records += records;
    counts.valued = mapped.valued.map((isValued, key) => isValued || counts.valued[key]);
    const kept = sum(mapped.pages, ({ shape }) => shape.count);
    merger.combined += records - kept;
    this.fittingBytes = Math.floor((mapped.fittingRecords * bytes) / Math.max(records, 1));
    journal.log(`Map ${this.sorted++} sorted ${records} records from ${bytes} bytes of input`);
    if (kept < records) journal.log(`The combiner left ${kept} of them`);
    for (const page of mapped.pages) await pool.add(page, mapped.slot);
    const { top } = engine.setup.reduction;
    if (top && sum(pool.runs, ({ count }) => count) >= (this.limit ? 2 * top + SPARE_TOP_RECORDS : top))
      this.limit = await narrow(engine, top);
  }
}

/** Leaves the pool with its first `top` records, and returns the last of them if it had so many. */
async function narrow(engine: Engine, top: number): Promise<SplitOptions['limit']> {
  const [run] = await mergeIntoOneRun(engine);
  const { reader } = engine.merger;
  return run.count < top ? undefined : { record: reader.record(run, top - 1), key: reader.key(run, top - 1) };
}
