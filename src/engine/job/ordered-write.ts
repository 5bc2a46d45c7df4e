import { SortError } from '../base/errors';
import type { Written } from '../output/text-file';
import type { OpenFile } from '../platform/files';
import type { Platform } from '../platform/platform';

/** A slice's place in the line of those that go to one file, whichever threads write them. */
export interface WriteTicket {
  file: OpenFile;
  /** Shared by the line: the number whose turn it is and the checksum, as integers, then the file's length as a double. */
  state: ArrayBufferLike;
  number: number;
}

const CURRENT = 0;
const CHECKSUM = 1;
const LENGTH = 1;

const WAIT_MS = 10;

export function startTickets(
  threads: { newMemory(bytes: number): ArrayBufferLike },
  length: number,
  checksum = 0,
): ArrayBufferLike {
  const state = threads.newMemory(16);
  new Int32Array(state)[CHECKSUM] = checksum;
  new Float64Array(state)[LENGTH] = length;
  return state;
}

/**
 * Writes a slice's bytes after those of the slices before it. Slices claim their positions in order, then write side
 * by side; only a stream, which has no positions, is written within the turn. One thread alone never has to wait.
 */
export async function writeInOrder(
  { file, state, number }: WriteTicket,
  bytes: Uint8Array,
  { platform, control, checksum }: { platform: Platform; control: Int32Array; checksum: boolean },
): Promise<Written> {
  const integers = new Int32Array(state);
  const doubles = new Float64Array(state);
  for (let current; (current = Atomics.load(integers, CURRENT)) !== number;) {
    if (platform.threads && Atomics.wait(integers, CURRENT, current, WAIT_MS) !== 'timed-out') continue;
    // The main thread must get to hear of a failure in the slice that it waits for.
    await platform.pause();
    if (Atomics.load(control, STOPPED)) throw new SortError('cancelled', 'The job has stopped.');
  }
  const position = doubles[LENGTH];
  doubles[LENGTH] += bytes.length;
  if (checksum) integers[CHECKSUM] = platform.crc32(bytes, integers[CHECKSUM] >>> 0);
  const claimed = { position, bytes: bytes.length, checksum: integers[CHECKSUM] >>> 0 };
  if (file.sequential) platform.files.write(file, bytes, position);
  Atomics.store(integers, CURRENT, number + 1);
  Atomics.notify(integers, CURRENT);
  if (!file.sequential) platform.files.write(file, bytes, position);
  return claimed;
}

/** Indexes into the integers that a job's threads share. */
export const NEXT_TASK = 0;
export const STOPPED = 1;
