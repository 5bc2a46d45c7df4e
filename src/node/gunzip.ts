import { createGunzip, type Gunzip } from 'node:zlib';
import { SortError } from '../engine';
import { CHUNK_BYTES, chunksOf, ChunkSource, type Source } from '../engine/port';

/** Inflates every member of a gzip file, on the thread pool. Zero bytes may pad a member, as tapes and block writers leave them. */
export function gunzip(source: Source, name: string): Source {
  const stored = chunksOf(source);
  const nextChunk = async (): Promise<Uint8Array | undefined> => (await stored.next()).value as Uint8Array | undefined;
  let inflater: Gunzip | undefined;

  /** Inflates from `chunk` on. Zlib ends at a zero byte after a member: returns what it left of the chunk that holds it. */
  async function* inflate(chunk?: Uint8Array): AsyncGenerator<Uint8Array, Uint8Array | undefined> {
    const stream = (inflater = createGunzip({ chunkSize: CHUNK_BYTES }));
    let fed = 0;
    const feed = async (): Promise<void> => {
      for (; chunk; chunk = await nextChunk()) {
        fed += chunk.length;
        await new Promise((resolve) => stream.write(chunk, resolve));
        if (stream.bytesWritten < fed || stream.destroyed) return;
      }
      stream.end();
    };
    feed().catch((error: Error) => stream.destroy(error));
    yield* stream;
    return chunk?.subarray(chunk.length - (fed - stream.bytesWritten));
  }

  async function skipPadding(chunk?: Uint8Array): Promise<Uint8Array | undefined> {
    for (; chunk; chunk = await nextChunk()) {
      const start = chunk.findIndex((byte) => byte !== 0);
      if (start >= 0) return chunk.subarray(start);
    }
    return undefined;
  }

  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      let chunk = await nextChunk();
      do chunk = await skipPadding(yield* inflate(chunk));
      while (chunk);
    } catch (cause) {
      if (cause instanceof SortError) throw cause;
      const { code, message } = cause as NodeJS.ErrnoException;
      const fault = code === 'Z_BUF_ERROR' ? 'is cut off' : `is damaged (${message})`;
      throw new SortError('bad-input', `The gzip data in ${name} ${fault}. Fetch or compress it again.`);
    }
    source.close();
  }
  return new ChunkSource(chunks(), () => {
    inflater?.destroy();
    source.close();
  });
}
