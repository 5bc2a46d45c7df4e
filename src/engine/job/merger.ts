import { min } from 'd3-array';
import type { TextFile } from '../output/text-file';
import type { Files, OpenFile } from '../platform/files';
import { locate, type Page } from '../runs/page';
import { MergeQueue, type QueueOptions } from '../runs/queue';
import { Run, type Segment } from '../runs/run';
import type { RunReader } from '../runs/run-reader';
import { CACHE_SIZED_BYTES } from './settings';
import type { TaskOf } from './tasks';
import { Pipeline, type ThreadPool } from './thread-pool';
import { startTickets } from './turns';

/** Each segment costs a search and a copy in every slice, so past this many the slices grow, up to fourfold. */
const SEGMENTS_PER_SLICE = 128;

export interface MergeOptions {
  /** Keep each record's ordinal, as a run must whose segments were not neighbours in the input. */
  tagged?: boolean;
  onPop?: QueueOptions['onPop'];
}

/** A temporary file that holds any number of runs, one after another. It is made when first needed. */
export class Scratch {
  length = 0;
  private file?: OpenFile;
  private store?: number;

  constructor(
    private readonly threads: ThreadPool,
    private readonly files: Files,
    private readonly tempDir: string,
  ) {}

  open(): { file: OpenFile; store: number } {
    this.file ??= this.files.openScratch(this.tempDir);
    this.store ??= this.threads.share(this.file);
    return { file: this.file, store: this.store };
  }

  /** Gives up the runs in it, to be overwritten. It comes back under a new id, so that no reader's cache applies. */
  recycle(): void {
    this.length = 0;
    this.store = undefined;
  }

  close(): void {
    if (this.file) this.files.close(this.file);
    this.file = undefined;
  }
}

/** The one path from sorted segments to a file: for spills, passes, parts and a single output alike. */
export class Merger {
  readonly pipeline: Pipeline;
  spilledRecords = 0;
  /** The records that the map removed, and those that the merges did. */
  combined = 0;
  duplicates = 0;

  /** `reducing` says whether the runs may still hold repeats that are to be dropped. */
  constructor(
    private readonly threads: ThreadPool,
    readonly reader: RunReader,
    private readonly splitSize: number,
    public reducing: boolean,
  ) {
    this.pipeline = new Pipeline(threads);
  }

  /** Merges segments into a run at the end of a scratch file. */
  async toRun(segments: readonly Segment[], scratch: Scratch, options: MergeOptions = {}): Promise<Run> {
    const { file, store } = scratch.open();
    const pages: Page[] = [];
    for await (const [task, records] of this.slices(segments, options, { file, length: scratch.length })) {
      this.pipeline.add('spill', task, ({ page, position }) => {
        pages.push(locate(page, store, position));
        scratch.length = position + page.size;
        this.spilledRecords += page.count;
        this.duplicates += records - page.count;
      });
    }
    await this.pipeline.drain();
    return new Run(pages, min(segments, ({ run }) => run.origin) ?? 0);
  }

  /** Starts to merge segments into text. The last slices are still in the `pipeline`, so that the next part can follow. */
  async toText(segments: readonly Segment[], target: TextFile, options: MergeOptions = {}): Promise<void> {
    for await (const [task, records] of this.slices(segments, options, target)) {
      this.pipeline.add(
        'write',
        { ...task, measured: target.checksum !== undefined, isScratch: target.isScratch },
        (result) => {
          this.duplicates += records - result.records;
          target.add(result);
        },
      );
    }
  }

  /** Each slice's task and its number of records, as the pipeline gets room for it. */
  private async *slices(
    segments: readonly Segment[],
    { tagged, onPop }: MergeOptions,
    { file, length }: Pick<TextFile, 'file' | 'length'>,
  ): AsyncGenerator<[TaskOf<'spill'>, number]> {
    const { reducing } = this;
    const growth = Math.min(Math.max(segments.length / SEGMENTS_PER_SLICE, 1), 4);
    const sliceBytes = Math.max(Math.min(this.splitSize, CACHE_SIZED_BYTES) * growth, 16 * segments.length);
    const queue = new MergeQueue(segments, this.reader, { sliceBytes, onPop, wholeKeys: reducing });
    const state = startTickets(this.threads, length);
    for (let number = 0, next; (next = queue.next()); number++) {
      await this.pipeline.room();
      const { slice, ordered, records } = next;
      yield [{ slice, ordered, reducing, tagged, ticket: { file, state, number } }, records];
    }
  }
}
