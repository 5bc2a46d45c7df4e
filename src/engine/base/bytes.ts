/** Loops read and write whole words, so they may touch this many bytes past the end of what they were given. */
export const SLACK = 32;

/** The two routines that a system may do many times as fast as a typed array's own methods. */
export interface ByteRoutines {
  copy(source: Uint8Array, target: Uint8Array, at: number): void;
  indexOf(bytes: Uint8Array, byte: number, from: number): number;
}

let routines: ByteRoutines = {
  copy: (source, target, at) => target.set(source, at),
  indexOf: (bytes, byte, from) => bytes.indexOf(byte, from),
};

/** They change no result, so they are set for the whole thread and not handed to every loop. */
export function useByteRoutines(faster = routines): void {
  routines = faster;
}

/** Too dear to call per record. */
export function copyBytes(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): void {
  if (end > start) routines.copy(source.subarray(start, end), target, at);
}

/** For searches that go far. */
export function indexOfByte(bytes: Uint8Array, byte: number, from = 0): number {
  return routines.indexOf(bytes, byte, from);
}

export function concat(parts: readonly Uint8Array[]): Uint8Array {
  const all = new Bytes();
  for (const part of parts) all.append(part);
  return all.content();
}

export function startsWith(bytes: Uint8Array, start: Uint8Array): boolean {
  return start.every((byte, at) => bytes[at] === byte);
}

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** What is invalid becomes U+FFFD. */
export function decodeUtf8(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function isUtf8(bytes: Uint8Array): boolean {
  return startsWith(bytes, encodeUtf8(decodeUtf8(bytes)));
}

/** A character for each byte, so that patterns can search any bytes and offsets stay true. */
export function decodeLatin1(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 4096) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 4096)) as string;
  }
  return text;
}

/** A growable buffer. `reserve` replaces `buffer` and `view`, so hoist them only between calls to it. */
export class Bytes {
  buffer: Uint8Array;
  view: DataView;
  /** The bytes in use. */
  length = 0;

  constructor(memory: ArrayBufferLike = new ArrayBuffer(256)) {
    this.buffer = new Uint8Array(memory);
    this.view = new DataView(memory);
  }

  static from(content: string | Uint8Array): Bytes {
    const bytes = new Bytes(new ArrayBuffer(content.length + SLACK));
    bytes.append(typeof content === 'string' ? encodeUtf8(content) : content);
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

  /** As UTF-8. */
  appendText(text: string): void {
    this.reserve(3 * text.length);
    this.length += encoder.encodeInto(text, this.buffer.subarray(this.length)).written;
  }

  /** The bytes in use, without a copy. */
  content(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  private grow(needed: number): void {
    const old = this.buffer;
    // Room that is not touched costs nothing, while a buffer that is outgrown is freed late.
    const size = (Math.max(1.25 * needed, 1.5 * old.length) + 7) & ~7;
    const memory = new (old.buffer.constructor as ArrayBufferConstructor)(size);
    this.buffer = new Uint8Array(memory);
    this.view = new DataView(memory);
    copyBytes(old, 0, this.length, this.buffer, 0);
  }
}

/** One byte string per record: entry i is `bytes[start[i], end[i])`. Several columns may share their `bytes`. */
export class Column {
  start = new Int32Array(64);
  end = new Int32Array(64);
  count = 0;
  /** Of a log's entries as they were scanned. What a stamp means may depend on its file and on the entries above it. */
  stamps?: Column;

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

  /** Adds a copy of another column's entries. */
  append({ bytes, start, end, count }: Column): void {
    const shift = this.bytes.length;
    this.bytes.append(bytes.content());
    for (let i = 0; i < count; i++) this.push(start[i] + shift, end[i] + shift);
  }

  /** Entry `index`, without a copy. */
  at(index: number): Uint8Array {
    return this.bytes.buffer.subarray(this.start[index], this.end[index]);
  }

  text(index: number): string {
    return decodeUtf8(this.at(index));
  }

  clear(): void {
    this.count = 0;
    this.bytes.length = 0;
    if (this.stamps) this.stamps.count = 0;
  }
}
