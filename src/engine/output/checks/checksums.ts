import path from 'node:path';
import zlib from 'node:zlib';
import type { OpenFile } from '../../disk';
import { onDisk, readFully } from '../../disk-io';
import type { PartReport } from '../../report';
import { statusOf } from '../places';
import { Fault } from './fault';
import { type Reader, STEP_BYTES } from './reader';

const HADOOP_MAGIC = 'crc\0';
const HADOOP_HEADER_BYTES = 8;

type Read = (length: number) => Buffer;

/** Lends `use` a function that reads on through a file. What it returns is valid until its next call. */
async function withFile(name: string, { disk }: Reader, use: (read: Read) => Promise<void>): Promise<void> {
  const named = { name, role: 'input' } as const;
  const file: OpenFile = { ...named, fd: onDisk(named, () => disk.open(name, 'r')) };
  const buffer = Buffer.allocUnsafe(4 * STEP_BYTES);
  try {
    await use((length) => buffer.subarray(0, readFully(disk, file, buffer, 0, length, null)));
  } finally {
    onDisk(named, () => disk.close(file.fd));
  }
}

export async function checkAgainstReport(name: string, expected: PartReport, reader: Reader): Promise<void> {
  let bytes = 0;
  let crc = 0;
  await withFile(name, reader, async (read) => {
    for (let step = read(STEP_BYTES); step.length > 0; step = read(STEP_BYTES)) {
      crc = zlib.crc32(step, crc);
      bytes += step.length;
      await reader.advance(step.length);
    }
  });
  const checksum = crc.toString(16).padStart(8, '0');
  if (bytes !== expected.bytes) throw new Fault(`${name} has ${bytes} bytes, but the report says ${expected.bytes}.`);
  if (checksum !== expected.checksum) {
    throw new Fault(`${name} has the checksum ${checksum}, but the report says ${expected.checksum}.`);
  }
}

/** On a local disk Hadoop and Spark write `.NAME.crc` beside a file: a magic word, a block size, and each block's CRC-32. */
export async function checkAgainstHadoop(name: string, reader: Reader): Promise<void> {
  const sumsName = path.join(path.dirname(name), `.${path.basename(name)}.crc`);
  if (!statusOf(sumsName)?.isFile()) return;
  await withFile(sumsName, reader, async (readSums) => {
    const header = readSums(HADOOP_HEADER_BYTES);
    const isHadoop = header.length === HADOOP_HEADER_BYTES && header.toString('latin1', 0, 4) === HADOOP_MAGIC;
    const blockBytes = isHadoop ? header.readInt32BE(4) : 0;
    if (blockBytes < 1 || blockBytes > STEP_BYTES) throw new Fault(`${sumsName} is not a checksum file of Hadoop's.`);
    const blocksPerStep = Math.floor(STEP_BYTES / blockBytes);

    await withFile(name, reader, async (read) => {
      for (let position = 0; ; position += blocksPerStep * blockBytes) {
        const step = read(blocksPerStep * blockBytes);
        const sums = readSums(4 * blocksPerStep);
        if (step.length === 0 && sums.length === 0) return;
        for (let at = 0, sum = 0; at < step.length || sum < sums.length; at += blockBytes, sum += 4) {
          const block = step.subarray(at, at + blockBytes);
          if (block.length > 0 && sum + 4 <= sums.length && zlib.crc32(block) === sums.readUInt32BE(sum)) continue;
          throw new Fault(`${name} does not match ${path.basename(sumsName)}, from byte ${position + at} on.`);
        }
        await reader.advance(step.length);
      }
    });
  });
}
