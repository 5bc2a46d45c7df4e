import bitIterator from 'unbzip2-stream/lib/bit_iterator';
import bzip2 from 'unbzip2-stream/lib/bzip2';
import { Bytes, chunksOf, type Source } from '../../engine/port';
import { CUT_OFF } from './unpacker';

/** The library cannot wait for input, so it is kept this far ahead: more than the largest block. */
const AHEAD_BYTES = 2 ** 20;

export async function* bunzip2(source: Source): AsyncGenerator<Uint8Array> {
  const stored = chunksOf(source);
  const ahead: Uint8Array[] = [];
  let taken = 0;
  /** Returns whether any input is left after `position`. */
  const readAhead = async (position: number): Promise<boolean> => {
    for (let next; taken < position + AHEAD_BYTES && !(next = await stored.next()).done;) {
      ahead.push(next.value);
      taken += next.value.length;
    }
    return taken > position;
  };

  await readAhead(0);
  const bits = bitIterator(() => {
    if (ahead.length === 0) throw new Error(CUT_OFF);
    return ahead.shift()!;
  });
  const block = new Bytes();
  const write = (byte: number): void => {
    block.reserve(1);
    block.buffer[block.length++] = byte;
  };
  do {
    const work = new Int32Array(100_000 * bzip2.header(bits));
    for (let crc: number | null = 0; crc !== null; block.length = 0) {
      await readAhead(bits.bytesRead);
      crc = bzip2.decompress(bits, write, work, work.length, crc);
      yield block.content();
    }
  } while (await readAhead(bits.bytesRead));
}
