import { Decompress } from 'fzstd';
import { Lookahead, type Source } from '../../engine/port';
import { CUT_OFF } from './unpacker';
import { XxHash64 } from './xxhash';

// The library checks no checksum, and unpacks all that it is given at once. So it gets a block at a time (RFC 8878).

const FRAME = 0xfd2fb528;
/** The first of sixteen marks of a frame that holds no content. */
const SKIPPABLE = 0x184d2a50;
const SINGLE_SEGMENT = 0x20;
const HAS_CHECKSUM = 0x04;
const RUN_BLOCK = 1;

export async function* unzstd(source: Source): AsyncGenerator<Uint8Array> {
  const stored = new Lookahead(source);
  do {
    const magic = await take(stored, 4);
    if (littleEndian(magic) === FRAME) yield* unpackFrame(stored, magic);
    else if (littleEndian(magic) >>> 4 !== SKIPPABLE >>> 4) throw new Error('no frame starts here');
    else
      for (let left = littleEndian(await take(stored, 4)); left > 0; left -= 2 ** 16)
        await take(stored, Math.min(left, 2 ** 16));
  } while ((await stored.peek(1)).length > 0);
}

async function* unpackFrame(stored: Lookahead, magic: Uint8Array): AsyncGenerator<Uint8Array> {
  const unpacked: Uint8Array[] = [];
  const decoder = new Decompress((block) => unpacked.push(block));
  const [flags] = await take(stored, 1);
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : flags & SINGLE_SEGMENT ? 1 : 0;
  const headerBytes = (flags & SINGLE_SEGMENT ? 0 : 1) + [0, 1, 2, 4][flags & 3] + sizeBytes;
  let pieces = [magic, Uint8Array.of(flags), await take(stored, headerBytes)];
  const hash = flags & HAS_CHECKSUM ? new XxHash64() : undefined;
  for (let isLast = false; !isLast; pieces = []) {
    const head = await take(stored, 3);
    isLast = (head[0] & 1) === 1;
    const content = await take(stored, ((head[0] >> 1) & 3) === RUN_BLOCK ? 1 : littleEndian(head) >> 3);
    const checksum = await take(stored, isLast && hash ? 4 : 0);
    decoder.push(Buffer.concat([...pieces, head, content, checksum]), isLast);
    for (const block of unpacked) hash?.update(block);
    if (isLast && hash && hash.lowHalf() !== littleEndian(checksum)) throw new Error('the checksum differs');
    yield* unpacked.splice(0);
  }
}

async function take(stored: Source, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  if ((await stored.read(bytes, 0, length)) < length) throw new Error(CUT_OFF);
  return bytes;
}

function littleEndian(bytes: Uint8Array): number {
  return bytes.reduceRight((value, byte) => 256 * value + byte, 0);
}
