import type { Disk, OpenFile } from '../disk';
import { openScratch } from '../disk-io';
import type { Crew } from '../tasks/crew';

/** A temporary file that holds any number of runs, one after another. It is made when first needed. */
export class Scratch {
  length = 0;
  private file?: OpenFile;
  private store?: number;

  constructor(
    private readonly crew: Crew,
    private readonly disk: Disk,
    private readonly tempDir: string,
  ) {}

  open(): { file: OpenFile; store: number } {
    this.file ??= openScratch(this.disk, this.tempDir);
    this.store ??= this.crew.share(this.file);
    return { file: this.file, store: this.store };
  }

  /** Gives up the runs in it, to be overwritten. It comes back under a new id, so that no reader's cache applies. */
  recycle(): void {
    this.length = 0;
    this.store = undefined;
  }

  close(): void {
    try {
      if (this.file) this.disk.close(this.file.fd);
    } catch {
      // Whatever was needed from it has been read.
    }
    this.file = undefined;
  }
}
