import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bytes } from '../bytes';
import type { Disk } from '../disk';
import { onDisk, readFully } from '../disk-io';
import { SortError } from '../errors';
import { readReport } from '../output/read-report';
import type { Report } from '../report';

export const PIECE_BYTES = 2 ** 20;

/** Hadoop's `part-r-00000`, `part-m-00000` and `part-00000`, and Spark's `part-00000-UUID-c000.csv`. */
const PART = /^part-(?:[mr]-)?(\d+)/;

/** What an output folder holds: ours, or Hadoop's or Spark's. */
export interface Listing {
  dir: string;
  disk: Disk;
  report?: Report;
  names: string[];
  /** The names that a part would have, by its number. */
  parts: string[];
  /** The size of each regular file. Nothing else is ever read: no link, no pipe, and no path from a report. */
  files: ReadonlyMap<string, number>;
}

export function listFolder(dir: string, disk: Disk, report?: Report): Listing {
  return onDisk({ name: dir, role: 'input' }, () => {
    if (disk.status(dir)?.isFile()) {
      throw new SortError('bad-input', `${dir} is not a folder. Name the folder that holds the parts.`);
    }
    const names = disk.list(dir).sort();
    const files = new Map<string, number>();
    for (const name of names) {
      const status = disk.status(path.join(dir, name));
      if (status?.isFile()) files.set(name, status.size);
    }
    const numberOf = (name: string): number => Number(PART.exec(name)?.[1]);
    const parts = names.filter((name) => PART.test(name)).sort((a, b) => numberOf(a) - numberOf(b));
    return { dir, disk, report: report ?? readReport(dir, disk), names, parts, files };
  });
}

export function noParts(dir: string): SortError {
  return new SortError('bad-input', `${dir} has no part files, such as part-r-00000. Choose a job's output folder.`);
}

/** Reads the files of an output folder as they were when it was listed. No file stays open between calls. */
export class Folder {
  readonly dir: string;

  constructor(readonly listing: Listing) {
    this.dir = listing.dir;
  }

  sizeOf(name: string): number {
    const bytes = this.listing.files.get(name);
    if (bytes !== undefined) return bytes;
    throw new SortError('bad-input', `${name} is not in ${this.dir}. Copy it there, and open the folder again.`);
  }

  /** Refuses a name that is not one of the folder's files. */
  pathOf(name: string): string {
    this.sizeOf(name);
    return path.join(this.dir, name);
  }

  /** Replaces the content of `into` with `length` bytes of a file from `start` on, or with as many as it has. */
  load(name: string, start: number, length: number, into = new Bytes()): Bytes {
    const { disk } = this.listing;
    const size = this.sizeOf(name);
    const file = { name: this.pathOf(name), role: 'input' } as const;
    length = Math.max(0, Math.min(length, size - start));
    into.length = 0;
    into.reserve(length);
    const isUnchanged = onDisk(file, () => {
      const status = disk.status(file.name);
      if (!status?.isFile() || status.size !== size) return false;
      const fd = disk.open(file.name, 'r');
      try {
        into.length = readFully(disk, { ...file, fd }, into.buffer, 0, length, start);
        return into.length === length;
      } finally {
        disk.close(fd);
      }
    });
    if (isUnchanged) return into;
    throw new SortError('bad-input', `${file.name} has changed since it was opened. Open its folder again.`);
  }

  /** A file's bytes from `start` on, a piece at a time. The pieces are the caller's to keep. */
  async *read(name: string, start = 0): AsyncGenerator<Uint8Array> {
    for (; start < this.sizeOf(name); start += PIECE_BYTES) {
      await nextTurn();
      yield this.load(name, start, PIECE_BYTES).content();
    }
  }
}
