import type { Disk } from './disk';
import type { Journal } from './journal';
import type { Keyer } from './keys/keyer';
import { Merger } from './merge/merger';
import { RunPool } from './merge/run-pool';
import { Scratch } from './merge/scratch';
import type { Settings } from './settings';
import type { Crew } from './tasks/crew';
import { keyerFor } from './tasks/lane';
import type { Setup } from './tasks/task';

/** What the phases of one job work with. It owns the temporary files. */
export class Engine {
  readonly keyer: Keyer;
  readonly merger: Merger;
  readonly pool: RunPool;
  readonly spills: Scratch;
  /** Holds one partition's passes at a time. */
  readonly passes: Scratch;

  constructor(
    readonly setup: Setup,
    readonly settings: Settings,
    readonly crew: Crew,
    readonly journal: Journal,
    readonly disk: Disk,
  ) {
    crew.brief(setup);
    this.keyer = keyerFor(setup);
    this.merger = new Merger(crew, this.keyer, settings.splitSize, setup.packing);
    this.merger.reducing = setup.unique;
    this.spills = new Scratch(crew, disk, settings.tempDir);
    this.passes = new Scratch(crew, disk, settings.tempDir);
    this.pool = new RunPool(settings.memory, { crew, merger: this.merger, scratch: this.spills, journal });
  }

  close(): void {
    this.spills.close();
    this.passes.close();
  }
}
