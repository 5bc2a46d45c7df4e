import { concat, decodeUtf8, encodeUtf8, startsWith, viewOf } from '../base/bytes';
import { quote, SortError } from '../base/errors';
import { MAX_PARTITIONS, MAX_RECORD_BYTES } from '../base/limits';
import type { Platform } from '../platform/platform';

// Hadoop's SequenceFile, version 6, as far as a partition file uses it: keys with NullWritable values.

const MAGIC = encodeUtf8('SEQ');
const VERSION = 6;
const NULL_WRITABLE = 'org.apache.hadoop.io.NullWritable';
const ZLIB_CODECS = /^org\.apache\.hadoop\.io\.compress\.(Default|Deflate|Gzip)Codec$/;
const SYNC_BYTES = 16;
/** Stands in place of a record's length before a sync marker. */
const SYNC_ESCAPE = -1;

export interface SequenceFile {
  keyClass: string;
  /** Each as its class serializes it. */
  keys: Uint8Array[];
}

export function isSequenceFile(bytes: Uint8Array): boolean {
  return startsWith(bytes, MAGIC);
}

export function badBoundaryFile(name: string, problem: string): SortError {
  return new SortError(
    'bad-boundaries',
    `Cannot take boundaries from ${name}: ${problem}. Use a JSON list of keys, or a whole _partition.lst.`,
  );
}

/** Reads Hadoop's `DataInput` values in turn. Running out of bytes is an error that names the file. */
export class DataInput {
  private at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly name: string,
  ) {}

  get done(): boolean {
    return this.at === this.bytes.length;
  }

  fail(problem = 'it is cut off or damaged'): never {
    throw badBoundaryFile(this.name, problem);
  }

  take(length: number): Uint8Array {
    if (length < 0 || length > this.bytes.length - this.at) this.fail();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  flag(): boolean {
    return this.take(1)[0] !== 0;
  }

  int(): number {
    return viewOf(this.take(4)).getInt32(0);
  }

  /** A variable-length integer that counts something, and so is not negative. */
  count(): number {
    const first = viewOf(this.take(1)).getInt8(0);
    if (first >= 0) return first;
    const width = -112 - first;
    if (width < 1 || width > 4) this.fail();
    return this.take(width).reduce((value, byte) => 256 * value + byte, 0);
  }

  /** Bytes after their count, as in a `Text`. */
  counted(): Uint8Array {
    return this.take(this.count());
  }

  inflated(platform: Platform): DataInput {
    const packed = this.counted();
    try {
      return new DataInput(platform.inflate(packed, MAX_RECORD_BYTES), this.name);
    } catch {
      return this.fail();
    }
  }
}

export function readSequenceFile(bytes: Uint8Array, name: string, platform: Platform): SequenceFile {
  const input = new DataInput(bytes, name);
  const version = input.take(MAGIC.length + 1)[MAGIC.length];
  if (version !== VERSION) input.fail(`it is a SequenceFile of version ${version}, not ${VERSION}`);
  const keyClass = decodeUtf8(input.counted());
  const valueClass = decodeUtf8(input.counted());
  if (valueClass !== NULL_WRITABLE) input.fail(`it is a SequenceFile of data, with ${quote(valueClass)} values`);
  const compressed = input.flag();
  const inBlocks = input.flag();
  const codec = compressed ? decodeUtf8(input.counted()) : '';
  // Record compression touches only the values, which are skipped, so there any codec will do.
  if (inBlocks && !ZLIB_CODECS.test(codec)) input.fail(`its blocks are compressed with ${quote(codec)}, not zlib`);
  for (let metadata = 2 * input.int(); metadata > 0; metadata--) input.counted();
  const sync = input.take(SYNC_BYTES);

  const keys: Uint8Array[] = [];
  let keyBytes = 0;
  const add = (key: Uint8Array): void => {
    if (keys.push(key) >= MAX_PARTITIONS) input.fail(`it makes more than ${MAX_PARTITIONS} parts`);
    if ((keyBytes += key.length) > MAX_RECORD_BYTES) input.fail('its keys are too long');
  };
  while (!input.done) {
    const length = input.int();
    if (length === SYNC_ESCAPE) {
      if (!startsWith(input.take(SYNC_BYTES), sync)) input.fail();
      if (inBlocks) readBlock(input, platform, add);
    } else if (inBlocks) {
      input.fail();
    } else {
      const keyLength = input.int();
      add(input.take(keyLength));
      input.take(length - keyLength);
    }
  }
  return { keyClass, keys };
}

function readBlock(input: DataInput, platform: Platform, add: (key: Uint8Array) => void): void {
  const records = input.count();
  const lengths = input.inflated(platform);
  const keys = input.inflated(platform);
  for (let record = 0; record < records; record++) add(keys.take(lengths.count()));
  if (records === 0 || !lengths.done || !keys.done) input.fail();
  // The values' lengths, and the values.
  input.counted();
  input.counted();
}

/** Writes without compression, which every Hadoop reads. */
export function writeSequenceFile({ keyClass, keys }: SequenceFile): Uint8Array {
  const [notCompressed, notInBlocks, metadataPairs] = [0, 0, 0];
  return concat([
    MAGIC,
    Uint8Array.of(VERSION),
    textBytes(keyClass),
    textBytes(NULL_WRITABLE),
    Uint8Array.of(notCompressed, notInBlocks),
    intBytes(metadataPairs),
    // The marker is for splitting large files and never recurs in this one, so a constant keeps exports repeatable.
    encodeUtf8(''.padEnd(SYNC_BYTES, 'total-sort')),
    ...keys.flatMap((key) => [intBytes(key.length), intBytes(key.length), key]),
  ]);
}

export function intBytes(value: number): Uint8Array {
  return Uint8Array.of(value >> 24, value >> 16, value >> 8, value);
}

export function textBytes(text: string): Uint8Array {
  const utf8 = encodeUtf8(text);
  if (utf8.length < 128) return concat([Uint8Array.of(utf8.length), utf8]);
  const count = intBytes(utf8.length).subarray(Math.clz32(utf8.length) >> 3);
  return concat([Uint8Array.of(-112 - count.length), count, utf8]);
}
