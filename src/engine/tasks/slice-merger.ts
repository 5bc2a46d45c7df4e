import { recordEndOf } from '../input/formats';
import type { Keyer } from '../keys/keyer';
import { PACKED, type PageShape, TAGGED, writePackedPage, writePage } from '../merge/page';
import { recordsIn, type Stretch, stretchesOf } from '../merge/slice';
import { startingOrder } from '../sort/byte-sort';
import { type Ending, endingOf } from '../sort/ending';
import { gather } from '../sort/gather';
import type { PackedBatch } from '../sort/packed';
import { SliceLoader } from './slice-loader';
import type { SliceTask, TaskOf } from './task';
import type { Workbench } from './workbench';

/** A slice as output text. All of it is valid only until the merger's next call. */
export interface SliceText {
  bytes: Uint8Array;
  records: number;
  first: Uint8Array;
  last: Uint8Array;
}

/** Merges a slice by gathering it from all its segments and giving it to the map's sort. */
export class SliceMerger {
  private readonly loader: SliceLoader;
  /** The blank line that some formats put between records, or nothing. */
  private readonly separator: Buffer;
  private readonly ending: Ending;

  constructor(
    private readonly keyer: Keyer,
    private readonly bench: Workbench,
  ) {
    const { reading } = keyer;
    this.loader = new SliceLoader(bench.stores, keyer, bench.batch, bench.packed);
    const recordEnd = recordEndOf(reading);
    this.separator = Buffer.from(recordEnd.slice(reading.eol.length));
    this.ending = endingOf(recordEnd);
  }

  toPage(task: TaskOf<'spill'>): { bytes: Uint8Array; page: PageShape } {
    const { tagged } = task;
    const stretches = stretchesOf(task.slice);
    const packed = tagged ? undefined : this.sortPacked(stretches, task);
    let page: PageShape;
    if (packed) {
      page = writePackedPage(packed, this.bench.out);
    } else {
      const { order, ordinals } = this.sortRecords(stretches, task, tagged);
      page = writePage(this.bench.batch, order, tagged ? ordinals : undefined, this.ending, this.bench.out);
    }
    return { bytes: this.bench.out.content(), page };
  }

  toText(task: TaskOf<'write'>): SliceText {
    const { ending, separator } = this;
    const { out } = this.bench;
    const stretches = stretchesOf(task.slice);
    out.length = 0;
    const packed = this.sortPacked(stretches, task);
    if (packed) {
      packed.spell(ending, out);
      const text = out.content().subarray(0, -ending.length);
      const { eol } = this.keyer.reading;
      const [first, last] =
        packed.count === 1
          ? [text, text]
          : [text.subarray(0, text.indexOf(eol)), text.subarray(text.lastIndexOf(eol) + eol.length)];
      return { bytes: out.content(), records: packed.count, first, last };
    }
    if (task.turn.number > 0) out.append(separator);
    const isText = task.ordered && !task.reducing && stretches.every(({ flags }) => !(flags & PACKED));
    const written = isText ? this.copyText(stretches) : this.sortText(stretches, task);
    out.length -= separator.length;
    return { bytes: out.content(), ...written };
  }

  /** Stretches that are in order, and stored with their endings, are the output as they lie. */
  private copyText(stretches: Stretch[]): Omit<SliceText, 'bytes'> {
    const { loader, ending } = this;
    const { out } = this.bench;
    const start = out.length;
    for (const stretch of stretches) loader.appendText(stretch, out);
    const [head, tail] = [stretches[0], stretches[stretches.length - 1]];
    const firstEnd = start + loader.textBytes(head, head.from, head.from + 1);
    const lastStart = out.length - loader.textBytes(tail, tail.to - 1, tail.to);
    return {
      records: recordsIn(stretches),
      first: out.buffer.subarray(start, firstEnd - ending.length),
      last: out.buffer.subarray(lastStart, out.length - ending.length),
    };
  }

  private sortText(stretches: Stretch[], task: SliceTask): Omit<SliceText, 'bytes'> {
    const { records } = this.bench.batch;
    const { order } = this.sortRecords(stretches, task, false);
    gather(records, order, this.ending, this.bench.out);
    return { records: order.length, first: records.at(order[0]), last: records.at(order.at(-1)!) };
  }

  /** Undefined if the slice holds records that cannot be packed. */
  private sortPacked(stretches: Stretch[], { ordered, reducing }: SliceTask): PackedBatch | undefined {
    const packed = this.loader.loadPackable(stretches);
    if (!packed) return undefined;
    let end = 0;
    if (!stretches.every(({ flags }) => flags & PACKED)) packed.sort();
    else if (!ordered) packed.sort(stretches.map(({ from, to }) => (end += to - from)));
    if (reducing) packed.dropRepeats();
    return packed;
  }

  private sortRecords(
    stretches: Stretch[],
    { ordered, reducing }: SliceTask,
    wantsOrdinals: boolean,
  ): { order: Int32Array; ordinals?: Float64Array } {
    const sortsByOrdinal = !ordered && stretches.some(({ flags }) => flags & TAGGED);
    this.loader.loadRecords(stretches);
    const ordinals = sortsByOrdinal || wantsOrdinals ? this.loader.loadOrdinals(stretches) : undefined;
    const { records, keys } = this.bench.batch;
    const order = ordered
      ? startingOrder(records.count)
      : this.keyer.order.sort(keys, sortsByOrdinal ? ordinals : undefined);
    return { order: reducing ? this.bench.reducer!.reduce(this.bench.batch, order) : order, ordinals };
  }
}
