import { sum } from 'd3-array';
import type { Bytes, Column } from '../base/bytes';
import type { Batch } from '../records/sort/batch';
import { type Ending, NO_ENDING } from '../records/sort/bound';
import { gather } from '../records/sort/gather';
import { COUNTED, endPage, KEYED, type Page, type PageReader, type PageShape, TAGGED } from './page';
import type { PageRange } from './slice';
import type { SortPosition } from './sort-position';
import { PageWindow, type Stores } from './stores';

// A page of text holds, in order and each only if its flags ask for it: ordinals and counts (8 bytes each), record offsets and key
// offsets (4 bytes each, and one more), records, keys. Each record is stored with the ending that the output gives it, so
// that neighbours can be written as they lie.

/** A position keeps a key this long where it was read, and does not copy it. */
const LONG_KEY_BYTES = 2 ** 20;

const numberBytes = ({ flags }: Page): number => (flags & TAGGED ? 8 : 0) + (flags & COUNTED ? 8 : 0);
const recordOffsetsAt = (page: Page): number => page.position + numberBytes(page) * page.count;
const keyOffsetsAt = (page: Page): number => recordOffsetsAt(page) + (page.flags & KEYED ? 4 * (page.count + 1) : 0);
const recordsAt = (page: Page): number => keyOffsetsAt(page) + 4 * (page.count + 1);
const keysAt = (page: Page): number => recordsAt(page) + (page.flags & KEYED ? page.recordBytes : 0);

/** Writes, reads and searches the pages whose records are text. */
export class TextPages implements PageReader {
  readonly weight = 1;
  private readonly offsets: PageWindow;
  private readonly keys: PageWindow;
  private readonly ordinals: PageWindow;

  constructor(
    private readonly stores: Stores,
    readonly ending: Ending,
  ) {
    [this.offsets, this.keys, this.ordinals] = [0, 1, 2].map(() => new PageWindow(stores));
  }

  /** Replaces the content of `out` with a page of these records, in the given order. */
  write(
    { records, keys, counts }: Batch,
    order: Int32Array,
    ordinals: Float64Array | undefined,
    out: Bytes,
  ): PageShape {
    const count = order.length;
    const columns = keys === records ? [records] : [records, keys];
    const numbers = [ordinals, counts].filter((column) => column !== undefined);
    const tablesAt = 8 * count * numbers.length;
    const tableBytes = 4 * (count + 1);
    out.length = 0;
    out.reserve(tablesAt + count * this.ending.length + sum(columns, ({ bytes }) => tableBytes + bytes.length));
    numbers.forEach((column, index) => {
      for (let i = 0; i < count; i++) out.view.setFloat64(8 * (index * count + i), column[order[i]], true);
    });
    out.length = tablesAt + columns.length * tableBytes;
    const [recordBytes] = columns.map((column, index) => {
      const offsets = new Int32Array(out.buffer.buffer, tablesAt + index * tableBytes, count + 1);
      offsets[0] = 0;
      gather(column, order, index === 0 ? this.ending : NO_ENDING, out, offsets);
      return offsets[count];
    });
    return {
      flags: (keys === records ? 0 : KEYED) | (ordinals ? TAGGED : 0) | (counts ? COUNTED : 0),
      count,
      recordBytes,
      size: endPage(out),
    };
  }

  /** Adds a range's records and keys to a batch. */
  load(range: PageRange, batch: Batch): void {
    if (range.flags & COUNTED) {
      const { store, count, from, to } = range;
      const counts = new Uint8Array(batch.reserveCounts(batch.records.count + to - from).buffer);
      this.stores.copy(
        store,
        recordOffsetsAt(range) - 8 * (count - from),
        8 * (to - from),
        counts,
        8 * batch.records.count,
      );
    }
    this.loadColumn(range, recordOffsetsAt(range), recordsAt(range), this.ending.length, batch.records);
    if (range.flags & KEYED) this.loadColumn(range, keyOffsetsAt(range), keysAt(range), 0, batch.encodedKeys);
  }

  /** Appends a range's records as they are stored, each with its ending. */
  appendText(range: PageRange, out: Bytes): void {
    const start = recordsAt(range) + this.int(range, recordOffsetsAt(range) + 4 * range.from);
    this.stores.append(range.store, start, this.textBytes(range, range.from, range.to), out);
  }

  /** What some records take, with their endings. */
  textBytes(page: Page, from: number, to: number): number {
    return this.between(page, recordOffsetsAt(page), from, to);
  }

  bytes(page: Page, from: number, to: number): number {
    // A whole page's size saves a read, at the price of counting its padding.
    if (to - from === page.count) return page.size;
    const keys = page.flags & KEYED ? 4 * (to - from) + this.between(page, keyOffsetsAt(page), from, to) : 0;
    return (4 + numberBytes(page)) * (to - from) + this.textBytes(page, from, to) + keys;
  }

  record(page: Page, at: number): Uint8Array {
    const record = new Uint8Array(this.textBytes(page, at, at + 1) - this.ending.length);
    const start = recordsAt(page) + this.int(page, recordOffsetsAt(page) + 4 * at);
    this.stores.copy(page.store, start, record.length, record, 0);
    return record;
  }

  read(page: Page, at: number, ordinal: number, position: SortPosition, keep: boolean): void {
    const { offsets, keys, ordinals } = this;
    if (page.flags & TAGGED) {
      const tag = ordinals.open(page, page.position + 8 * at, 8);
      ordinal = ordinals.view.getFloat64(tag, true);
    }
    const entry = offsets.open(page, keyOffsetsAt(page) + 4 * at, 8);
    const start = offsets.view.getInt32(entry, true);
    const length = offsets.view.getInt32(entry + 4, true) - start - (page.flags & KEYED ? 0 : this.ending.length);
    position.ordinal = ordinal;
    position.expand = undefined;
    position.start = keys.open(page, keysAt(page) + start, length);
    position.end = position.start + length;
    position.view = keys.view;
    if (!keep || this.stores.memory[page.store]) return;
    if (length > LONG_KEY_BYTES) keys.release();
    else position.keep(new Uint8Array(keys.view.buffer), position.start, position.end);
  }

  private between(page: Page, table: number, from: number, to: number): number {
    return -this.int(page, table + 4 * from) + this.int(page, table + 4 * to);
  }

  private int(page: Page, position: number): number {
    const at = this.offsets.open(page, position, 4);
    return this.offsets.view.getInt32(at, true);
  }

  private loadColumn(range: PageRange, offsetsAt: number, entriesAt: number, gap: number, column: Column): void {
    const count = range.to - range.from;
    const table = this.offsets.open(range, offsetsAt + 4 * range.from, 4 * (count + 1)) | 0;
    const { view } = this.offsets;
    const first = view.getInt32(table, true);
    const last = view.getInt32(table + 4 * count, true);
    column.reserve(count);
    pushEntries(column, view, table, count, column.bytes.length - first, gap);
    this.stores.append(range.store, entriesAt + first, last - first, column.bytes);
  }
}

/** Adds `count` entries to a column from a table of their offsets, each moved by `shift` and less its last `gap` bytes. */
function pushEntries(column: Column, view: DataView, table: number, count: number, shift: number, gap: number): void {
  const { start, end } = column;
  const to = (column.count + count) | 0;
  shift |= 0;
  table |= 0;
  gap |= 0;
  for (let i = column.count | 0, at = (view.getInt32(table, true) + shift) | 0; i < to; i++) {
    start[i] = at;
    table = (table + 4) | 0;
    at = (view.getInt32(table, true) + shift) | 0;
    end[i] = (at - gap) | 0;
  }
  column.count = to;
}
