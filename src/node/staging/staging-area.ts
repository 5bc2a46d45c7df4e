import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { errnoOf } from '../disk';

/**
 * A private folder beside a destination, and so on its file system. Its name says which process owns it.
 * `fresh` is the output being written. While a folder is replaced, the earlier one waits in `retired` under its own name.
 */
export class StagingArea {
  readonly fresh: string;
  readonly retired: string;

  constructor(private readonly dir: string) {
    this.fresh = path.join(dir, 'new');
    this.retired = path.join(dir, 'old');
  }

  static create(parent: string): StagingArea {
    return new StagingArea(fs.mkdtempSync(path.join(parent, `${localPrefix()}${process.pid}-`)));
  }

  /** Removes the area, first putting back an earlier output whose replacement never arrived. What resists is left to a sweep. */
  remove(): void {
    try {
      if (fs.existsSync(this.fresh) && fs.existsSync(this.retired)) {
        for (const name of fs.readdirSync(this.retired)) {
          fs.renameSync(path.join(this.retired, name), path.join(path.dirname(this.dir), name));
        }
      }
      fs.rmSync(this.dir, { recursive: true, force: true });
    } catch {
      // The job's own outcome matters more than this one.
    }
  }
}

/** Removes what killed jobs staged in `folder`. It never throws, and never touches the files of a job that may be alive. */
export function sweepStaging(folder: string): void {
  try {
    const prefix = localPrefix();
    for (const name of fs.readdirSync(folder)) {
      const isAbandoned = name.startsWith(prefix) && hasEnded(Number.parseInt(name.slice(prefix.length), 10));
      if (isAbandoned && isOwnFolder(path.join(folder, name))) new StagingArea(path.join(folder, name)).remove();
    }
  } catch {
    // A folder can be missing, or writable but not listable.
  }
}

/** A process id means something only on one machine and in one container, and the folder may be shared with others. */
function localPrefix(): string {
  const pidNamespace = '/proc/self/ns/pid';
  const container = fs.existsSync(pidNamespace) ? fs.readlinkSync(pidNamespace).replace(/\D/g, '') : '';
  return `.total-sort-${os.hostname().replace(/[^\w.]/g, '_')}-${container}-`;
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (cause) {
    return errnoOf(cause) === 'ESRCH';
  }
}

function isOwnFolder(dir: string): boolean {
  const stats = fs.lstatSync(dir, { throwIfNoEntry: false });
  return stats !== undefined && stats.isDirectory() && stats.uid === (process.geteuid?.() ?? stats.uid);
}
