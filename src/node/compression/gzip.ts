import { createGunzip } from 'node:zlib';
import { CHUNK_BYTES, chunksOf, type Source } from '../../engine/port';

/** Inflates on the thread pool. Zero bytes may pad a member, as tapes and block writers leave them. */
export async function* gunzip(source: Source): AsyncGenerator<Uint8Array> {
  const stored = chunksOf(source);
  const nextChunk = async (): Promise<Uint8Array | undefined> => (await stored.next()).value as Uint8Array | undefined;

  /** Inflates from `chunk` on. Zlib ends at a zero byte after a member: returns what it left of the chunk that holds it. */
  async function* inflate(chunk?: Uint8Array): AsyncGenerator<Uint8Array, Uint8Array | undefined> {
    const stream = createGunzip({ chunkSize: CHUNK_BYTES });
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

  let chunk = await nextChunk();
  do chunk = await skipPadding(yield* inflate(chunk));
  while (chunk);
}
