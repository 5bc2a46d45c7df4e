import { type Bytes, copyBytes, SLACK } from '../bytes';

// A chunk is shared memory that any thread may add a page to. It starts with a count of the bytes that are taken.

const HEAD_BYTES = 8;

export function newChunk(roomBytes: number): SharedArrayBuffer {
  return new SharedArrayBuffer(HEAD_BYTES + roomBytes + SLACK);
}

export function roomIn(chunk: Bytes): number {
  return chunk.buffer.length - HEAD_BYTES - SLACK - Atomics.load(takenOf(chunk), 0);
}

/** Copies a page in, and returns its position. Undefined if there is no room. */
export function addToChunk(chunk: Bytes, page: Uint8Array, size: number): number | undefined {
  const taken = takenOf(chunk);
  for (;;) {
    const before = Atomics.load(taken, 0);
    if (size > roomIn(chunk)) return undefined;
    if (Atomics.compareExchange(taken, 0, before, before + size) !== before) continue;
    copyBytes(page, 0, size, chunk.buffer, HEAD_BYTES + before);
    return HEAD_BYTES + before;
  }
}

/** No other thread may be adding to it. */
export function emptyChunk(chunk: Bytes): void {
  Atomics.store(takenOf(chunk), 0, 0);
}

function takenOf({ buffer }: Bytes): Int32Array {
  return new Int32Array(buffer.buffer, 0, 1);
}
