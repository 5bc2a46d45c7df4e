import { ZSTDDecoder } from 'zstddec/stream';
import { CHUNK_BYTES, chunksOf, type Source } from '../../engine/port';
import { CUT_OFF, UNSUPPORTED } from './unpacker';

/** The reference decoder, as WebAssembly. */
interface Zstd {
  memory: { buffer: ArrayBuffer };
  malloc(bytes: number): number;
  free(pointer: number): void;
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): void;
  /** Zero at the end of a frame, and an error's code with a minus sign. */
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

/** A frame has a parameter that is unknown, a window of more than 128 MiB, or a dictionary. */
const UNSUPPORTED_CODES = [-14, -16, -32];
/** Zstd's descriptors of the output and the input are three words each: where it is, its size, and how much is used. */
const DESCRIPTOR_BYTES = 12;
const [OUTPUT_USED, INPUT_USED] = [2, 5];

let zstd: Zstd;

/** The library's own loop cannot wait for input, and never ends at damage. So only its decoder is used. */
class Library extends ZSTDDecoder {
  override _init(result: Parameters<ZSTDDecoder['_init']>[0]): void {
    super._init(result);
    zstd = (result as unknown as { instance: { exports: Zstd } }).instance.exports;
  }
}

export async function* unzstd(source: Source): AsyncGenerator<Uint8Array> {
  await new Library().init();
  const context = zstd.ZSTD_createDCtx();
  const descriptors = zstd.malloc(2 * DESCRIPTOR_BYTES + 2 * CHUNK_BYTES);
  const output = descriptors + 2 * DESCRIPTOR_BYTES;
  const input = output + CHUNK_BYTES;
  // The memory may grow in any call, which ends the views of it.
  const words = (): Uint32Array => new Uint32Array(zstd.memory.buffer, descriptors, 6);
  try {
    let status = 1;
    for await (const chunk of chunksOf(source)) {
      new Uint8Array(zstd.memory.buffer, input, CHUNK_BYTES).set(chunk);
      for (let used = 0, isPending = false; used < chunk.length || isPending;) {
        words().set([output, CHUNK_BYTES, 0, input, chunk.length, used]);
        status = zstd.ZSTD_decompressStream(context, descriptors, descriptors + DESCRIPTOR_BYTES);
        if (status < 0) throw new Error(UNSUPPORTED_CODES.includes(status) ? UNSUPPORTED : `zstd error ${-status}`);
        const { [OUTPUT_USED]: written, [INPUT_USED]: read } = words();
        used = read;
        isPending = status > 0 && written === CHUNK_BYTES;
        if (written > 0) yield new Uint8Array(zstd.memory.buffer, output, written).slice();
      }
    }
    if (status > 0) throw new Error(CUT_OFF);
  } finally {
    zstd.ZSTD_freeDCtx(context);
    zstd.free(descriptors);
  }
}
