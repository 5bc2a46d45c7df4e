import fs, { type FileHandle } from 'node:fs/promises';
import { Bytes, Column } from '../bytes';
import { diskError } from '../disk-io';
import { SortError } from '../errors';
import { bomOf, loadIconv } from '../input/encoding';
import type { Format, Newline } from '../input/format';
import { createFormat } from '../input/formats';
import { MAX_RECORD_BYTES } from '../limits';
import type { Reading } from '../reading';
import { firstNot } from './bisect';

/** Scanning this much holds up the event loop for a millisecond or two, and a gigabyte has 4,096 of them. */
const BLOCK_BYTES = 256 * 2 ** 10;

/** One call of `indexAhead` scans 16 MiB, so a page that is asked for meanwhile waits only some milliseconds. */
const BLOCKS_AHEAD = 64;

/** How a part's bytes relate to the UTF-8 that the formats scan. */
interface Codec {
  decode(stored: Buffer): Buffer;
  storedLength(utf8: Buffer): number;
}

/** One call's view of the file. `records` holds the block that was read last. */
interface Visit {
  file: FileHandle;
  codec?: Codec;
  stored: Bytes;
  records: Column;
}

/**
 * Reads any record of a part by its number, holding one block at a time.
 *
 * A record may span lines, so its start cannot be told from the middle of a file. The reader therefore scans forward
 * once, only as far as it is asked to, and remembers where each block of records starts.
 */
