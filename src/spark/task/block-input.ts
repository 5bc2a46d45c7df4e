import { type Platform, SortError } from '../../engine';
import type { Source } from '../../engine/port';
import {
  BatchReader,
  bomOf,
  type Bytes,
  chunksOf,
  ChunkSource,
  countLines,
  createFormat,
  decode,
  decodeUtf8,
  findByte,
  hasPreamble,
  type InputRange,
  Lookahead,
  type Newline,
  newlineOf,
  type SplitInput,
  takePreamble,
} from '../../engine/stages';
import { below, type BlockText } from '../notes';
import { fileOf, type Plan } from '../plan';
import { checkLines, spanningRecord } from '../refusals';
import { fromBase64 } from '../wire';
import type { BlockLines } from './block-lines';

/** Gives a task's blocks to the engine, one at a time, as it would read a file. Places count lines from the block's first. */
export class BlockInput implements SplitInput {
  readonly bytesRead = 0;
  /** What has been read of the block at hand. */
  text: BlockText = { block: -1, lines: 0, bytes: 0, titles: [] };
  /** The bytes of its `titles`. */
  titles: Uint8Array[] = [];
  private held?: BlockLines;
  private readonly reader: BatchReader;
  private readonly newline: Newline;

  constructor(
    private readonly groups: AsyncIterator<BlockLines, void>,
    private readonly plan: Plan,
    private readonly platform: Platform,
  ) {
    this.reader = new BatchReader(createFormat(plan.reading));
    this.newline = newlineOf(plan.reading);
  }

  /** Returns whether there is another. */
  async nextBlock(): Promise<boolean> {
    const group = await this.peek();
    if (group) [this.text, this.titles] = [{ block: group.block, lines: 0, bytes: 0, titles: [] }, []];
    return group !== undefined;
  }

  async nextSplit(into: Bytes): Promise<InputRange[]> {
    const { text, plan, newline } = this;
    const group = await this.peek();
    if (group?.block !== text.block) return [];
    this.held = undefined;
    const file = fileOf(plan, group.block);
    const { name, firstBlock } = plan.files[file];
    const startsFile = group.block === firstBlock && text.lines === 0;
    const { lines: before } = text;
    text.lines += countLines(group.bytes, newline);
    text.bytes += group.bytes.length;
    try {
      checkLines(group.bytes, name, newline, startsFile);
      await this.load(group.bytes, name, into);
      const from = startsFile && hasPreamble(plan.reading) ? await this.passPreamble(file, into.content()) : 0;
      const start = { input: name, line: 1 + countLines(into.content().subarray(0, from), newline) };
      const range = { from, to: into.length, newline };
      if (plan.reading.format === 'csv') this.refuseSpanningRecords(into, { ...range, start });
      return [{ ...range, start: below(before, start) }];
    } catch (error) {
      if (!(error instanceof SortError) || !error.failure.place) throw error;
      throw SortError.from({ ...error.failure, place: below(before, error.failure.place) });
    }
  }

  private async peek(): Promise<BlockLines | undefined> {
    return (this.held ??= (await this.groups.next()).value ?? undefined);
  }

  /** Leaves the bytes in `into`, as UTF-8. */
  private async load(bytes: Uint8Array, name: string, into: Bytes): Promise<void> {
    const { encoding } = this.plan.reading;
    into.length = 0;
    if (encoding === undefined) return into.append(bytes);
    for await (const chunk of chunksOf(await decode(sourceOf(bytes), encoding, name, this.platform)))
      into.append(chunk);
  }

  /** Returns where the records start. */
  private async passPreamble(file: number, start: Uint8Array): Promise<number> {
    const { reading, head } = this.plan;
    const text = new Lookahead(sourceOf(start));
    const listed = { kind: 'pipe', name: this.plan.files[file].name, bytes: 0 } as const;
    const input = { listed, stored: text, text, empty: false, bom: false, newline: this.newline, firstLine: 1 };
    const { bytes, titles } = await takePreamble(input, reading, fromBase64(head).subarray(bomOf(reading).length));
    const strays = file === this.plan.firstFile ? [] : titles;
    this.text.titles = strays.map((row) => ({ text: decodeUtf8(row.bytes), place: row.place }));
    this.titles = strays.map((row) => row.bytes.slice());
    return bytes.length;
  }

  /**
   * Spark cuts a file at any line end, so a quoted line break could be torn. The file's first one is always seen,
   * because every line before it starts a record: as a row of several lines, or as a quote that its group leaves open.
   */
  private refuseSpanningRecords(split: Bytes, range: InputRange): void {
    const { reader, newline } = this;
    const { records } = reader.batch;
    let open: SortError | undefined;
    reader.batch.clear();
    records.bytes.append(split.content());
    try {
      if (reader.scan([range]) <= records.count) return;
    } catch (error) {
      if (!(error instanceof SortError) || error.code !== 'bad-input') throw error;
      open = spanningRecord(error.failure.place);
    }
    const { bytes, start, end, count } = records;
    for (let i = 0; i < count; i++)
      if (findByte(bytes.view, start[i], end[i], newline) < end[i]) throw spanningRecord(reader.placeOf(start[i]));
    if (open) throw open;
  }
}

function sourceOf(bytes: Uint8Array): Source {
  return new ChunkSource([bytes].values());
}
