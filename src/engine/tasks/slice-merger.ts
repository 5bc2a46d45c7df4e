import { Column } from '../bytes';
import { recordEndOf } from '../input/formats';
import type { Keyer } from '../keys/keyer';
import { BYTE_ORDER, type KeyOrder } from '../keys/order';
import { PACKED, type PageShape, TAGGED, writePackedPage, writePage } from '../merge/page';
import { recordsIn, type Stretch, stretchesOf } from '../merge/slice';
import { startingOrder } from '../sort/byte-sort';
import { type Ending, endingOf, NO_ENDING } from '../sort/ending';
import { gather } from '../sort/gather';
import type { PackedBatch } from '../sort/packed';
import { dropRepeats } from '../sort/repeats';
import { dropIdentical } from '../sort/ties';
import { SliceLoader } from './slice-loader';
import type { SliceTask, Sorted, TaskOf } from './task';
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
  private readonly swappedKeys = new Column();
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
    const { tagged, swapped } = task;
    const stretches = stretchesOf(task.slice);
    const packed = tagged ? undefined : this.sortPacked(stretches, task);
    let page: PageShape;
    if (packed) {
      page = writePackedPage(packed, this.bench.out);
    } else {
      const { order, ordinals } = this.sortRecords(stretches, swapped ? BYTE_ORDER : this.keyer.order, task, tagged);
      page = writePage(
        this.bench.batch,
        order,
        tagged ? ordinals : undefined,
        swapped ? NO_ENDING : this.ending,
        this.bench.out,
      );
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
    const isText = task.ordered && !task.unique && stretches.every(({ endingBytes }) => endingBytes > 0);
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
    const { order } = this.sortRecords(stretches, this.keyer.order, task, false);
    gather(records, order, this.ending, this.bench.out);
    return { records: order.length, first: records.at(order[0]), last: records.at(order.at(-1)!) };
  }

  /** Sorts a page with its records and keys in each other's places. A record as key takes its key's flag along. */
  swap({ slot, slice, back }: TaskOf<'swap'>): Sorted {
    const stretches = stretchesOf(slice);
    this.loader.loadRecords(stretches);
    const ordinals = this.loader.loadOrdinals(stretches);
    const { records, keys } = this.bench.batch;
    if (back) for (let i = 0; i < keys.count; i++) keys.end[i]--;
    const swapped = { records: keys, keys: back ? records : this.withFlags(records, keys) };
    const order = (back ? this.keyer.order : BYTE_ORDER).sort(swapped.keys, ordinals);
    return this.bench.deliver({ slot }, (out) => writePage(swapped, order, ordinals, NO_ENDING, out));
  }

  private withFlags(records: Column, keys: Column): Column {
    const flagged = this.swappedKeys;
    const { bytes } = flagged;
    flagged.clear();
    const ends = new Int32Array(records.count + 1);
    gather(
      records,
      new Int32Array(records.count).map((_, i) => i),
      { word: 0, length: 1 },
      bytes,
      ends,
    );
    for (let i = 0; i < records.count; i++) {
      bytes.buffer[ends[i + 1] - 1] = keys.bytes.buffer[keys.end[i] - 1];
      flagged.push(ends[i], ends[i + 1]);
    }
    return flagged;
  }

  /** Undefined if the slice holds records that cannot be packed. */
  private sortPacked(stretches: Stretch[], { ordered, unique }: SliceTask): PackedBatch | undefined {
    const packed = this.loader.loadPackable(stretches);
    if (!packed) return undefined;
    let end = 0;
    if (!stretches.every(({ flags }) => flags & PACKED)) packed.sort();
    else if (!ordered) packed.sort(stretches.map(({ from, to }) => (end += to - from)));
    if (unique) packed.dropRepeats();
    return packed;
  }

  private sortRecords(
    stretches: Stretch[],
    keyOrder: KeyOrder,
    { ordered, unique }: SliceTask,
    wantsOrdinals: boolean,
  ): { order: Int32Array; ordinals?: Float64Array } {
    const sortsByOrdinal = !ordered && stretches.some(({ flags }) => flags & TAGGED);
    this.loader.loadRecords(stretches);
    const ordinals = sortsByOrdinal || wantsOrdinals ? this.loader.loadOrdinals(stretches) : undefined;
    const { records, keys } = this.bench.batch;
    const order = ordered ? startingOrder(records.count) : keyOrder.sort(keys, sortsByOrdinal ? ordinals : undefined);
    if (!unique) return { order, ordinals };
    const kept =
      unique === 'keys' ? dropRepeats(keys, order, this.keyer.flagged) : dropIdentical(this.bench.batch, order);
    return { order: kept, ordinals };
  }
}
