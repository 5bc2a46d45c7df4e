import fs from 'node:fs';
import tty from 'node:tty';
import { gzipSync } from 'node:zlib';
import { SortError } from '../engine';
import type { FileStatus, OpenFile } from '../engine/port';

type NamedFile = Pick<OpenFile, 'name' | 'role'>;

/** The code of a failed system call, such as `ENOENT`. */
export function errnoOf(cause: unknown): string | undefined {
  return (cause as NodeJS.ErrnoException | undefined)?.code;
}

const FULL = ['ENOSPC', 'EDQUOT', 'EFBIG'];

/** For each code: why the call failed, and what to do about it. */
const EXPLANATIONS: Record<string, [reason: string, remedy: string] | undefined> = {
  ENOSPC: ['the disk is full', 'Free some space, or choose another disk.'],
  EDQUOT: ['the disk quota is used up', 'Free some space, or choose another disk.'],
  EFBIG: ['the file-size limit was reached', 'Raise the limit, or choose another disk.'],
  ENOENT: ['there is no such file or folder', 'Check the path.'],
  ENOTDIR: ['part of the path is not a folder', 'Check the path.'],
  ELOOP: ['its symbolic links form a loop', 'Check the path.'],
  ENAMETOOLONG: ['the name is too long', 'Check the path.'],
  EISDIR: ['it is a folder', 'Name a file.'],
  EACCES: ['permission is denied', 'Check the permissions of it and of its folder.'],
  EPERM: ['permission is denied', 'Check the permissions of it and of its folder.'],
  EROFS: ['the disk is read-only', 'Choose another disk.'],
  EBUSY: ['it is in use or is a mount point', 'Close what uses it, or choose another path.'],
  EMFILE: ['this process has too many open files', 'Raise the limit on open files, or use fewer threads.'],
  ENFILE: ['the system has too many open files', 'Close other programs and try again.'],
  EIO: ['the device reported an input/output error', 'Check the disk and try again.'],
};

/** Words a failed system call for the user. A `SortError` passes through. */
export function diskError(cause: unknown, { name, role }: NamedFile): SortError {
  if (cause instanceof SortError) return cause;
  const errno = errnoOf(cause) ?? '';
  // A socket's reader, and a pipe's on Windows, leave under other codes.
  if (role === 'output' && ['EPIPE', 'ECONNRESET', 'EOF'].includes(errno)) {
    return new SortError('closed-pipe', `The reader of ${name} has gone.`);
  }
  const [reason, remedy] = EXPLANATIONS[errno] ?? [
    cause instanceof Error ? cause.message : String(cause),
    'Check the disk and try again.',
  ];
  const code = FULL.includes(errno) ? 'disk-full' : 'disk';
  if (role === 'input') {
    return new SortError(errno === 'ENOENT' ? 'bad-input' : code, `Cannot read ${name}: ${reason}. ${remedy}`);
  }
  if (role === 'output') return new SortError(code, `Cannot write ${name}: ${reason}. ${remedy}`);
  const message = `Cannot keep temporary files in ${name}: ${reason}.`;
  return errno === 'EMFILE' || errno === 'ENFILE'
    ? new SortError(code, `${message} ${remedy}`)
    : new SortError(code, message, { option: 'tempDir' });
}

/** Runs system calls on `file`, and words their failure. */
export function onDisk<Result>(file: NamedFile, calls: () => Result): Result {
  try {
    return calls();
  } catch (cause) {
    throw diskError(cause, file);
  }
}

const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** A pipe that another process made non-blocking says EAGAIN where it would wait. Waits longer each time, or throws. */
function waitOrThrow(cause: unknown, file: OpenFile, stalls: number): void {
  if (errnoOf(cause) !== 'EAGAIN') throw diskError(cause, file);
  Atomics.wait(neverSet, 0, 0, Math.min(0.05 * 2 ** stalls, 20));
}

