/** Loops read and write whole words, so they may touch this many bytes past the end of what they were given. */
export const SLACK = 32;

/** A growable buffer. `reserve` replaces `buffer` and `view`, so hoist them only between calls to it. */
export class Bytes {
  buffer: Buffer;
  view: DataView;
  /** The bytes in use. */
  length = 0;

  constructor(memory: ArrayBufferLike = new ArrayBuffer(256)) {
    this.buffer = Buffer.from(memory);
    this.view = new DataView(memory);
  }

  static from(content: string | Uint8Array): Bytes {
    const bytes = new Bytes(new ArrayBuffer(Buffer.byteLength(content) + SLACK));
    bytes.append(typeof content === 'string' ? Buffer.from(content) : content);
    return bytes;
  }

  /** Makes room for `extra` more bytes, and `SLACK` after them. Shared memory stays shared. */
  reserve(extra: number): void {
    const needed = this.length + extra + SLACK;
    if (needed > this.buffer.length) this.grow(needed);
  }

  append(source: Uint8Array, start = 0, end = source.length): void {
    this.reserve(end - start);
    copyBytes(source, start, end, this.buffer, this.length);
    this.length += end - start;
  }

  /** The bytes in use, without a copy. */
  content(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  private grow(needed: number): void {
    // Room that is not touched costs nothing, while a buffer that is outgrown is freed late.
    const size = (Math.max(1.25 * needed, 1.5 * this.buffer.length) + 7) & ~7;
    const memory =
      this.buffer.buffer instanceof SharedArrayBuffer ? new SharedArrayBuffer(size) : new ArrayBuffer(size);
    const old = this.buffer;
    this.buffer = Buffer.from(memory);
    this.view = new DataView(memory);
    copyBytes(old, 0, this.length, this.buffer, 0);
  }
}

export function sharedMemoryOf({ buffer }: Bytes): SharedArrayBuffer {
  return buffer.buffer as SharedArrayBuffer;
}

/** Copies a stretch of bytes. Too dear to call per record. */
export function copyBytes(source: Uint8Array, start: number, end: number, target: Buffer, at: number): void {
  // `set` and `copy` move shared memory a byte at a time unless both sides are aligned alike (320 µs a MiB).
  // `fill` with a pattern as long as its range is a plain memcpy (28 µs).
  if (end > start)
    target.fill(new Uint8Array(source.buffer, source.byteOffset + start, end - start), at, at + end - start);
}

/** From here on, a native copy repays the cost of calling it. */
export const LONG_ENTRY_BYTES = 512;

/** Copies one entry of any length and content, and not a byte more. */
export function copyExactly(source: Bytes, from: number, length: number, target: Bytes, at: number): void {
  if (length >= LONG_ENTRY_BYTES) return copyBytes(source.buffer, from, from + length, target.buffer, at);
  for (let i = 0; i < length; i++) target.buffer[at + i] = source.buffer[from + i];
}

/** One byte string per record: entry i is `bytes[start[i], end[i])`. Several columns may share their `bytes`. */
export class Column {
  start = new Int32Array(64);
  end = new Int32Array(64);
  count = 0;
  /** A field of each entry, where the scanner that added them had to find it anyway. */
  found?: Column;

  constructor(public bytes = new Bytes()) {}

  /** Makes room for `extra` more entries. It replaces `start` and `end`. */
  reserve(extra: number): void {
    if (this.count + extra <= this.start.length) return;
    const size = Math.max(this.count + extra, 2 * this.start.length);
    const { start, end } = this;
    this.start = new Int32Array(size);
    this.end = new Int32Array(size);
    this.start.set(start.subarray(0, this.count));
    this.end.set(end.subarray(0, this.count));
  }

  push(start: number, end: number): void {
    if (this.count === this.start.length) this.reserve(1);
    this.start[this.count] = start;
    this.end[this.count++] = end;
  }

  /** Entry `index`, without a copy. */
  at(index: number): Buffer {
    return this.bytes.buffer.subarray(this.start[index], this.end[index]);
  }

  clear(): void {
    this.count = 0;
    this.bytes.length = 0;
    if (this.found) this.found.count = 0;
  }
}
