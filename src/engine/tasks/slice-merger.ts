import { Bytes, Column } from '../bytes';
import { createFormat } from '../input/formats';
import type { Keyer } from '../keys/keyer';
import { BYTE_ORDER, type KeyOrder } from '../keys/order';
import { PACKED, type PageShape, TAGGED, writePackedPage, writePage } from '../merge/page';
import { type Stretch, stretchesOf } from '../merge/slice';
import type { Stores } from '../merge/stores';
import type { Batch } from '../sort/batch';
import { type Ending, endingOf, gather } from '../sort/gather';
import type { PackedBatch } from '../sort/packed';
import { dropRepeats } from '../sort/repeats';
import { sharedMemoryOf } from './mapper';
import { SliceLoader } from './slice-loader';
import type { Sorted, TaskOf } from './task';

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
  private readonly out = new Bytes();
  private readonly swappedKeys = new Column();
  /** The blank line that some formats put between records, or nothing. */
  private readonly separator: Buffer;
  private readonly ending: Ending;

  constructor(
    stores: Stores,
    private readonly keyer: Keyer,
    private readonly batch: Batch,
    packed?: PackedBatch,
  ) {
    const { reading } = keyer;
    this.loader = new SliceLoader(stores, keyer, batch, packed);
    this.separator = Buffer.from(createFormat(reading).blankLineBetween ? reading.eol : '');
    this.ending = endingOf(reading.eol + this.separator.toString());
  }

  toPage({ slice, unique, tagged, swapped }: TaskOf<'spill'>): { bytes: Uint8Array; page: PageShape } {
    const stretches = stretchesOf(slice);
    const packed = tagged ? undefined : this.sortPacked(stretches, unique);
    let page: PageShape;
    if (packed) {
      page = writePackedPage(packed, this.out);
    } else {
      const { order, ordinals } = this.sortRecords(stretches, swapped ? BYTE_ORDER : this.keyer.order, unique, tagged);
      page = writePage(this.batch, order, tagged ? ordinals : undefined, this.out);
    }
    return { bytes: this.out.content(), page };
  }

  toText({ slice, unique, turn }: TaskOf<'write'>): SliceText {
    const { out, ending, separator } = this;
    const stretches = stretchesOf(slice);
    out.length = 0;
    const packed = this.sortPacked(stretches, unique);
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
    const { records } = this.batch;
    const { order } = this.sortRecords(stretches, this.keyer.order, unique, false);
    if (turn.number > 0) out.append(separator);
    gather(records, order, ending, out);
    out.length -= separator.length;
    return {
      bytes: out.content(),
      records: order.length,
      first: records.at(order[0]),
      last: records.at(order.at(-1)!),
    };
  }

  /** Sorts a page with its records and keys in each other's places. A record as key takes its key's flag along. */
  swap({ slot, slice, back }: TaskOf<'swap'>): Sorted {
    const stretches = stretchesOf(slice);
    this.loader.loadRecords(stretches);
    const ordinals = this.loader.loadOrdinals(stretches);
    const { records, keys } = this.batch;
    if (back) for (let i = 0; i < keys.count; i++) keys.end[i]--;
    const swapped = { records: keys, keys: back ? records : this.withFlags(records, keys) };
    const order = (back ? this.keyer.order : BYTE_ORDER).sort(swapped.keys, ordinals);
    const out = new Bytes(slot);
    return { page: writePage(swapped, order, ordinals, out), slot: sharedMemoryOf(out) };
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

  /** Undefined if the slice holds records that are not packed. */
  private sortPacked(stretches: Stretch[], unique: boolean): PackedBatch | undefined {
    if (!stretches.every(({ flags }) => flags & PACKED)) return undefined;
    const packed = this.loader.loadWords(stretches);
    packed.sort();
    if (unique) packed.dropRepeats();
    return packed;
  }

  private sortRecords(
    stretches: Stretch[],
    keyOrder: KeyOrder,
    unique: boolean,
    wantsOrdinals: boolean,
  ): { order: Int32Array; ordinals?: Float64Array } {
    const anyTagged = stretches.some(({ flags }) => flags & TAGGED);
    this.loader.loadRecords(stretches);
    const ordinals = anyTagged || wantsOrdinals ? this.loader.loadOrdinals(stretches) : undefined;
    const { keys } = this.batch;
    const order = keyOrder.sort(keys, anyTagged ? ordinals : undefined);
    return { order: unique ? dropRepeats(keys, order, this.keyer.flagged) : order, ordinals };
  }
}
