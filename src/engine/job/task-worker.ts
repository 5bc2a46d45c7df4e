import { Bytes, encodeUtf8 } from '../base/bytes';
import { BatchReader, placeIn } from '../input/batch-reader';
import { loadEncoder } from '../input/sources/encoding';
import type { WrittenRecords } from '../output/text-file';
import { loadAssigner } from '../partition/assign';
import { middleFirst } from '../partition/balanced';
import { type Findings, KeySpace } from '../partition/key-space';
import { type Survey, surveyRuns } from '../partition/survey';
import type { Platform } from '../platform/platform';
import { createFormat, separatorOf } from '../records/formats/create-format';
import { KeyEncoder } from '../records/keys/key-encoder';
import { PackedSorter } from '../runs/packed-sorter';
import { Run } from '../runs/run';
import { addToChunk, type LoosePage } from '../runs/run-pool';
import { RunReader } from '../runs/run-reader';
import { rangesOf } from '../runs/slice';
import type { Sorter, SplitOptions } from '../runs/sorter';
import type { Stores } from '../runs/stores';
import { TextSorter } from '../runs/text-sorter';
import { readBlock } from './blocks';
import { readGroup } from './file-groups';
import { CACHE_SIZED_BYTES } from './settings';
import {
  encoderFor,
  type Mapped,
  type NumberedTask,
  type ResultOf,
  type Setup,
  type SharedSpace,
  type Split,
  type TaskKind,
  type TaskOf,
} from './tasks';
import { Turns } from './turns';

/** More than a default split or slice takes. What is not touched costs nothing. */
const USUAL_BYTES = 8 * CACHE_SIZED_BYTES;
const USUAL_RECORDS = 2 ** 19;

interface Tools {
  platform: Platform;
  stores: Stores;
  reader: BatchReader;
  sorter: Sorter;
  turns: Turns;
  encode?: (utf8: Uint8Array) => Uint8Array;
}

export async function createWorker(
  setup: Setup,
  stores: Stores,
  platform: Platform,
  control: Int32Array,
): Promise<TaskWorker> {
  const { reading, partitioning, packing, reduction } = setup;
  const encoder = encoderFor(setup);
  const reader = new BatchReader(createFormat(reading));
  const assign = await loadAssigner(encoder, partitioning, platform);
  const text = new TextSorter(stores, reader, encoder, reduction, assign);
  const sorter = packing ? new PackedSorter(stores, text, packing) : text;
  const encode = await loadEncoder(reading, platform);
  return new TaskWorker(setup, { platform, stores, reader, sorter, turns: new Turns(platform, control), encode });
}

/** What each task does. */
export class TaskWorker {
  /** The page or text that a task makes. */
  private readonly out = new Bytes();
  /** What some formats put between records, such as a blank line. */
  private readonly separator: Uint8Array;

  constructor(
    private readonly setup: Setup,
    private readonly tools: Tools,
  ) {
    const { reading, reduction, isLarge } = setup;
    this.separator = encodeUtf8(reduction.repeats === 'count' ? '' : separatorOf(reading));
    if (!isLarge) return;
    // Loops that are bound to a buffer are fastest if it never has to grow.
    this.out.reserve(USUAL_BYTES);
    for (const column of [tools.reader.batch.records, tools.reader.batch.encodedKeys]) {
      column.reserve(USUAL_RECORDS);
      column.bytes.reserve(USUAL_BYTES);
    }
  }

  perform({ kind, task }: Exclude<NumberedTask, { kind: 'copy' }>): Promise<ResultOf<TaskKind>> {
    switch (kind) {
      case 'map':
        return this.mapSplit(task);
      case 'find':
        return this.findKeys(task);
      case 'survey':
        return this.surveySpace(task);
      case 'spill':
        return this.spillSlice(task);
      case 'write':
        return this.writeSlice(task);
    }
  }

  private async mapSplit({ split, slot: memory, chunk, ...options }: TaskOf<'map'>): Promise<Mapped> {
    const { sorter, stores, reader } = this.tools;
    const slot = new Bytes(memory);
    const { ranges, offset } = await this.load(split, slot);
    const { batches, lineEnds, ...counts } = sorter.sortSplit({ ...options, ranges, offset });
    const last = ranges[ranges.length - 1];
    const bytes = last.to - ranges[0].from;
    const end = placeIn(reader.batch.records.bytes.buffer, last, last.to, lineEnds);
    const pages = batches.map((batch): LoosePage => {
      // A huge record has grown its slot already, and need not grow `out` as well.
      if (bytes > USUAL_BYTES && slot.length === 0) return { shape: batch.toPage(slot), position: 0 };
      const shape = batch.toPage(this.out);
      const position = chunk === undefined ? undefined : addToChunk(stores.memory[chunk]!, this.out.content());
      if (position !== undefined) return { shape, chunk, position };
      slot.append(this.out.content());
      return { shape, position: slot.length - shape.size };
    });
    return { ...counts, pages, slot: slot.buffer.buffer, bytes, end };
  }

  /** Puts a split into the batch's bytes. */
  private async load(split: Split, slot: Bytes): Promise<Pick<SplitOptions, 'ranges' | 'offset'>> {
    const { reader, turns, platform } = this.tools;
    const { reading } = this.setup;
    const { bytes } = reader.batch.records;
    if ('ranges' in split) {
      bytes.length = 0;
      bytes.append(slot.buffer, 0, split.length);
      return split;
    }
    if ('listed' in split) return readGroup(split, bytes, { platform, turns, reading });
    const format = split.log ? createFormat({ ...reading, stamps: split.log.layouts }) : reader.format;
    const { range, offset } = await readBlock(split, bytes, { files: platform.files, turns, format });
    return { ranges: [range], offset };
  }

  private async findKeys({ space: shared, ranks }: TaskOf<'find'>): Promise<Findings> {
    const space = this.open(shared);
    for (const number of middleFirst(0, ranks.length)) await space.groupAt(ranks[number]);
    return space.findings;
  }

  private surveySpace({ space, partitions }: TaskOf<'survey'>): Promise<Survey> {
    return surveyRuns(this.open(space), new KeyEncoder(this.setup.reading), partitions);
  }

  private open({ runs, count, findings }: SharedSpace): KeySpace {
    const { setup, tools } = this;
    const space = new KeySpace(
      runs.map(({ pages, origin, count }) => new Run(pages, origin, count)),
      new RunReader(tools.stores, encoderFor(setup), setup.packing),
      () => tools.turns.pause(),
    );
    space.learn(findings);
    return Object.assign(space, { count });
  }

  private async spillSlice(task: TaskOf<'spill'>): Promise<ResultOf<'spill'>> {
    const page = this.tools.sorter.sortSlice(rangesOf(task.slice), task).toPage(this.out);
    return { position: await this.tools.turns.writeInTurn(task.ticket, this.out.content()), page };
  }

  private async writeSlice(task: TaskOf<'write'>): Promise<WrittenRecords> {
    const { out, separator } = this;
    const { sorter, turns, platform, encode } = this.tools;
    const batch = sorter.sortSlice(rangesOf(task.slice), task);
    out.length = 0;
    if (task.ticket.number > 0) out.append(separator);
    const [first, last] = batch.toText(out);
    out.length -= separator.length;
    const text = encode && !task.isScratch ? encode(out.content()) : out.content();
    // Copies, because a view would take its whole buffer along to the other thread.
    const measures = task.measured && { checksum: platform.crc32(text, 0), first: first.slice(), last: last.slice() };
    return {
      position: await turns.writeInTurn(task.ticket, text),
      bytes: text.length,
      records: batch.count,
      ...measures,
    };
  }
}
