import fs from 'node:fs';
import net from 'node:net';
import type { Readable } from 'node:stream';
import { SortError } from '../engine';
import {
  changedWhileRead,
  CHUNK_BYTES,
  ChunkSource,
  type FileStatus,
  type OpenFile,
  type Source,
} from '../engine/port';
import { describeStatus, type Disk, diskError, onDisk, readFully, STDIN } from './disk';

/** Opens a named pipe, or without one standard input. */
export function openStream(name: string, pipe: string | undefined, disk: Disk, signal?: AbortSignal): Source {
  if (pipe !== undefined)
    return streamSource(
      onDisk({ name, role: 'input' }, () => pipeStream(pipe)),
      name,
      signal,
    );
  const file: OpenFile = { name, role: 'input', fd: STDIN };
  const status = statusOfOpen(file);
  // A pipe or terminal may stall, and signals are only heard between synchronous calls.
  return status.kind === 'other' ? streamSource(process.stdin, name, signal) : redirectedSource(file, status, disk);
}

/** A process cannot exit while a file's read is blocked, but a socket's it can leave. Only Linux tells one when a pipe's writer has gone. */
function pipeStream(pipe: string): Readable {
  if (process.platform !== 'linux' || !fs.statSync(pipe).isFIFO())
    return fs.createReadStream(pipe, { highWaterMark: CHUNK_BYTES });
  return new net.Socket({ fd: fs.openSync(pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK), writable: false });
}

function statusOfOpen(file: OpenFile): FileStatus {
  return onDisk(file, () => describeStatus(fs.fstatSync(file.fd)));
}

/** How much this process has read of a file on standard input, which the shell may have left at any position. */
let takenFromStdin = 0;

function redirectedSource(file: OpenFile, first: FileStatus, disk: Disk): Source {
  const take = (into: Uint8Array, at: number, length: number): number => {
    const count = readFully(disk, file, into, at, length, null);
    takenFromStdin += count;
    return count;
  };
  let position: number | undefined;
  if (takenFromStdin > 0) {
    // Node cannot ask a descriptor for its position. Reading on to the end shows where the first reading began.
    for (const rest = new Uint8Array(CHUNK_BYTES); take(rest, 0, rest.length) > 0;);
    position = first.bytes - takenFromStdin;
    if (position < 0) throw changedWhileRead(file.name);
  }
  return {
    read(into, at, length) {
      const count = position === undefined ? take(into, at, length) : readFully(disk, file, into, at, length, position);
      if (position !== undefined) position += count;
      if (count < length && statusOfOpen(file).version !== first.version) throw changedWhileRead(file.name);
      return count;
    },
    close() {},
  };
}

/** A cancel does not wait for the stream, which cannot end while the system waits for a named pipe's writer. */
function streamSource(stream: Readable, name: string, signal?: AbortSignal): Source {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, unknown>;
  const next = (): Promise<IteratorResult<Uint8Array, unknown>> =>
    new Promise((resolve, reject) => {
      const cancel = (): void => reject(new SortError('cancelled', 'The job was cancelled.'));
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
      void chunks
        .next()
        .then(resolve, (cause) => reject(diskError(cause, { name, role: 'input' })))
        .finally(() => signal?.removeEventListener('abort', cancel));
    });
  return new ChunkSource({ next }, () => stream.destroy());
}
