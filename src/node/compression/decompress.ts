import { SortError } from '../../engine';
import { ChunkSource, type Compression, type Source } from '../../engine/port';
import { gunzip } from './gzip';
import { CUT_OFF, type Unpacker, UNSUPPORTED } from './unpacker';

/** The libraries are loaded on first use. */
const UNPACKERS: Record<Compression, () => Unpacker | Promise<Unpacker>> = {
  gzip: () => gunzip,
  zstd: async () => (await import('./zstd')).unzstd,
  bzip2: async () => (await import('./bzip2')).bunzip2,
  xz: async () => (await import('./xz')).unxz,
};

export function decompress(kind: Compression, source: Source, name: string): Source {
  async function* unpacked(): AsyncGenerator<Uint8Array> {
    const unpack = await UNPACKERS[kind]();
    try {
      yield* unpack(source);
    } catch (cause) {
      if (cause instanceof SortError) throw cause;
      const { message } = cause as Error;
      if (message === UNSUPPORTED) {
        throw new SortError(
          'bad-input',
          `The ${kind} data in ${name} uses an option that is not supported. Unpack it first.`,
        );
      }
      const fault = message === CUT_OFF ? 'is cut off' : 'is damaged';
      throw new SortError('bad-input', `The ${kind} data in ${name} ${fault}. Fetch or compress it again.`);
    }
    source.close();
  }
  const chunks = unpacked();
  return new ChunkSource(chunks, () => {
    source.close();
    chunks.return(undefined).catch(() => {});
  });
}
