import { changedWhileRead } from '../input/sources/source';
import type { Platform } from '../platform/platform';
import type { TaskOf } from './tasks';

/** What is read stays in the processor's cache for its checksum and its write. */
const ROUND_BYTES = 2 ** 19;

let buffer: Uint8Array | undefined;

/** Returns the checksum of what it copied. */
export function copyStretch({ path, from, length, target, position }: TaskOf<'copy'>, platform: Platform): number {
  const { files } = platform;
  const source = files.open(path);
  buffer ??= new Uint8Array(ROUND_BYTES);
  try {
    let checksum = 0;
    for (let done = 0; done < length; done += ROUND_BYTES) {
      const bytes = buffer.subarray(0, Math.min(ROUND_BYTES, length - done));
      if (files.read(source, bytes, 0, bytes.length, from + done) < bytes.length) throw changedWhileRead(path);
      checksum = platform.crc32(bytes, checksum);
      files.write(target, bytes, position + done);
    }
    return checksum;
  } finally {
    files.close(source);
  }
}
