import { Bytes, copyBytes } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { Files, Source } from '../../platform/files';
import type { Listed } from './list';

export const CHUNK_BYTES = 256 * 1024;

/** An input's bytes as they are stored. */
export function openSource(input: Listed, files: Files, signal?: AbortSignal): Source {
  if (input.kind === 'text') return new ChunkSource([input.utf8].values());
  if (input.kind === 'file') return new FileSource(input, files);
  return files.openStream(input.name, input.kind === 'pipe' ? input.name : undefined, signal);
}

/** Holds a file open until its end has been read, and makes sure that it did not change meanwhile. */
class FileSource implements Source {
  cursor: Source['cursor'];

  constructor(
    private readonly input: Listed & { kind: 'file' },
    private readonly files: Files,
  ) {
    this.cursor = { file: files.open(input.name), position: 0 };
  }

  read(into: Uint8Array, at: number, length: number): number {
    const { cursor, files, input } = this;
    if (!cursor) return 0;
    const count = files.read(cursor.file, into, at, length, cursor.position);
    cursor.position += count;
    const isAtEnd = count < length || cursor.position > input.bytes;
    if (isAtEnd && files.status(input.name).version !== input.version) throw changedWhileRead(input.name);
    if (count < length) this.close();
    return count;
  }

  close(): void {
    if (this.cursor) this.files.close(this.cursor.file);
    this.cursor = undefined;
  }
}

export function changedWhileRead(name: string): SortError {
  return new SortError(
    'bad-input',
    `${name} changed while it was being read. Sort a copy, or try again when it is at rest.`,
  );
}

/** Serves pieces of any size as a `Source`. */
export class ChunkSource implements Source {
  private chunk: Uint8Array = new Uint8Array(0);
  private used = 0;

  constructor(
    private readonly chunks: Iterator<Uint8Array, unknown> | AsyncIterator<Uint8Array, unknown>,
    readonly close: () => void = () => {},
  ) {}

  async read(into: Uint8Array, at: number, length: number): Promise<number> {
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

export async function* chunksOf(source: Source): AsyncGenerator<Uint8Array> {
  // Small files are many, so the first chunk is small.
  for (let size = 4096; ; size = CHUNK_BYTES) {
    const chunk = new Uint8Array(size);
    const count = await source.read(chunk, 0, size);
    if (count > 0) yield chunk.subarray(0, count);
    if (count < size) return;
  }
}

/** Replaces the content of `into` with `length` bytes of a file from `start` on, or with as many as it has. */
export function readBytes(files: Files, path: string, start: number, length: number, into = new Bytes()): Bytes {
  into.length = 0;
  into.reserve(length);
  const file = files.open(path);
  try {
    into.length = files.read(file, into.buffer, 0, length, start);
    return into;
  } finally {
    files.close(file);
  }
}
