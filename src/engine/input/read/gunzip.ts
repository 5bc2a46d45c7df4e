import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { SortError } from '../../errors';
import { CHUNK_BYTES, ChunkSource, chunksOf, type Source } from './source';

export function isGzip(head: Buffer): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** Inflates every member of a gzip file, on the thread pool. */
export function gunzip(source: Source, name: string): Source {
  const inflater = createGunzip({ chunkSize: CHUNK_BYTES });
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      // A failure on either side comes out of the inflater, so the callback has nothing to do.
      yield* pipeline(chunksOf(source), inflater, () => {});
    } catch (cause) {
      if (cause instanceof SortError) throw cause;
      const { code, message } = cause as NodeJS.ErrnoException;
      const fault = code === 'Z_BUF_ERROR' ? 'is cut off' : `is damaged (${message})`;
      throw new SortError('bad-input', `The gzip data in ${name} ${fault}. Fetch or compress it again.`);
    }
    source.close();
  }
  return new ChunkSource(chunks(), () => {
    inflater.destroy();
    source.close();
  });
}
