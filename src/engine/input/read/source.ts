import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { copyBytes } from '../../bytes';
import type { Disk, OpenFile } from '../../disk';
import { diskError, onDisk, readFully } from '../../disk-io';
import { SortError } from '../../errors';
import { type Listed, statInput, STDIN, type Version } from './list';

/** Bytes in order, from anywhere. */
export interface Source {
  /** Returns how many bytes it read: fewer than `length` only at the end. */
  read(into: Buffer, at: number, length: number): number | Promise<number>;
  /** Gives up before the end. Never throws. */
  close(): void;
}

export const CHUNK_BYTES = 256 * 1024;

/** An input's bytes as they are stored. */
export function openSource(input: Listed, disk: Disk, signal?: AbortSignal): Source {
  const file = { name: input.name, role: 'input' } as const;
  switch (input.kind) {
    case 'text':
      return new ChunkSource([encodeText(input)].values());
    case 'file':
      return new FileSource(input, disk);
    case 'pipe':
      return streamSource(fs.createReadStream(input.name, { highWaterMark: CHUNK_BYTES }), input.name, signal);
    case 'stdin': {
      const stats = onDisk(file, () => fs.fstatSync(STDIN));
      // A pipe or terminal may stall, and signals are only heard between synchronous calls.
      if (!stats.isFile() && !stats.isDirectory()) return streamSource(process.stdin, input.name, signal);
      return redirectedSource({ ...file, fd: STDIN }, stats, disk);
    }
  }
}

/** How much this process has read of a file on standard input, which the shell may have left at any position. */
let takenFromStdin = 0;

function redirectedSource(file: OpenFile, version: Version, disk: Disk): Source {
  const take = (into: Buffer, at: number, length: number): number => {
    const count = readFully(disk, file, into, at, length, null);
    takenFromStdin += count;
    return count;
  };
  let position: number | undefined;
  if (takenFromStdin > 0) {
    // Node cannot ask a descriptor for its position. Reading on to the end shows where the first reading began.
    for (const rest = Buffer.allocUnsafe(CHUNK_BYTES); take(rest, 0, rest.length) > 0;);
    position = version.size - takenFromStdin;
    if (position < 0) throw changed(file.name);
  }
  return {
    read(into, at, length) {
      const count = position === undefined ? take(into, at, length) : readFully(disk, file, into, at, length, position);
      if (position !== undefined) position += count;
      if (count < length)
        checkUnchanged(
          file.name,
          version,
          onDisk(file, () => fs.fstatSync(file.fd)),
        );
      return count;
    },
    close() {},
  };
}

function encodeText({ name, text, firstLine = 1 }: Listed & { kind: 'text' }): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  const line = firstLine - 1 + text.slice(0, text.search(/\p{Surrogate}/u)).split('\n').length;
  const message = 'This line holds half of a surrogate pair, which would not survive the sort. Remove it.';
  throw new SortError('bad-input', message, { place: { input: name, line } });
}

/** Holds a file open until its end has been read, and makes sure that it did not change meanwhile. */
export class FileSource implements Source {
  private file?: OpenFile;
  private position = 0;

  constructor(
    private readonly input: Listed & { kind: 'file' },
    private readonly disk: Disk,
  ) {
    const { name } = input;
    this.file = { name, role: 'input', fd: onDisk({ name, role: 'input' }, () => disk.open(name, 'r')) };
  }

  read(into: Buffer, at: number, length: number): number {
    const { file, disk, input } = this;
    if (!file) return 0;
    const count = readFully(disk, file, into, at, length, this.position);
    this.position += count;
    if (count < length || this.position > input.version.size)
      checkUnchanged(input.name, input.version, statInput(input.name));
    if (count < length) {
      this.file = undefined;
      onDisk(file, () => disk.close(file.fd));
    }
    return count;
  }

  close(): void {
    const { file } = this;
    this.file = undefined;
    try {
      if (file) this.disk.close(file.fd);
    } catch {
      // The job is ending for another reason, which is the one to report.
    }
  }
}

function checkUnchanged(name: string, before: Version, now: Version): void {
  if (now.size !== before.size || now.mtimeMs !== before.mtimeMs || now.ino !== before.ino) throw changed(name);
}

function changed(name: string): SortError {
  return new SortError(
    'bad-input',
    `${name} changed while it was being read. Sort a copy, or try again when it is at rest.`,
  );
}

/** A cancel does not wait for the stream, which cannot end while the system waits for a named pipe's writer. */
function streamSource(stream: Readable, name: string, signal?: AbortSignal): Source {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer, unknown>;
  const next = (): Promise<IteratorResult<Buffer, unknown>> =>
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

/** Serves pieces of any size as a `Source`. */
export class ChunkSource implements Source {
  private chunk: Buffer = Buffer.alloc(0);
  private used = 0;

  constructor(
    private readonly chunks: Iterator<Buffer, unknown> | AsyncIterator<Buffer, unknown>,
    readonly close: () => void = () => {},
  ) {}

  async read(into: Buffer, at: number, length: number): Promise<number> {
    let done = 0;
    while (done < length) {
      if (this.used === this.chunk.length) {
        const next = await this.chunks.next();
        if (next.done) break;
        this.chunk = next.value;
        this.used = 0;
      }
      const count = Math.min(length - done, this.chunk.length - this.used);
      copyBytes(this.chunk, this.used, this.used + count, into, at + done);
      this.used += count;
      done += count;
    }
    return done;
  }
}

export async function* chunksOf(source: Source): AsyncGenerator<Buffer> {
  // Small files are many, so the first chunk is small.
  for (let size = 4096; ; size = CHUNK_BYTES) {
    const chunk = Buffer.allocUnsafe(size);
    const count = await source.read(chunk, 0, size);
    if (count > 0) yield chunk.subarray(0, count);
    if (count < size) return;
  }
}
