import type { OpenFile } from '../disk';
import type { Keyer } from '../keys/keyer';
import { BYTE_ORDER } from '../keys/order';
import { CACHE_SIZED_BYTES } from '../settings';
import type { Packing } from '../sort/packing';
import type { Crew } from '../tasks/crew';
import { Pipeline } from '../tasks/pipeline';
import type { Repeats, ResultOf, Turn } from '../tasks/task';
import { newTurnState } from '../tasks/turn';
import { locate, type Page } from './page';
import { MergeQueue, type NextSlice, type QueueOptions } from './queue';
import { Run, type Segment } from './run';
import { RunReader } from './run-reader';
import type { Scratch } from './scratch';

/** Each segment costs a search and a copy in every slice, so past this many the slices grow, up to fourfold. */
const SEGMENTS_PER_SLICE = 128;

export interface MergeOptions {
  unique?: Repeats;
  onPop?: QueueOptions['onPop'];
}

export interface RunOptions extends MergeOptions {
  /** Keep each record's ordinal, as a run must whose segments were not neighbours in the input. */
  tagged?: boolean;
  /** The segments' keys are whole records: see identical.ts. */
  swapped?: boolean;
}

export interface TextTarget {
  file: OpenFile;
  /** Of what the file holds already. Without a checksum, none is computed. */
  length: number;
  checksum?: number;
  onSlice(result: ResultOf<'write'>): void;
}

/** The one path from sorted segments to a file: for spills, passes, parts and a single output alike. */
export class Merger {
  readonly reader: RunReader;
  readonly pipeline: Pipeline;
  spilledRecords = 0;
  duplicates = 0;

  constructor(
    private readonly crew: Crew,
    private readonly keyer: Keyer,
    private readonly splitSize: number,
    packing?: Packing,
  ) {
    this.reader = new RunReader(crew.stores, keyer, { packing });
    this.pipeline = new Pipeline(crew);
  }

  /** Merges segments into a run at the end of a scratch file. */
  async toRun(segments: readonly Segment[], scratch: Scratch, options: RunOptions = {}): Promise<Run> {
    const { unique, swapped = false } = options;
    const tagged = options.tagged || segments.some(({ run }) => run.tagged);
    const { file, store } = scratch.open();
    const pages: Page[] = [];
    await this.forEachSlice(
      segments,
      options,
      { file, length: scratch.length },
      ({ slice, ordered, records }, turn) => {
        this.pipeline.add('spill', { slice, ordered, turn, unique, tagged, swapped }, ({ page, position }) => {
          pages.push(locate(page, store, position));
          scratch.length = position + page.size;
          this.spilledRecords += page.count;
          this.duplicates += records - page.count;
        });
      },
    );
    await this.pipeline.drain();
    return new Run(
      pages,
      segments.reduce((least, { run }) => Math.min(least, run.origin), Infinity),
    );
  }

  /** Starts to merge segments into text. The last slices are still in the `pipeline`, so that the next part can follow. */
  async toText(segments: readonly Segment[], target: TextTarget, options: MergeOptions = {}): Promise<void> {
    const { unique } = options;
    await this.forEachSlice(segments, options, target, ({ slice, ordered, records }, turn) => {
      this.pipeline.add(
        'write',
        { slice, ordered, turn, unique, measured: target.checksum !== undefined },
        (result) => {
          this.duplicates += records - result.records;
          target.onSlice(result);
        },
      );
    });
  }

  private async forEachSlice(
    segments: readonly Segment[],
    { unique, swapped, onPop }: RunOptions,
    { file, length, checksum = 0 }: Omit<TextTarget, 'onSlice'>,
    start: (next: NextSlice, turn: Turn) => void,
  ): Promise<void> {
    const growth = Math.min(Math.max(segments.length / SEGMENTS_PER_SLICE, 1), 4);
    const sliceBytes = Math.max(Math.min(this.splitSize, CACHE_SIZED_BYTES) * growth, 16 * segments.length);
    const reader = swapped ? new RunReader(this.crew.stores, this.keyer, { order: BYTE_ORDER }) : this.reader;
    const queue = new MergeQueue(segments, reader, {
      sliceBytes,
      onPop,
      unique: unique === 'keys' ? { flagged: this.keyer.flagged } : undefined,
      wholeKeys: unique === 'records',
    });
    const state = newTurnState(length, checksum);
    for (let number = 0, next; (next = queue.next()); number++) {
      await this.pipeline.room();
      start(next, { file, state, number });
    }
    this.duplicates += queue.repeats;
  }
}
