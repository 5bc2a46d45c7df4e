// A job's two halves, for a cluster that carries sorted pages from one to the other.
import { Bytes } from '../base/bytes';
import type { JobOptions } from '../base/options';
import type { MergeReport } from '../base/report';
import { TextFile } from '../output/text-file';
import { assignsByRecord, skipsUnreadable } from '../partition/assign';
import { cutRuns, firstSkipped } from '../partition/cut-runs';
import { KeySpace } from '../partition/key-space';
import { type CountedSample, countedSamples } from '../partition/survey';
import type { OpenFile } from '../platform/files';
import type { Platform } from '../platform/platform';
import { KeyEncoder } from '../records/keys/key-encoder';
import type { PageShape } from '../runs/page';
import { recordsIn } from '../runs/run';
import { SortPosition } from '../runs/sort-position';
import type { MapCounts } from '../runs/sorter';
import { Engine } from './engine';
import { finalMerge, mergeIntoOneRun } from './final-merge';
import { Journal } from './journal';
import { mapInputs, type SplitInput } from './map';
import { resolveSettings } from './settings';
import type { Setup } from './tasks';
import { ThreadPool } from './thread-pool';
import { MAX_TRACED_RECORDS, Tracer } from './tracer';

/** Many tasks share a machine, so each takes far less than a job does. */
const TASK_MEMORY = '256m';

export type TaskOptions = Pick<JobOptions, 'memory' | 'mergeFactor' | 'reduceBufferPercent'>;

/** What a task did beside its result. */
export interface TaskCounts {
  /** The repeats that it dropped, and those of them that the combiner did. */
  duplicates: number;
  combined: number;
  spilledRecords: number;
}

/** An engine on the calling thread alone. */
abstract class ClusterTask {
  protected readonly engine: Engine;
  /** It has no extras. */
  protected readonly encoder: KeyEncoder;

  constructor(setup: Setup, options: TaskOptions, platform: Platform) {
    const alone = { ...platform, threads: undefined };
    const settings = resolveSettings({ ...options, memory: options.memory ?? TASK_MEMORY }, alone);
    this.engine = new Engine(setup, settings, new ThreadPool(alone, 1, false), new Journal(), alone);
    this.encoder = new KeyEncoder(setup.reading);
  }

  close(): void {
    this.engine.close();
  }

  protected keySpace(): KeySpace {
    return new KeySpace(this.engine.pool.runs, this.engine.merger.reader, () => Promise.resolve());
  }

  /** Since the last call. */
  protected takeCounts(): TaskCounts {
    const { merger } = this.engine;
    const { combined, duplicates, spilledRecords } = merger;
    merger.combined = merger.duplicates = merger.spilledRecords = 0;
    return { duplicates: combined + duplicates, combined, spilledRecords };
  }
}

export class MapTask extends ClusterTask {
  private readonly page = new Bytes();

  /**
   * Sorts a block, and emits one sorted segment for each partition, page by page. The records for `_skipped` follow as one
   * more partition. `boundaries` are encoded keys. A page's bytes are valid until `emit` returns.
   */
  async map(
    input: SplitInput,
    boundaries: readonly Uint8Array[],
    emit: (partition: number, shape: PageShape, bytes: Uint8Array) => void,
  ): Promise<MapCounts & TaskCounts> {
    const { engine, page } = this;
    const { pool, merger, threads, spills, passes } = engine;
    const { reading, partitioning } = engine.setup;
    const mapped = await mapInputs(engine, input);
    const space = this.keySpace();
    const total = space.count;
    if (mapped.unreadable > 0 && skipsUnreadable(reading)) space.count = await firstSkipped(space, partitioning);
    const starts = assignsByRecord(partitioning)
      ? (await cutRuns(space, this.encoder, partitioning)).starts
      : await space.ranksOf(boundaries.map((key) => SortPosition.before(key)));
    const edges = [0, ...starts, space.count, total];
    for (let partition = 0; partition + 1 < edges.length; partition++) {
      if (edges[partition] === edges[partition + 1]) continue;
      const segment = await merger.toRun(space.segments(edges[partition], edges[partition + 1]), passes);
      for (const { store, position, ...shape } of segment.pages) {
        page.length = 0;
        threads.stores.append(store, position, shape.size, page);
        emit(partition, shape, page.content());
      }
    }
    pool.replace([]);
    for (const scratch of [spills, passes]) scratch.recycle();
    return { ...mapped, ...this.takeCounts() };
  }
}

export interface ReducedPart extends TaskCounts {
  text: TextFile;
  /** Its steps point into `log`. */
  merge: MergeReport;
  log: string[];
  samples: CountedSample[];
}

export class ReduceTask extends ClusterTask {
  /** Takes the next page. Pages must come in input order, which settles ties. */
  add(shape: PageShape, { buffer, byteOffset }: Uint8Array): Promise<void> {
    return this.engine.pool.add({ shape, position: byteOffset }, buffer);
  }

  /** Writes `head` and the merged pages, as one of so many `partitions`. */
  async write(file: OpenFile, head: Uint8Array, partitions: number): Promise<ReducedPart> {
    const { engine, encoder } = this;
    const { merger, settings, journal } = engine;
    if (merger.reducing) await mergeIntoOneRun(engine);
    merger.reducing = false;
    const space = this.keySpace();
    const samples = await countedSamples(space, encoder, partitions);
    const segments = space.segments(0, space.count);
    const text = Object.assign(new TextFile(file, engine.platform), { checksum: 0 });
    text.append(head);
    const merge = await finalMerge(engine, segments, (last, how) => merger.toText(last, text, how), {
      retainLimit: Math.floor(settings.memory * settings.reduceBufferPercent),
      tracer: recordsIn(segments) * partitions <= MAX_TRACED_RECORDS ? new Tracer(merger.reader, encoder) : undefined,
    });
    await merger.pipeline.drain();
    return { text, merge, log: journal.lines, samples, ...this.takeCounts() };
  }
}
