import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { Disk } from '../disk';
import { writeFully } from '../disk-io';
import { SortError } from '../errors';
import { STOPPED, type Turn } from './task';

// The state is two integers, then the file's length as a double.
const CURRENT = 0;
const CHECKSUM = 1;
const LENGTH = 1;

const WAIT_MS = 10;

export function newTurnState(length: number, checksum: number): SharedArrayBuffer {
  const state = new SharedArrayBuffer(16);
  new Int32Array(state)[CHECKSUM] = checksum;
  new Float64Array(state)[LENGTH] = length;
  return state;
}

/**
 * Writes a slice's bytes after those of the slices before it. Slices claim their positions in order, then write side
 * by side; only a stream, which has no positions, is written within the turn.
 */
export async function takeTurn(
  { file, state, number }: Turn,
  bytes: Uint8Array,
  { disk, control, checksum }: { disk: Disk; control: Int32Array; checksum: boolean },
): Promise<{ position: number; bytes: number; checksum: number }> {
  const integers = new Int32Array(state);
  const doubles = new Float64Array(state);
  for (let current; (current = Atomics.load(integers, CURRENT)) !== number;) {
    if (Atomics.wait(integers, CURRENT, current, WAIT_MS) !== 'timed-out') continue;
    // The main thread must get to hear of a failure in the slice that it waits for.
    await setImmediate();
    if (Atomics.load(control, STOPPED)) throw new SortError('cancelled', 'The job has stopped.');
  }
  const position = doubles[LENGTH];
  doubles[LENGTH] += bytes.length;
  if (checksum) integers[CHECKSUM] = crc32(bytes, integers[CHECKSUM] >>> 0);
  const claimed = { position, bytes: bytes.length, checksum: integers[CHECKSUM] >>> 0 };
  if (file.sequential) writeFully(disk, file, bytes, 0, bytes.length, null);
  Atomics.store(integers, CURRENT, number + 1);
  Atomics.notify(integers, CURRENT);
  if (!file.sequential) writeFully(disk, file, bytes, 0, bytes.length, position);
  return claimed;
}
