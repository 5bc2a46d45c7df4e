import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bytes, type Column } from '../bytes';
import { SortError } from '../errors';
import { bomOf, loadIconv } from '../input/encoding';
import type { Format, Newline } from '../input/format';
import { createFormat } from '../input/formats';
import { CR, LF } from '../input/search';
import { MAX_RECORD_BYTES } from '../limits';
import type { Reading } from '../reading';
import { Batch } from '../sort/batch';
import { firstNot } from './bisect';
import { type Block, blockAt, placing } from './block';
import type { Folder } from './folder';

/** Scanning this much holds up the event loop for a millisecond or two, and a gigabyte has 4,096 of them. */
const BLOCK_BYTES = 256 * 2 ** 10;

/** One call of `indexAhead` scans 16 MiB. */
const BLOCKS_AHEAD = 64;

/** How a part's bytes relate to the UTF-8 that the formats scan. */
interface Codec {
  decode(stored: Bytes): Uint8Array;
  storedLength(utf8: Uint8Array): number;
}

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
  private codec?: Codec;

  constructor(
    private readonly folder: Folder,
    private readonly name: string,
    private readonly reading: Reading,
    private readonly blockBytes = BLOCK_BYTES,
  ) {
    this.path = folder.pathOf(name);
    this.bytes = folder.sizeOf(name);
    this.format = createFormat(reading);
    this.newline = reading.eol === '\r' ? CR : LF;
  }

  /** Where the records start in the file: after the byte order mark, the title rows and the header. */
  async bodyOffset(): Promise<number> {
    await this.begin();
    return this.starts[0].offset;
  }

  /** Yields each block that no call has scanned yet, so all of a new reader's, with the offset that it ends at. */
  async *blocks(batch = new Batch()): AsyncGenerator<Block & { end: number }> {
    await this.begin();
    for (let block; (block = this.indexNextBlock(batch)); await nextTurn()) yield { ...block, end: this.end.offset };
  }

  /** Scans the whole part. `onBlock` gets the bytes scanned so far, and may throw to stop. */
  async count(onBlock?: (bytes: number) => void): Promise<number> {
    for await (const { end } of this.blocks()) onBlock?.(end);
    return this.end.record;
  }

  /** Scans a little further, so that a later jump need not. False once the whole part is known. */
  async indexAhead(): Promise<boolean> {
    let left = BLOCKS_AHEAD;
    await this.indexUntil(() => --left === 0);
    return left === 0;
  }

  /** Up to `count` records in UTF-8, each cut off after `maxBytes`. */
  async records(from: number, count: number, maxBytes = Infinity): Promise<Buffer[]> {
    const isKnown = (): boolean => this.end.record >= from + count;
    await this.begin();
    if (!isKnown()) await this.indexUntil(isKnown);
    const { starts } = this;
    const batch = new Batch();
    const found: Buffer[] = [];
    const first = starts.findLastIndex(({ record }) => record <= from);
    for (let block = first; block + 1 < starts.length && found.length < count; block++) {
      const records = this.readBlock(batch, block);
      for (let i = Math.max(0, from - starts[block].record); i < records.count && found.length < count; i++) {
        found.push(Bytes.from(records.at(i).subarray(0, maxBytes)).content());
      }
    }
    return found;
  }

  /** By binary search, the number of the first record that is not `isBefore`; the part's count if all are. */
  async search(isBefore: (record: Buffer) => boolean): Promise<number> {
    const endsBefore = (records: Column): boolean => isBefore(records.at(records.count - 1));
    await this.indexUntil((records) => !endsBefore(records));
    const batch = new Batch();
    const block = firstNot(this.starts.length - 1, (each) => endsBefore(this.readBlock(batch, each)));
    if (block === this.starts.length - 1) return this.end.record;
    const records = this.readBlock(batch, block);
    return this.starts[block].record + firstNot(records.count, (record) => isBefore(records.at(record)));
  }

  private get end(): Start {
    return this.starts[this.starts.length - 1];
  }

  private async begin(): Promise<void> {
    this.codec ??= await codecFor(this.reading);
    if (this.starts.length > 0) return;
    const { preambleLines } = this.reading;
    const bom = bomOf(this.reading);
    const head = this.folder.load(this.name, 0, bom.length).content();
    const start = bom.every((byte, at) => head[at] === byte) ? bom.length : 0;
    const offset = this.advance(new Batch(), start, (text, isLast) => {
      let end = 0;
      for (let line = 0; line < preambleLines; line++) {
        end = text.content().indexOf(this.newline, end) + 1;
        if (end === 0) return isLast ? text.length : undefined;
      }
      return end;
    });
    this.starts.push({ offset, line: preambleLines + 1, record: 0 });
  }

  private async indexUntil(isEnough: (lastBlock: Column) => boolean): Promise<void> {
    for await (const { batch } of this.blocks()) if (isEnough(batch.records)) return;
  }

  /** Undefined at the end of the part. Every block has a record. */
  private indexNextBlock(batch: Batch): Block | undefined {
    const { records } = batch;
    const start = this.end;
    if (start.offset >= this.bytes) return undefined;
    let [cut, lineEnds] = [0, 0];
    const offset = this.advance(batch, start.offset, (text, isLast) => {
      cut = isLast ? text.length : this.format.cut(text, 0, text.length, this.newline);
      lineEnds = this.scan(batch, cut, start);
      return records.count > 0 || isLast ? cut : undefined;
    });
    if (records.count === 0) return undefined;
    this.starts.push({ offset, line: start.line + lineEnds, record: start.record + records.count });
    return this.blockOf(batch, cut, start);
  }

  /** Reads ever more from `start` until `findEnd` names a place in the text, and returns that place in the file. */
  private advance(batch: Batch, start: number, findEnd: (text: Bytes, isLast: boolean) => number | undefined): number {
    // A log entry's end shows only with the next one, and UTF-32 stores four bytes for one.
    for (let length = this.blockBytes; length <= 8 * MAX_RECORD_BYTES; length *= 2) {
      const end = Math.min(this.bytes, start + length);
      const text = this.load(batch, start, end);
      const found = findEnd(text, end === this.bytes);
      if (found === text.length) return end;
      if (found !== undefined) return start + (this.codec?.storedLength(text.buffer.subarray(0, found)) ?? found);
    }
    throw new SortError('limit', `${this.path} has a record that is too long to read. Open the part in an editor.`);
  }

  private readBlock(batch: Batch, block: number): Column {
    const start = this.starts[block];
    this.scan(batch, this.load(batch, start.offset, this.starts[block + 1].offset).length, start);
    return batch.records;
  }

  /** Finds the records in the batch's first `length` bytes, and returns how many line ends they have. */
  private scan(batch: Batch, length: number, start: Start): number {
    const { records } = batch;
    const block = this.blockOf(batch, length, start);
    const lineEnds = placing(block, () => this.format.scan(records, 0, length, this.newline));
    if (this.folder.listing.report && this.reading.eol === '\n') keepLastCr(records, length);
    return lineEnds;
  }

  private blockOf(batch: Batch, length: number, { line }: Start): Block {
    return blockAt(batch, 0, length, this.newline, { input: this.path, line });
  }

  /** Empties the batch, and fills its bytes with a stretch of the file as UTF-8. */
  private load({ records }: Batch, start: number, end: number): Bytes {
    records.clear();
    const text = this.folder.load(this.name, start, end - start, records.bytes);
    if (this.codec) {
      const utf8 = this.codec.decode(text);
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

async function codecFor({ encoding }: Reading): Promise<Codec | undefined> {
  if (encoding === undefined) return undefined;
  const iconv = await loadIconv(encoding);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  return {
    decode: (stored) => new TextEncoder().encode(iconv.decode(stored.content(), encoding, { stripBOM: false })),
    storedLength: (utf8) => iconv.encode(decoder.decode(utf8), encoding).length,
  };
}
