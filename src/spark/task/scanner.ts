import { type Platform, SortError } from '../../engine';
import type { Source } from '../../engine/port';
import {
  type Batch,
  BatchReader,
  chunksOf,
  ChunkSource,
  createFormat,
  decode,
  decodeUtf8,
  findByte,
  hasPreamble,
  type InputRange,
  KeyEncoder,
  Lookahead,
  MAX_BAD_RECORDS,
  type Newline,
  newlineOf,
  takePreamble,
} from '../../engine/stages';
import { below, type BlockNote } from '../notes';
import { fileOf, type Plan } from '../plan';
import { checkLines, spanningRecord } from '../refusals';
import { type BlockLines, readBlockLines } from './block-lines';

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
  readonly encoder: KeyEncoder;
  /** The block at hand. The place of an error is in it. */
  note?: BlockNote;
  private readonly reader: BatchReader;
  private readonly newline: Newline;

  constructor(
    private readonly plan: Plan,
    private readonly platform: Platform,
  ) {
    this.encoder = new KeyEncoder(plan.reading, { prefixed: true, untied: true });
    this.reader = new BatchReader(createFormat(plan.reading));
    this.newline = newlineOf(plan.reading);
  }

  async run(input: AsyncIterable<Buffer>, consumer: BlockConsumer): Promise<void> {
    for await (const group of readBlockLines(input, this.newline)) {
      if (group.block !== this.note?.block) {
        if (this.note) consumer.end(this.note);
        this.note = {
          block: group.block,
          lines: 0,
          bytes: 0,
          records: 0,
          unreadable: 0,
          valued: [],
          badRecords: [],
          titles: [],
        };
      }
      await this.read(group, this.note, consumer);
    }
    if (this.note) consumer.end(this.note);
  }

  private async read(group: BlockLines, note: BlockNote, consumer: BlockConsumer): Promise<void> {
    const { plan, reader, encoder, newline } = this;
    const { batch } = reader;
    const file = fileOf(plan, group.block);
    const { name, firstBlock } = plan.files[file];
    const startsFile = group.block === firstBlock && note.lines === 0;
    try {
      checkLines(group, name, newline, startsFile);
      await this.load(group, name);
      const from = startsFile && hasPreamble(plan.reading) ? await this.passPreamble(file, note, consumer) : 0;
      this.scan({ from: 0, to: batch.records.bytes.length, newline, start: { input: name, line: 1 } }, from);
      reader.placing(() => {
        encoder.encode(batch);
        consumer.records(batch, note);
      });
    } catch (error) {
      if (!(error instanceof SortError) || !error.failure.place) throw error;
      throw SortError.from({ ...error.failure, place: below(note.lines, error.failure.place) });
    }
    for (const { text, place } of reader.badRecords(MAX_BAD_RECORDS - note.badRecords.length)) {
      note.badRecords.push({ text, place: below(note.lines, place) });
    }
    note.valued = plan.reading.keys.map((_, key) => note.valued[key] || encoder.hasValue(key));
    note.lines += group.lines;
    note.bytes += group.bytes.length;
    note.records += batch.records.count;
    note.unreadable += batch.unreadable.length;
  }

  /** Leaves the group in the batch's bytes, as UTF-8. */
  private async load({ bytes }: BlockLines, name: string): Promise<void> {
    const { encoding } = this.plan.reading;
    const text = this.reader.batch.records.bytes;
    this.reader.batch.clear();
    if (encoding === undefined) text.append(bytes);
    else
      for await (const chunk of chunksOf(await decode(sourceOf(bytes), encoding, name, this.platform)))
        text.append(chunk);
  }

  /** Returns where the records start. */
  private async passPreamble(file: number, note: BlockNote, consumer: BlockConsumer): Promise<number> {
    const text = new Lookahead(sourceOf(this.reader.batch.records.bytes.content()));
    const listed = { kind: 'pipe', name: this.plan.files[file].name, bytes: 0 } as const;
    const input = { listed, stored: text, text, empty: false, bom: false, newline: this.newline, firstLine: 1 };
    const { bytes, titles } = await takePreamble(input, this.plan.reading);
    const strays = file === this.plan.firstFile ? [] : titles;
    note.titles = strays.map((row) => ({ text: decodeUtf8(row.bytes), place: row.place }));
    consumer.titles?.(
      strays.map((row) => row.bytes),
      note,
    );
    return bytes.length;
  }

  /**
   * Spark cuts a file at any line end, so a quoted line break could be torn. The file's first one is always seen,
   * because every line before it starts a record: as a row of several lines, or as a quote that its group leaves open.
   */
  private scan(range: InputRange, from: number): void {
    const { records } = this.reader.batch;
    const isCsv = this.plan.reading.format === 'csv';
    try {
      const lineEnds = this.reader.scan([range], [{ ...range, from }]);
      if (isCsv && lineEnds > records.count) this.refuseSpanningRecords();
    } catch (error) {
      if (!isCsv || !(error instanceof SortError) || error.code !== 'bad-input') throw error;
      this.refuseSpanningRecords();
      throw spanningRecord(error.failure.place);
    }
  }

  private refuseSpanningRecords(): void {
    const { bytes, start, end, count } = this.reader.batch.records;
    for (let i = 0; i < count; i++) {
      if (findByte(bytes.view, start[i], end[i], this.newline) < end[i])
        throw spanningRecord(this.reader.placeOf(start[i]));
    }
  }
}

function sourceOf(bytes: Uint8Array): Source {
  return new ChunkSource([bytes].values());
}