/** Returns the number of bytes read, which is less than `length` only at the end of the file. */
export function readFully(
  disk: Disk,
  file: OpenFile,
  into: Uint8Array,
  at: number,
  length: number,
  position: number | null,
): number {
  const start = file.sequential ? null : position;
  let done = 0;
  for (let stalls = 0; done < length;) {
    try {
      const count = disk.read(file.fd, into, at + done, length - done, start === null ? null : start + done);
      if (count === 0) break;
      done += count;
      stalls = 0;
    } catch (cause) {
      // How Windows ends a pipe.
      if (errnoOf(cause) === 'EOF') break;
      waitOrThrow(cause, file, stalls++);
    }
  }
  return done;
}

export function writeFully(disk: Disk, file: OpenFile, bytes: Uint8Array, position: number | null): void {
  const from = file.gzip ? gzipSync(bytes) : bytes;
  const start = file.sequential ? null : position;
  for (let done = 0, stalls = 0; done < from.length;) {
    try {
      done += disk.write(file.fd, from, done, from.length - done, start === null ? null : start + done);
      stalls = 0;
    } catch (cause) {
      waitOrThrow(cause, file, stalls++);
    }
  }
}

/** The system calls on a job's data, where tests inject faults. Reads and writes may be short; `position` null is sequential. */
export interface Disk {
  open(path: string, flags: string, mode?: number): number;
  read(fd: number, into: Uint8Array, at: number, length: number, position: number | null): number;
  write(fd: number, from: Uint8Array, at: number, length: number, position: number | null): number;
  sync(fd: number): void;
  close(fd: number): void;
  rename(from: string, to: string): void;
  /** Where an open file cannot be renamed or replaced: how long to wait for a reader or a virus scanner to let go. */
  lockWaitMs?: number;
}

export const nodeDisk: Disk = {
  open: fs.openSync,
  read: fs.readSync,
  write: (fd, from, at, length, position) =>
    isWindowsConsole(fd)
      ? writeToConsole(fd, from.slice(at, at + length))
      : fs.writeSync(fd, from, at, length, position),
  sync: fs.fsyncSync,
  close: fs.closeSync,
  rename: fs.renameSync,
  lockWaitMs: process.platform === 'win32' ? 10_000 : undefined,
};

/** A console reads a descriptor's bytes in its own code page. Only the main thread's streams give it Unicode. */
export function isWindowsConsole(fd: number): boolean {
  return process.platform === 'win32' && (fd === 1 || fd === 2) && tty.isatty(fd);
}

function writeToConsole(fd: number, bytes: Uint8Array): number {
  (fd === 1 ? process.stdout : process.stderr).write(bytes);
  return bytes.length;
}

/** Renames onto, or away from, the output that messages call `name`. */
export function renameWhenFree(disk: Disk, from: string, to: string, name: string): void {
  for (let pauseMs = 10, waitedMs = 0; ; waitedMs += pauseMs, pauseMs = Math.min(pauseMs + 10, 100)) {
    try {
      return disk.rename(from, to);
    } catch (cause) {
      if (disk.lockWaitMs === undefined || !['EPERM', 'EACCES', 'EBUSY'].includes(errnoOf(cause) ?? '')) throw cause;
      if (waitedMs >= disk.lockWaitMs) {
        throw new SortError(
          'disk',
          `Cannot write ${name}: it is open in another program. Close it there, and try again.`,
        );
      }
    }
    Atomics.wait(neverSet, 0, 0, pauseMs);
  }
}

export const STDIN = 0;

export function describeStatus(stats: fs.Stats): FileStatus {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
  return { kind, bytes: stats.size, version: `${stats.ino} ${stats.size} ${stats.mtimeMs}` };
}

/** For a file whose content has been read, or is not wanted any more. */
export function closeQuietly(disk: Disk, fd: number): void {
  try {
    disk.close(fd);
  } catch {
    // Nothing is lost, and any other failure is the one to report.
  }
}
