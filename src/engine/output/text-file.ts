import { joinChecksums } from '../base/checksum';
import type { OpenFile } from '../platform/files';
import type { Platform } from '../platform/platform';

/** Bytes that were written at `position` in a file. */
export interface Written {
  position: number;
  bytes: number;
}

export interface WrittenRecords extends Written {
  records: number;
  /** These three only if they were asked for. */
  checksum?: number;
  first?: Uint8Array;
  last?: Uint8Array;
}

/** An output file as it fills: what it holds so far, from this thread and from merged slices. */
export class TextFile {
  length = 0;
  /** Without one, none is computed. */
  checksum?: number;
  records = 0;
  first?: Uint8Array;
  last?: Uint8Array;
  /** It is only read back by the job. */
  isScratch = false;
  onSlice?: (slice: WrittenRecords) => void;

  constructor(
    readonly file: OpenFile,
    private readonly platform: Platform,
  ) {}

  /** Only while no merge is writing to the file. */
  append(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.platform.files.write(this.file, bytes, this.length);
    this.length += bytes.length;
    if (this.checksum !== undefined) this.checksum = this.platform.crc32(bytes, this.checksum);
  }

  /** Takes note of a merged slice. */
  add(slice: WrittenRecords): void {
    const { position, bytes, checksum = 0, records, first, last } = slice;
    this.length = position + bytes;
    if (this.checksum !== undefined) this.checksum = joinChecksums(this.checksum, checksum, bytes);
    this.records += records;
    this.first ??= first;
    this.last = last;
    this.onSlice?.(slice);
  }
}
