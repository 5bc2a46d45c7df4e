import { type Place, SortError } from '../../engine/errors';
import type { Format, Newline } from '../../engine/input/format';
import { createFormat } from '../../engine/input/formats';
import { decode } from '../../engine/input/read/decode';
import { Lookahead } from '../../engine/input/read/lookahead';
import { hasPreamble, takePreamble } from '../../engine/input/read/preamble';
import { ChunkSource, chunksOf, type Source } from '../../engine/input/read/source';
import { countLines, findByte } from '../../engine/input/search';
import { Keyer } from '../../engine/keys/keyer';
import { Batch } from '../../engine/sort/batch';
import { MAX_SIGHTINGS } from '../../engine/tasks/mapper';
import type { BlockNote } from '../notes';
import { fileOf, newlineOf, type Plan } from '../plan';
import { checkPiece, spanningRecord } from '../refusals';
import { type Piece, readPieces } from './pieces';

const SIGHTING_BYTES = 200;

/** What a task does with its blocks. */
export interface BlockConsumer {
  /** The title rows of a later file. They come before its records. */
  titles?(rows: Uint8Array[], note: BlockNote): void;
  /** Records with their keys encoded. `note.records` counts the ones before them. Errors may carry an `offset`. */
  records(batch: Batch, note: BlockNote): void;
  end(note: BlockNote): void;
}

/** Reads Spark's lines as the engine reads a file: the same preamble, scanner and keys. */
export class BlockScanner {
  /** Its keys have room for a partition in front, which also keeps a record from being its own key. */
  readonly keyer: Keyer;
  /** The block at hand. The place of an error is in it. */
  note?: BlockNote;
  private readonly batch = new Batch();
  private readonly format: Format;
  private readonly newline: Newline;

  constructor(private readonly plan: Plan) {
    this.keyer = new Keyer(plan.reading, { prefixed: true, untied: true });
    this.format = createFormat(plan.reading);
    this.newline = newlineOf(plan.reading);
  }

  async run(input: AsyncIterable<Buffer>, consumer: BlockConsumer): Promise<void> {
    for await (const piece of readPieces(input, this.newline)) {
      if (piece.block !== this.note?.block) {
        if (this.note) consumer.end(this.note);
        this.note = {
          block: piece.block,
          lines: 0,
          bytes: 0,
          records: 0,
          unreadable: 0,
          valued: [],
          sightings: [],
          titles: [],
        };
      }
      await this.read(piece, this.note, consumer);
    }
    if (this.note) consumer.end(this.note);
  }

  private async read(piece: Piece, note: BlockNote, consumer: BlockConsumer): Promise<void> {
    const { plan, batch, newline } = this;
    const { records, unreadable } = batch;
    const file = fileOf(plan, piece.block);
    const { name, firstBlock } = plan.files[file];
    const startsFile = piece.block === firstBlock && note.lines === 0;
    const placeOf = (offset: number): Place => ({
      input: name,
      line: note.lines + 1 + countLines(records.bytes.buffer.subarray(0, offset), newline),
    });
    try {
      checkPiece(piece, name, newline, startsFile);
      await this.load(piece, name);
      let from = 0;
      if (startsFile && hasPreamble(plan.reading)) {
        const { bytes, titles } = await this.preamble(name);
        const strays = file === plan.firstFile ? [] : titles;
        note.titles = strays.map((row) => ({ text: Buffer.from(row.bytes).toString(), place: row.place }));
        consumer.titles?.(
          strays.map((row) => row.bytes),
          note,
        );
        from = bytes.length;
      }
      this.scan(from);
      this.keyer.encode(batch);
      note.valued = plan.reading.keys.map((_, key) => note.valued[key] || this.keyer.hasValue(key));
      for (const index of unreadable.slice(0, MAX_SIGHTINGS - note.sightings.length)) {
        const text = records.at(index).toString('utf8', 0, SIGHTING_BYTES);
        note.sightings.push({ text, place: placeOf(records.start[index]) });
      }
      consumer.records(batch, note);
    } catch (error) {
      if (!(error instanceof SortError)) throw error;
      const { offset, place: inPiece, ...failure } = error.failure;
      const inBlock = inPiece && { ...inPiece, line: note.lines + inPiece.line };
      throw SortError.from({ ...failure, place: offset === undefined ? inBlock : placeOf(offset) });
    }
    note.lines += piece.lines;
    note.bytes += piece.bytes.length;
    note.records += records.count;
    note.unreadable += unreadable.length;
  }

  /** Leaves the piece in the batch's bytes, as UTF-8. */
  private async load({ bytes }: Piece, name: string): Promise<void> {
    const { encoding } = this.plan.reading;
    const text = this.batch.records.bytes;
    this.batch.clear();
    if (encoding === undefined) text.append(bytes);
    else for await (const chunk of chunksOf(await decode(sourceOf(bytes), encoding, name))) text.append(chunk);
  }

  private preamble(name: string): ReturnType<typeof takePreamble> {
    const text = new Lookahead(sourceOf(this.batch.records.bytes.content()));
    const listed = { kind: 'pipe', name, bytes: 0 } as const;
    const input = { listed, stored: text, text, empty: false, bom: false, newline: this.newline, firstLine: 1 };
    return takePreamble(input, this.plan.reading);
  }

  /**
   * Spark cuts a file at any line end, so a quoted line break could be torn. The file's first one is always seen,
   * because every line before it starts a record: as a row of several lines, or as a quote that its piece leaves open.
   */
  private scan(from: number): void {
    const { records } = this.batch;
    const isCsv = this.plan.reading.format === 'csv';
    try {
      const lineEnds = this.format.scan(records, from, records.bytes.length, this.newline);
      if (isCsv && lineEnds > records.count) this.refuseSpanningRecords();
    } catch (error) {
      if (!isCsv || !(error instanceof SortError) || error.code !== 'bad-input') throw error;
      this.refuseSpanningRecords();
      throw spanningRecord(error.failure.offset);
    }
  }

  private refuseSpanningRecords(): void {
    const { bytes, start, end, count } = this.batch.records;
    for (let i = 0; i < count; i++) {
      if (findByte(bytes.view, start[i], end[i], this.newline) < end[i]) throw spanningRecord(start[i]);
    }
  }
}

function sourceOf(bytes: Buffer): Source {
  return new ChunkSource([bytes].values());
}
