import type { OpenFile } from '../disk';
import type { Keyer } from '../keys/keyer';
import { CACHE_SIZED_BYTES } from '../settings';
import type { Packing } from '../sort/packing';
import type { Crew } from '../tasks/crew';
import { Pipeline } from '../tasks/pipeline';
import type { ResultOf, Turn } from '../tasks/task';
import { newTurnState } from '../tasks/turn';
import { locate, type Page } from './page';
import { MergeQueue, type NextSlice, type QueueOptions } from './queue';
import { Run, type Segment } from './run';
import { RunReader } from './run-reader';
import type { Scratch } from './scratch';

/** Each segment costs a search and a copy in every slice, so past this many the slices grow, up to fourfold. */
const SEGMENTS_PER_SLICE = 128;

export interface MergeOptions {
  /** Keep each record's ordinal, as a run must whose segments were not neighbours in the input. */
  tagged?: boolean;
  onPop?: QueueOptions['onPop'];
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
  /** Whether the runs may still hold repeats that are to be dropped. */
  reducing = false;

  constructor(
    private readonly crew: Crew,
    keyer: Keyer,
    private readonly splitSize: number,
    packing?: Packing,
  ) {
    this.reader = new RunReader(crew.stores, keyer, packing);
    this.pipeline = new Pipeline(crew);
  }

  /** Merges segments into a run at the end of a scratch file. */
  async toRun(segments: readonly Segment[], scratch: Scratch, options: MergeOptions = {}): Promise<Run> {
    const { reducing } = this;
    const { tagged = false } = options;
    const { file, store } = scratch.open();
    const pages: Page[] = [];
    await this.forEachSlice(
      segments,
      options,
      { file, length: scratch.length },
      ({ slice, ordered, records }, turn) => {
        this.pipeline.add('spill', { slice, ordered, turn, reducing, tagged }, ({ page, position }) => {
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
    const { reducing } = this;
    await this.forEachSlice(segments, options, target, ({ slice, ordered, records }, turn) => {
      this.pipeline.add(
        'write',
        { slice, ordered, turn, reducing, measured: target.checksum !== undefined },
        (result) => {
          this.duplicates += records - result.records;
          target.onSlice(result);
        },
      );
    });
  }

  private async forEachSlice(
    segments: readonly Segment[],
    { onPop }: MergeOptions,
    { file, length, checksum = 0 }: Omit<TextTarget, 'onSlice'>,
    start: (next: NextSlice, turn: Turn) => void,
  ): Promise<void> {
    const growth = Math.min(Math.max(segments.length / SEGMENTS_PER_SLICE, 1), 4);
    const sliceBytes = Math.max(Math.min(this.splitSize, CACHE_SIZED_BYTES) * growth, 16 * segments.length);
    const queue = new MergeQueue(segments, this.reader, { sliceBytes, onPop, wholeKeys: this.reducing });
    const state = newTurnState(length, checksum);
    for (let number = 0, next; (next = queue.next()); number++) {
      await this.pipeline.room();
      start(next, { file, state, number });
    }
  }
}
