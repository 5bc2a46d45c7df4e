import { sum } from 'd3-array';
import type { Platform } from '../platform/platform';
import { type Run, wholeRun } from '../runs/run';
import { RunPool } from '../runs/run-pool';
import { RunReader } from '../runs/run-reader';
import type { Journal } from './journal';
import { Merger, Scratch } from './merger';
import type { Settings } from './settings';
import { encoderFor, type Setup } from './tasks';
import type { ThreadPool } from './thread-pool';

/** What the phases of one job work with. It owns the temporary files. */
export class Engine {
  readonly merger: Merger;
  readonly pool: RunPool;
  readonly spills: Scratch;
  /** Holds one partition's passes at a time. */
  readonly passes: Scratch;
  readonly counts: Scratch;

  constructor(
    readonly setup: Setup,
    readonly settings: Settings,
    readonly threads: ThreadPool,
    readonly journal: Journal,
    readonly platform: Platform,
  ) {
    threads.announce({ kind: 'setup', setup });
    const reader = new RunReader(threads.stores, encoderFor(setup), setup.packing);
    this.merger = new Merger(threads, reader, settings.splitSize, setup.reduction.repeats !== undefined);
    this.spills = new Scratch(threads, platform.files, settings.tempDir);
    this.passes = new Scratch(threads, platform.files, settings.tempDir);
    this.counts = new Scratch(threads, platform.files, settings.tempDir);
    this.pool = new RunPool(settings.memory, threads, (runs) => this.spill(runs), journal);
  }

  close(): void {
    for (const scratch of [this.spills, this.passes, this.counts]) scratch.close();
  }

  private async spill(runs: Run[]): Promise<Run> {
    const { journal } = this;
    journal.log('Spilling map output');
    journal.logSinglePass(
      runs.length,
      sum(runs, ({ bytes }) => bytes),
    );
    const run = await this.merger.toRun(runs.map(wholeRun), this.spills);
    journal.log(`Finished spill ${this.pool.onDisk.length}`);
    return run;
  }
}
