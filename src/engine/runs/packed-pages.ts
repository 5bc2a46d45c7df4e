import type { Bytes } from '../base/bytes';
import type { KeyEncoder } from '../records/keys/key-encoder';
import { PackedBatch } from '../records/packed/packed-batch';
import type { Packing } from '../records/packed/packing';
import { Batch } from '../records/sort/batch';
import { endPage, PACKED, type Page, type PageReader, type PageShape } from './page';
import type { PageRange } from './slice';
import type { SortPosition } from './sort-position';
import { PageWindow, type Stores } from './stores';

/** Writes, reads and searches the pages whose records are packed numbers: their words, and nothing else. */
export class PackedPages implements PageReader {
  /** A packed record is sorted between two arrays, and then spelled. */
  readonly weight = 2;
  private readonly recordBytes: number;
  private readonly window: PageWindow;
  private readonly packed: PackedBatch;
  private readonly unpacked = new Batch();

  constructor(
    private readonly stores: Stores,
    private readonly encoder: KeyEncoder,
    packing: Packing,
  ) {
    this.recordBytes = 4 * packing.width;
    this.window = new PageWindow(stores);
    this.packed = new PackedBatch(packing);
  }

  /** Replaces the content of `out` with a page of sorted words. */
  write(packed: PackedBatch, out: Bytes): PageShape {
    out.length = 0;
    out.append(packed.content());
    return { flags: PACKED, count: packed.count, recordBytes: 0, size: endPage(out) };
  }

  /** Adds the ranges' words to a batch that has room for them. */
  loadWords(ranges: readonly PageRange[], packed: PackedBatch): void {
    const size = this.recordBytes;
    const target = new Uint8Array(packed.words.buffer);
    for (const { store, position, from, to } of ranges) {
      this.stores.copy(store, position + size * from, size * (to - from), target, size * packed.count);
      packed.count += to - from;
    }
  }

  /** Adds a range's records to a batch as text, with their keys. */
  load(range: PageRange, batch: Batch): void {
    this.packed.reset(range.to - range.from);
    this.loadWords([range], this.packed);
    const { records, keys } = this.unpack();
    batch.records.append(records);
    batch.encodedKeys.append(keys);
  }

  bytes(_: Page, from: number, to: number): number {
    return this.recordBytes * (to - from);
  }

  record(page: Page, at: number): Uint8Array {
    this.packed.reset(1);
    this.loadWords([{ ...page, from: at, to: at + 1, origin: 0 }], this.packed);
    return this.unpack().records.at(0).slice();
  }

  read(page: Page, at: number, ordinal: number, position: SortPosition): void {
    const { window, recordBytes } = this;
    const words = window.open(page, page.position + recordBytes * at, recordBytes);
    position.high = window.view.getUint32(words, true);
    position.low = window.view.getUint32(words + recordBytes - 4, true);
    position.ordinal = ordinal;
    position.expand = this.expand;
  }

  private readonly expand = (position: SortPosition): void => {
    this.packed.words.set([position.high, position.low]);
    this.packed.count = 1;
    const key = this.unpack().keys.at(0);
    position.keep(key, 0, key.length);
  };

  private unpack(): Batch {
    this.unpacked.clear();
    this.packed.unpack(this.unpacked.records);
    this.encoder.encode(this.unpacked);
    return this.unpacked;
  }
}
