import fs from 'node:fs';
import type { OpenFile } from '../../engine/port';
import { closeQuietly, type Disk, onDisk } from '../disk';
import type { StagingArea } from './staging-area';

export interface StageOptions {
  /** The output is on the disk when `commit` returns. Without it, only an output that replaces another is synced. */
  durable?: boolean;
}

/** The open files of one output. Each is closed exactly once: a second close could hit a reused descriptor. */
export class OpenFiles {
  private readonly files = new Map<number, OpenFile>();

  /** `durable` files reach the disk before they are closed. */
  constructor(
    private readonly disk: Disk,
    private readonly durable: boolean,
    private readonly area?: StagingArea,
  ) {}

  open(location: string, flags: string, name: string): OpenFile {
    const named = { name, role: 'output' } as const;
    const file = { ...named, fd: onDisk(named, () => this.disk.open(location, flags)) };
    this.files.set(file.fd, file);
    return file;
  }

  readonly close = (file: OpenFile): void => {
    if (!this.files.has(file.fd)) return;
    onDisk(file, () => {
      if (this.durable) this.disk.sync(file.fd);
      this.files.delete(file.fd);
      this.disk.close(file.fd);
    });
  };

  readonly closeAll = (): void => this.files.forEach(this.close);

  readonly discard = (): void => {
    for (const fd of this.files.keys()) closeQuietly(this.disk, fd);
    this.files.clear();
    this.area?.remove();
  };
}

/** Brings a folder's names to the disk. */
export function syncFolder(folder: string): void {
  try {
    const fd = fs.openSync(folder, 'r');
    try {
      fs.fsyncSync(fd);
    } finally {
      fs.closeSync(fd);
    }
  } catch {
    // Windows and some network file systems cannot sync a folder, and the output is complete all the same.
  }
}
