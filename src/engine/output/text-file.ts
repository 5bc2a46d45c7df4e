import { crc32 } from 'node:zlib';
import type { Disk, OpenFile } from '../disk';
import { writeFully } from '../disk-io';
import type { TextTarget } from '../merge/merger';
import type { ResultOf } from '../tasks/task';

/** An output file as it fills: what it holds so far, from this thread and from merged slices. */
export class TextFile implements TextTarget {
  length = 0;
  checksum?: number;
  records = 0;
  first?: Uint8Array;
  last?: Uint8Array;
  private readonly onRecords?: (count: number) => void;

  constructor(
    readonly file: OpenFile,
    private readonly disk: Disk,
    { checksummed = false, onRecords }: { checksummed?: boolean; onRecords?: (count: number) => void } = {},
  ) {
    if (checksummed) this.checksum = 0;
    this.onRecords = onRecords;
  }

  /** Only while no merge is writing to the file. */
  append(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    writeFully(this.disk, this.file, bytes, 0, bytes.length, this.length);
    this.length += bytes.length;
    if (this.checksum !== undefined) this.checksum = crc32(bytes, this.checksum);
  }

  onSlice({ position, bytes, checksum, records, first, last }: ResultOf<'write'>): void {
    this.length = position + bytes;
    if (this.checksum !== undefined) this.checksum = checksum;
    this.records += records;
    this.first ??= first;
    this.last = last;
    this.onRecords?.(records);
  }
}
