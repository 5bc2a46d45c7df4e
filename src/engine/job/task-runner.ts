import { Bytes, encodeUtf8, useByteRoutines } from '../base/bytes';
import { toFailure } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import { BatchReader, placeIn } from '../input/batch-reader';
import { loadEncoder } from '../input/sources/encoding';
import type { WrittenRecords } from '../output/text-file';
import { loadAssigner } from '../partition/assign';
import type { Platform } from '../platform/platform';
import { createFormat, separatorOf } from '../records/formats/create-format';
import { PackedSorter } from '../runs/packed-sorter';
import { addToChunk, type LoosePage } from '../runs/run-pool';
import { rangesOf } from '../runs/slice';
import type { Sorter, SplitOptions } from '../runs/sorter';
import { Stores } from '../runs/stores';
import { TextSorter } from '../runs/text-sorter';
import { readBlock } from './blocks';
import { copyStretch } from './copy-stretch';
import { readGroup } from './file-groups';
import { CACHE_SIZED_BYTES } from './settings';
import {
  type Answer,
  encoderFor,
  type Mapped,
  type NumberedTask,
  type ResultOf,
  type Setup,
  type Split,
  type TaskOf,
  type ToThread,
} from './tasks';
import { NEXT_TASK, STOPPED, Turns } from './turns';

/** More than a default split or slice takes. What is not touched costs nothing. */
const USUAL_BYTES = 8 * CACHE_SIZED_BYTES;
const USUAL_RECORDS = 2 ** 19;

/** One thread's share of a job. Every runner is offered every task, in order, and the first that is free takes it. */
export class TaskRunner {
  readonly stores: Stores;
  private setup?: Setup;
  private worker?: TaskWorker;

  constructor(
    private readonly control: Int32Array,
    private readonly platform: Platform,
  ) {
    useByteRoutines(platform.byteRoutines);
    this.stores = new Stores(platform.files);
  }

  /** Takes note of a message, and returns whether it is a task that this thread has claimed. */
  receive(message: ToThread): message is NumberedTask {
    if (message.kind === 'setup') [this.setup, this.worker] = [message.setup, undefined];
    else if (message.kind === 'store') this.stores.set(message.id, message.store);
    else if (!Atomics.load(this.control, STOPPED)) {
      return Atomics.compareExchange(this.control, NEXT_TASK, message.id, message.id + 1) === message.id;
    }
    return false;
  }

  /** Never rejects. Call it again only when it has settled: the buffers are shared between tasks. */
  async answer({ kind, id, task }: NumberedTask): Promise<Answer> {
    try {
      if (kind === 'copy') return { id, result: copyStretch(task, this.platform) };
      const worker = (this.worker ??= await this.createWorker(this.setup!));
      return {
        id,
        result: await (kind === 'map'
          ? worker.mapSplit(task)
          : kind === 'spill'
            ? worker.spillSlice(task)
            : worker.writeSlice(task)),
      };
    } catch (error) {
      return { id, failure: toFailure(error) };
    }
  }

  private async createWorker(setup: Setup): Promise<TaskWorker> {
    const { stores, platform, control } = this;
    const { reading, partitioning, packing, reduction } = setup;
    const encoder = encoderFor(setup);
    const reader = new BatchReader(createFormat(reading));
    const assign = await loadAssigner(encoder, partitioning, platform);
    const text = new TextSorter(stores, reader, encoder, reduction, assign);
    const sorter = packing ? new PackedSorter(stores, text, packing) : text;
    const encode = await loadEncoder(reading, platform);
    return new TaskWorker(setup, { platform, stores, reader, sorter, turns: new Turns(platform, control), encode });
  }
}

/** Feeds a worker thread's runner with the messages that the returned function is given. */
export function serveTasks(
  control: Int32Array,
  platform: Platform,
  post: (answer: unknown) => void,
): (message: unknown) => void {
  const runner = new TaskRunner(control, platform);
  let busy = Promise.resolve();
  return (unknown) => {
    const message = unknown as ToThread;
    busy = busy.then(async () => (runner.receive(message) ? post(await runner.answer(message)) : undefined));
  };
}

interface Tools {
  platform: Platform;
  stores: Stores;
  reader: BatchReader;
  sorter: Sorter;
  turns: Turns;
  encode?: (utf8: Uint8Array) => Uint8Array;
}

/** What each task does. */
class TaskWorker {
  /** The page or text that a task makes. */
  private readonly out = new Bytes();
  /** What some formats put between records, such as a blank line. */
  private readonly separator: Uint8Array;
  private readonly reading: InputSchema;

  constructor(
    { reading, reduction, isLarge }: Setup,
    private readonly tools: Tools,
  ) {
    this.reading = reading;
    this.separator = encodeUtf8(reduction.repeats === 'count' ? '' : separatorOf(reading));
    if (!isLarge) return;
    // Loops that are bound to a buffer are fastest if it never has to grow.
    this.out.reserve(USUAL_BYTES);
    for (const column of [tools.reader.batch.records, tools.reader.batch.encodedKeys]) {
      column.reserve(USUAL_RECORDS);
      column.bytes.reserve(USUAL_BYTES);
    }
  }

  async mapSplit({ split, slot: memory, chunk, ...options }: TaskOf<'map'>): Promise<Mapped> {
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
    const { bytes } = reader.batch.records;
    if ('ranges' in split) {
      bytes.length = 0;
      bytes.append(slot.buffer, 0, split.length);
      return split;
    }
    if ('listed' in split) return readGroup(split, bytes, { platform, turns, reading: this.reading });
    const format = split.log ? createFormat({ ...this.reading, stamps: split.log.layouts }) : reader.format;
    const { range, offset } = await readBlock(split, bytes, { files: platform.files, turns, format });
    return { ranges: [range], offset };
  }

  async spillSlice(task: TaskOf<'spill'>): Promise<ResultOf<'spill'>> {
    const page = this.tools.sorter.sortSlice(rangesOf(task.slice), task).toPage(this.out);
    return { position: await this.tools.turns.writeInTurn(task.ticket, this.out.content()), page };
  }

  async writeSlice(task: TaskOf<'write'>): Promise<WrittenRecords> {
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
