import { CR } from '../base/ascii';
import { type Bytes, type Column, decodeUtf8, encodeUtf8, startsWith } from '../base/bytes';
import { SortError } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import { MAX_RECORD_BYTES } from '../base/limits';
import { countLines, firstNot, type Newline, newlineOf } from '../base/search';
import { BatchReader } from '../input/batch-reader';
import { startOfArray } from '../input/detect/json-arrays';
import { bomOf, loadEncoding } from '../input/sources/encoding';
import type { Encoding } from '../platform/platform';
import { createFormat } from '../records/formats/create-format';
import type { Format } from '../records/formats/format';
import { Batch } from '../records/sort/batch';
import type { Folder } from './folder';

/** Scanning this much holds up the event loop for a millisecond or two, and a gigabyte has 4,096 of them. */
const BLOCK_BYTES = 256 * 2 ** 10;

/** One call of `indexAhead` scans 16 MiB. */
const BLOCKS_AHEAD = 64;

/** Where a block starts: in the file's bytes, its lines (from 1) and its records (from 0). */
interface Start {
  offset: number;
  line: number;
  record: number;
}

/**
 * Reads a part exactly as `reading` says, and guesses nothing. It holds one block at a time.
 *
 * A record may span lines, so its start cannot be told from the middle of a file. The reader therefore scans forward
 * once, only as far as it is asked to, and remembers where each block of records starts. Calls may overlap.
 */
export class PartReader {
  private readonly path: string;
  private readonly bytes: number;
  private readonly format: Format;
  private readonly newline: Newline;
  /** Of each block found so far, and of what follows them. */
  private readonly starts: Start[] = [];
  /** That of the part, unless it is in the UTF-8 that the formats scan. */
  private encoding?: Encoding;

  constructor(
    private readonly folder: Folder,
    private readonly name: string,
    private readonly reading: InputSchema,
    private readonly blockBytes = BLOCK_BYTES,
  ) {
    this.path = folder.pathOf(name);
    this.bytes = folder.sizeOf(name);
    this.format = createFormat(reading);
    this.newline = newlineOf(reading);
  }

  /** Makes a new reader pass over all up to the first line end from `offset` on. Each line must be a record. */
  skipTo(offset: number): this {
    const lineEnd = (text: Bytes, isLast: boolean): number | undefined =>
      text.content().indexOf(this.newline) + 1 || (isLast ? text.length : undefined);
    this.starts.push({ offset: this.advance(new Batch(), offset, lineEnd), line: 1, record: 0 });
    return this;
  }

  /** Where the records start in the file: after the byte order mark, the title rows and the header. */
  async bodyOffset(): Promise<number> {
    await this.begin();
    return this.starts[0].offset;
  }

  /** Where the records end in the file: before its trailer, if it has one. */
  async trailerOffset(): Promise<number> {
    if (!this.format.recordsEnd) return this.bytes;
    await this.count();
    return this.end.offset;
  }

  /** Yields each block that no call has scanned yet, so all of a new reader's, with the offset that it ends at. */
  async *blocks(): AsyncGenerator<[block: BatchReader, end: number]> {
    await this.begin();
    const reader = new BatchReader(this.format);
    for (; this.indexNextBlock(reader); await this.folder.listing.platform.pause()) yield [reader, this.end.offset];
  }

  /** Scans the whole part. `onBlock` gets the bytes scanned so far, and may throw to stop. */
  async count(onBlock?: (bytes: number) => void): Promise<number> {
    for await (const [, end] of this.blocks()) onBlock?.(end);
    return this.end.record;
  }

  /** Scans a little further, so that a later jump need not. False once the whole part is known. */
  async indexAhead(): Promise<boolean> {
    let left = BLOCKS_AHEAD;
    await this.indexUntil(() => --left === 0);
    return left === 0;
  }

  /** Up to `count` records in UTF-8, each cut off after `maxBytes`. */
  async records(from: number, count: number, maxBytes = Infinity): Promise<Uint8Array[]> {
    const isKnown = (): boolean => this.end.record >= from + count;
    await this.begin();
    if (!isKnown()) await this.indexUntil(isKnown);
    const { starts } = this;
    const reader = new BatchReader(this.format);
    const found: Uint8Array[] = [];
    const first = starts.findLastIndex(({ record }) => record <= from);
    for (let block = first; block + 1 < starts.length && found.length < count; block++) {
      const records = this.readBlock(reader, block);
      for (let i = Math.max(0, from - starts[block].record); i < records.count && found.length < count; i++) {
        found.push(records.at(i).slice(0, maxBytes));
      }
    }
    return found;
  }