export class PartReader {
  private readonly format: Format;
  private readonly newline: Newline;
  /** Block i is `offsets[i]` up to `offsets[i + 1]` in the file, and starts with record `firsts[i]`. */
  private readonly offsets: number[] = [];
  private readonly firsts = [0];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly path: string,
    private readonly bytes: number,
    private readonly reading: Reading,
    private readonly blockBytes = BLOCK_BYTES,
  ) {
    this.format = createFormat(reading);
    this.newline = reading.eol === '\r' ? 13 : 10;
  }

  /** Where the records start in the file: after the byte order mark, the title rows and the header. */
  bodyOffset(): Promise<number> {
    return this.visit(() => Promise.resolve(this.offsets[0]));
  }

  /** Scans the whole part. `onBlock` gets the bytes scanned so far, and may throw to stop. */
  count(onBlock?: (bytes: number) => void): Promise<number> {
    return this.visit(async (visit) => {
      while (await this.indexNextBlock(visit)) onBlock?.(this.offsets[this.blockCount]);
      return this.firsts[this.blockCount];
    });
  }

  /** Scans a little further, so that a later jump need not. False once the whole part is known. */
  indexAhead(): Promise<boolean> {
    return this.visit(async (visit) => {
      for (let block = 0; block < BLOCKS_AHEAD; block++) if (!(await this.indexNextBlock(visit))) return false;
      return true;
    });
  }

  /** Up to `count` records in UTF-8, each cut off after `maxBytes`. */
  records(from: number, count: number, maxBytes = Infinity): Promise<Buffer[]> {
    return this.visit(async (visit) => {
      while (this.firsts[this.blockCount] < from + count && (await this.indexNextBlock(visit)));
      const found: Buffer[] = [];
      const first = this.firsts.findLastIndex((record) => record <= from);
      for (let block = first; block < this.blockCount && found.length < count; block++) {
        const records = await this.readBlock(visit, block);
        for (let i = Math.max(0, from - this.firsts[block]); i < records.count && found.length < count; i++) {
          found.push(Buffer.from(records.at(i).subarray(0, maxBytes)));
        }
      }
      return found;
    });
  }

  /** By binary search, the number of the first record that is not `isBefore`; the part's count if all are. */
  search(isBefore: (record: Buffer) => boolean): Promise<number> {
    return this.visit(async (visit) => {
      const endsBefore = (records: Column): boolean => isBefore(records.at(records.count - 1));
      while ((await this.indexNextBlock(visit)) && endsBefore(visit.records));
      let block = 0;
      for (let after = this.blockCount; block < after;) {
        const middle = (block + after) >>> 1;
        if (endsBefore(await this.readBlock(visit, middle))) block = middle + 1;
        else after = middle;
      }
      if (block === this.blockCount) return this.firsts[block];
      const records = await this.readBlock(visit, block);
      return this.firsts[block] + firstNot(records.count, (record) => isBefore(records.at(record)));
    });
  }

  private get blockCount(): number {
    return this.firsts.length - 1;
  }

  /** Calls take turns, since each may extend the index. No file stays open between them. */
  private visit<Result>(work: (visit: Visit) => Promise<Result>): Promise<Result> {
    const result = this.queue.then(async () => {
      const codec = await codecFor(this.reading);
      const file = await fs.open(this.path).catch((cause: unknown) => {
        throw diskError(cause, { name: this.path, role: 'input' });
      });
      try {
        if ((await file.stat()).size !== this.bytes) throw this.changed();
        const visit = { file, codec, stored: new Bytes(), records: new Column() };
        if (this.offsets.length === 0) this.offsets.push(await this.findBody(visit));
        return await work(visit);
      } finally {
        await file.close();
      }
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async findBody(visit: Visit): Promise<number> {
    const bom = bomOf(this.reading);
    const { buffer: head } = await visit.file.read(Buffer.alloc(bom.length), 0, bom.length, 0);
    return this.advance(visit, head.equals(bom) ? bom.length : 0, (text, isLast) => {
      let end = 0;
      for (let line = 0; line < this.reading.preambleLines; line++) {
        end = text.content().indexOf(this.newline, end) + 1;
        if (end === 0) return isLast ? text.length : undefined;
      }
      return end;
    });
  }

  /** False at the end of the part. Every block has a record. */
  private async indexNextBlock(visit: Visit): Promise<boolean> {
    const { records } = visit;
    const start = this.offsets[this.blockCount];
    if (start >= this.bytes) return false;
    const end = await this.advance(visit, start, (text, isLast) => {
      const cut = isLast ? text.length : this.format.cut(text, 0, text.length, this.newline);
      this.format.scan(records, 0, cut, this.newline);
      return records.count > 0 || isLast ? cut : undefined;
    });
    if (records.count === 0) return false;
    this.offsets.push(end);
    this.firsts.push(this.firsts[this.blockCount] + records.count);
    return true;
  }

  /** Reads ever more from `start` until `findEnd` names a place in the text, and returns that place in the file. */
  private async advance(
    visit: Visit,
    start: number,
    findEnd: (text: Bytes, isLast: boolean) => number | undefined,
  ): Promise<number> {
    // A log entry's end shows only with the next one, and UTF-32 stores four bytes for one.
    for (let length = this.blockBytes; length <= 8 * MAX_RECORD_BYTES; length *= 2) {
      const end = Math.min(this.bytes, start + length);
      const text = await this.load(visit, start, end);
      const found = findEnd(text, end === this.bytes);
      if (found === text.length) return end;
      if (found !== undefined) return start + (visit.codec?.storedLength(text.buffer.subarray(0, found)) ?? found);
    }
    throw new SortError('limit', `${this.path} has a record that is too long to show. Open the part in an editor.`);
  }

  private async readBlock(visit: Visit, block: number): Promise<Column> {
    const text = await this.load(visit, this.offsets[block], this.offsets[block + 1]);
    this.format.scan(visit.records, 0, text.length, this.newline);
    return visit.records;
  }

  /** Empties `records`, and fills its bytes with a stretch of the file as UTF-8. */
  private async load({ file, codec, stored, records }: Visit, start: number, end: number): Promise<Bytes> {
    records.clear();
    const into = codec ? stored : records.bytes;
    into.length = 0;
    into.reserve(end - start);
    while (into.length < end - start) {
      const { bytesRead } = await file.read(into.buffer, into.length, end - start - into.length, start + into.length);
      if (bytesRead === 0) throw this.changed();
      into.length += bytesRead;
    }
    if (codec) records.bytes.append(codec.decode(stored.content()));
    return records.bytes;
  }

  private changed(): SortError {
    return new SortError('bad-input', `${this.path} has changed since it was opened. Open its folder again.`);
  }
}

async function codecFor({ encoding }: Reading): Promise<Codec | undefined> {
  if (encoding === undefined) return undefined;
  const iconv = await loadIconv(encoding);
  return {
    decode: (stored) => Buffer.from(iconv.decode(stored, encoding, { stripBOM: false })),
    storedLength: (utf8) => iconv.encode(utf8.toString(), encoding).length,
  };
}
