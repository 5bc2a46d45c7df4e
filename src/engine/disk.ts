import fs from 'node:fs';

/** The one seam to the file system for a job's data. Reads and writes may be short; `position` null is sequential. */
export interface Disk {
  open(path: string, flags: string, mode?: number): number;
  read(fd: number, into: Uint8Array, at: number, length: number, position: number | null): number;
  write(fd: number, from: Uint8Array, at: number, length: number, position: number | null): number;
  sync(fd: number): void;
  close(fd: number): void;
  rename(from: string, to: string): void;
  /** The names in a folder. */
  list(dir: string): string[];
  /** Of a symbolic link, its own. Undefined if nothing is there. */
  status(path: string): { size: number; isFile(): boolean } | undefined;
}

export const nodeDisk: Disk = {
  open: fs.openSync,
  read: fs.readSync,
  write: fs.writeSync,
  sync: fs.fsyncSync,
  close: fs.closeSync,
  rename: fs.renameSync,
  list: (dir) => fs.readdirSync(dir),
  status: (path) => fs.lstatSync(path, { throwIfNoEntry: false }),
};

/** An open file as plain data. Descriptors belong to the process, so any thread can use it. */
export interface OpenFile {
  fd: number;
  /** What a message calls it: the path that the user gave, or for scratch files the folder. */
  name: string;
  role: 'input' | 'output' | 'scratch';
  /** True for a pipe or device, which has no positions. */
  sequential?: boolean;
}