  /** By binary search, the number of the first record that is not `isBefore`; the part's count if all are. */
  async search(isBefore: (record: Uint8Array) => boolean): Promise<number> {
    const endsBefore = (records: Column): boolean => isBefore(records.at(records.count - 1));
    await this.indexUntil((records) => !endsBefore(records));
    const reader = new BatchReader(this.format);
    const block = firstNot(this.starts.length - 1, (each) => endsBefore(this.readBlock(reader, each)));
    if (block === this.starts.length - 1) return this.end.record;
    const records = this.readBlock(reader, block);
    return this.starts[block].record + firstNot(records.count, (record) => isBefore(records.at(record)));
  }

  private get end(): Start {
    return this.starts[this.starts.length - 1];
  }

  private async begin(): Promise<void> {
    const { encoding, preambleLines, format, array } = this.reading;
    if (encoding !== undefined) this.encoding ??= await loadEncoding(encoding, this.folder.listing.platform);
    if (this.starts.length > 0) return;
    const bom = bomOf(this.reading);
    const head = this.folder.load(this.name, 0, bom.length).content();
    const start = startsWith(head, bom) ? bom.length : 0;
    const batch = new Batch();
    const offset = this.advance(batch, start, (text, isLast) => {
      if (format === 'json') return startOfArray(text, array) ?? (isLast ? text.length : undefined);
      let end = 0;
      for (let line = 0; line < preambleLines; line++) {
        end = text.content().indexOf(this.newline, end) + 1;
        if (end === 0) return isLast ? text.length : undefined;
      }
      return end;
    });
    const line = 1 + countLines(this.load(batch, start, offset).content(), this.newline);
    this.starts.push({ offset, line, record: 0 });
  }

  private async indexUntil(isEnough: (lastBlock: Column) => boolean): Promise<void> {
    for await (const [{ batch }] of this.blocks()) if (isEnough(batch.records)) return;
  }

  /** False at the end of the part. Every block has a record. */
  private indexNextBlock(reader: BatchReader): boolean {
    const { batch } = reader;
    const { records } = batch;
    const start = this.end;
    if (start.offset >= this.bytes) return false;
    let lineEnds = 0;
    const offset = this.advance(batch, start.offset, (text, isLast) => {
      const { format, newline } = this;
      const { length } = text;
      const cut = isLast
        ? (format.recordsEnd?.(text, 0, length, newline) ?? length)
        : format.cut(text, 0, length, newline);
      lineEnds = this.scan(reader, cut, start);
      return records.count > 0 || isLast ? cut : undefined;
    });
    if (records.count === 0) return false;
    this.starts.push({ offset, line: start.line + lineEnds, record: start.record + records.count });
    return true;
  }

  /** Reads ever more from `start` until `findEnd` names a place in the text, and returns that place in the file. */
  private advance(batch: Batch, start: number, findEnd: (text: Bytes, isLast: boolean) => number | undefined): number {
    // A log entry's end shows only with the next one, and UTF-32 stores four bytes for one.
    for (let length = this.blockBytes; length <= 8 * MAX_RECORD_BYTES; length *= 2) {
      const end = Math.min(this.bytes, start + length);
      const text = this.load(batch, start, end);
      // A scanner may append to the text.
      const loaded = text.length;
      const found = findEnd(text, end === this.bytes);
      if (found === loaded) return end;
      if (found === undefined) continue;
      return start + (this.encoding?.encode(decodeUtf8(text.buffer.subarray(0, found))).length ?? found);
    }
    throw new SortError('limit', `${this.path} has a record that is too long to read. Open the part in an editor.`);
  }

  private readBlock(reader: BatchReader, block: number): Column {
    const { batch } = reader;
    const start = this.starts[block];
    this.scan(reader, this.load(batch, start.offset, this.starts[block + 1].offset).length, start);
    return batch.records;
  }

  /** Finds the records in the batch's first `length` bytes, and returns how many line ends they have. */
  private scan(reader: BatchReader, length: number, { line }: Start): number {
    const lineEnds = reader.scan([{ from: 0, to: length, newline: this.newline, start: { input: this.path, line } }]);
    if (this.folder.listing.report && this.reading.eol === '\n') keepLastCr(reader.batch.records, length);
    return lineEnds;
  }

  /** Empties the batch, and fills its bytes with a stretch of the file as UTF-8. */
  private load({ records }: Batch, start: number, end: number): Bytes {
    records.clear();
    const text = this.folder.load(this.name, start, end - start, records.bytes);
    if (this.encoding) {
      const utf8 = encodeUtf8(this.encoding.decoder().write(text.content()));
      text.length = 0;
      text.append(utf8);
    }
    return text;
  }
}

/** Where a job has ended every record with LF alone, a CR before that is the record's own. */
function keepLastCr({ bytes: { buffer }, end, count }: Column, length: number): void {
  for (let i = 0; i < count; i++) if (end[i] < length && buffer[end[i]] === CR) end[i]++;
}
