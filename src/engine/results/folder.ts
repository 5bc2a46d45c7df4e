import { Bytes } from '../base/bytes';
import { SortError } from '../base/errors';
import type { Report } from '../base/report';
import { readReport } from '../input/read-report';
import { readBytes } from '../input/sources/source';
import type { Platform } from '../platform/platform';

export const PIECE_BYTES = 2 ** 20;

/** Hadoop's `part-r-00000`, `part-m-00000` and `part-00000`, and Spark's `part-00000-UUID-c000.csv`. */
const PART = /^part-(?:[mr]-)?(\d+)/;

/** What an output folder holds: ours, or Hadoop's or Spark's. */
export interface Listing {
  dir: string;
  platform: Platform;
  report?: Report;
  names: string[];
  /** The names that a part would have, by its number. */
  parts: string[];
  /** The size of each regular file. Nothing else is ever read: no link, no pipe, and no path from a report. */
  files: ReadonlyMap<string, number>;
}

export function listFolder(dir: string, platform: Platform, report?: Report): Listing {
  const { files } = platform;
  if (files.status(dir).kind !== 'folder') {
    throw new SortError('bad-input', `${dir} is not a folder. Name the folder that holds the parts.`);
  }
  const names = files.list(dir).sort();
  const sizes = new Map<string, number>();
  for (const name of names) {
    const status = files.lookUp(files.paths.join(dir, name), true);
    if (status?.kind === 'file') sizes.set(name, status.bytes);
  }
  const numberOf = (name: string): number => Number(PART.exec(name)?.[1]);
  const parts = names.filter((name) => PART.test(name)).sort((a, b) => numberOf(a) - numberOf(b));
  return { dir, platform, report: report ?? readReport(dir, files), names, parts, files: sizes };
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
    return this.listing.platform.files.paths.join(this.dir, name);
  }

  /** Replaces the content of `into` with `length` bytes of a file from `start` on, or with as many as it has. */
  load(name: string, start: number, length: number, into = new Bytes()): Bytes {
    const { files } = this.listing.platform;
    const [path, size] = [this.pathOf(name), this.sizeOf(name)];
    length = Math.max(0, Math.min(length, size - start));
    const status = files.lookUp(path, true);
    const isUnchanged = status?.kind === 'file' && status.bytes === size;
    if (isUnchanged && readBytes(files, path, start, length, into).length === length) return into;
    throw new SortError('bad-input', `${path} has changed since it was opened. Open its folder again.`);
  }

  /** A file's bytes from `start` to `end`, a piece at a time. The pieces are the caller's to keep. */
  async *read(name: string, start = 0, end = this.sizeOf(name)): AsyncGenerator<Uint8Array> {
    for (; start < end; start += PIECE_BYTES) {
      await this.listing.platform.pause();
      yield this.load(name, start, Math.min(PIECE_BYTES, end - start)).content();
    }
  }
}
