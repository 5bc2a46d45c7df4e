import { Bytes } from '../../base/bytes';
import type { PartReport } from '../../base/report';
import { PIECE_BYTES } from '../folder';
import { Fault, type Reader } from './reader';

/** `crc\0`. */
const HADOOP_MAGIC = 0x63726300;
const HADOOP_HEADER_BYTES = 8;

export async function checkAgainstReport(expected: PartReport, reader: Reader): Promise<void> {
  const { folder } = reader;
  const [name, bytes] = [folder.pathOf(expected.name), folder.sizeOf(expected.name)];
  if (bytes !== expected.bytes) throw new Fault(`${name} has ${bytes} bytes, but the report says ${expected.bytes}.`);
  let crc = 0;
  for (let position = 0, piece = new Bytes(); position < bytes; position += PIECE_BYTES) {
    crc = reader.context.platform.crc32(folder.load(expected.name, position, PIECE_BYTES, piece).content(), crc);
    await reader.advance(piece.length);
  }
  const checksum = crc.toString(16).padStart(8, '0');
  if (checksum !== expected.checksum) {
    throw new Fault(`${name} has the checksum ${checksum}, but the report says ${expected.checksum}.`);
  }
}

/** On a local disk Hadoop and Spark write `.NAME.crc` beside a file: a magic word, a block size, and each block's CRC-32. */
export async function checkAgainstHadoop(name: string, reader: Reader): Promise<void> {
  const { folder } = reader;
  const sumsName = `.${name}.crc`;
  if (!folder.listing.files.has(sumsName)) return;
  const header = folder.load(sumsName, 0, HADOOP_HEADER_BYTES);
  const isHadoop = header.length === HADOOP_HEADER_BYTES && header.view.getInt32(0) === HADOOP_MAGIC;
  const blockBytes = isHadoop ? header.view.getInt32(4) : 0;
  if (blockBytes < 1 || blockBytes > PIECE_BYTES) {
    throw new Fault(`${folder.pathOf(sumsName)} is not a checksum file of Hadoop's.`);
  }

  const blocksPerPiece = Math.floor(PIECE_BYTES / blockBytes);
  for (let first = 0, piece = new Bytes(), sums = new Bytes(); ; first += blocksPerPiece) {
    folder.load(name, first * blockBytes, blocksPerPiece * blockBytes, piece);
    folder.load(sumsName, HADOOP_HEADER_BYTES + 4 * first, 4 * blocksPerPiece, sums);
    if (piece.length === 0 && sums.length === 0) return;
    for (let at = 0, sum = 0; at < piece.length || sum < sums.length; at += blockBytes, sum += 4) {
      const block = piece.content().subarray(at, at + blockBytes);
      const hasBoth = block.length > 0 && sum + 4 <= sums.length;
      if (hasBoth && reader.context.platform.crc32(block) === sums.view.getUint32(sum)) continue;
      throw new Fault(`${folder.pathOf(name)} does not match ${sumsName}, from byte ${first * blockBytes + at} on.`);
    }
    await reader.advance(piece.length);
  }
}
