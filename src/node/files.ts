import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Files, OpenFile } from '../engine/port';
import {
  closeQuietly,
  describeStatus,
  type Disk,
  diskError,
  errnoOf,
  onDisk,
  readFully,
  STDIN,
  writeFully,
} from './disk';
import { statusOf } from './staging/places';
import { inputSources, isReplacingInput, stageOutput } from './staging/stage';
import { openStream } from './streams';

export function nodeFiles(disk: Disk): Files {
  const reading = <Result>(name: string, call: () => Result): Result => onDisk({ name, role: 'input' }, call);
  return {
    paths: path,
    tempDir: os.tmpdir,
    status: (name) => reading(name, () => describeStatus(fs.statSync(name))),
    lookUp(name, ofLink) {
      try {
        return describeStatus(ofLink ? fs.lstatSync(name) : fs.statSync(name));
      } catch (cause) {
        if (errnoOf(cause) === 'ENOENT' || errnoOf(cause) === 'ENOTDIR') return undefined;
        throw diskError(cause, { name, role: 'input' });
      }
    },
    list: (folder) => reading(folder, () => fs.readdirSync(folder)),
    open: (name) => ({ name, role: 'input', fd: reading(name, () => disk.open(name, 'r')) }),
    openScratch: (folder) => openScratch(disk, folder),
    read: (file, into, at, length, position) => readFully(disk, file, into, at, length, position),
    write: (file, bytes, position) => writeFully(disk, file, bytes, position),
    close: ({ fd }) => closeQuietly(disk, fd),
    openStream: (name, pipe, signal) => openStream(name, pipe, disk, signal),
    canReadAgain(input) {
      if (input.kind === 'text') return true;
      const status = statusOf(input.kind === 'file' ? input.path : STDIN);
      return status !== undefined && (status.isFile() || status.isDirectory());
    },
    stage: (job) => stageOutput(job.output, inputSources(job), disk),
    replacesInput: isReplacingInput,
  };
}

/** The system frees it however the process ends. */
function openScratch(disk: Disk, tempDir: string): OpenFile {
  const file = { name: tempDir, role: 'scratch' } as const;
  const location = path.join(tempDir, `.total-sort-spill-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const fd = onDisk(file, () => disk.open(location, 'wx+', 0o600));
  try {
    fs.unlinkSync(location);
  } catch (cause) {
    fs.closeSync(fd);
    throw diskError(cause, file);
  }
  return { fd, ...file };
}
