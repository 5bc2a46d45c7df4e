import { Bytes, type Column } from '../bytes';
import { CR, LF } from '../input/search';
import type { Keyer } from '../keys/keyer';
import { KEYED, keyOffsetsAt, keysAt, PACKED, type Page, recordOffsetsAt, recordsAt, TAGGED } from '../merge/page';
import { sum } from '../merge/run';
import { recordsIn, type Stretch } from '../merge/slice';
import { PageWindow, type Stores } from '../merge/stores';
import { Batch } from '../sort/batch';
import type { PackedBatch } from '../sort/packed';

/** Hardly a plain number is longer, with its ending, so longer text is not worth a copy. */
const MAX_PLAIN_BYTES = 32;

/** Copies a slice's stretches from memory and disk into one batch, where they can be sorted in cache. */
export class SliceLoader {
  private readonly window: PageWindow;
  private readonly unpacked = new Batch();
  private readonly text = new Bytes();
  private ordinals = new Float64Array(0);

  constructor(
    private readonly stores: Stores,
    private readonly keyer: Keyer,
    private readonly batch: Batch,
    private readonly packed?: PackedBatch,
  ) {
    this.window = new PageWindow(stores, 0);
  }

  /**
   * Fills the packed batch, text stretches first. Undefined if the stretches hold a record that cannot be packed. One such record
   * may leave its whole split as text, and that must not slow every slice that its neighbours fall into.
   */
  loadPackable(stretches: readonly Stretch[]): PackedBatch | undefined {
    const { packed, text } = this;
    if (!packed) return undefined;
    const spelled = stretches.filter(({ flags }) => !(flags & PACKED));
    if (sum(spelled, (one) => this.textBytes(one, one.from, one.to)) > MAX_PLAIN_BYTES * recordsIn(spelled))
      return undefined;
    text.length = 0;
    for (const stretch of spelled) this.appendText(stretch, text);
    const { eol } = this.keyer.reading;
    // The scanner would take a record's own CR for part of its ending.
    if (eol === '\n' && text.content().includes(CR)) return undefined;
    packed.reset(recordsIn(stretches) + (text.length >> 1) + 1);
    const piece = { input: 0, from: 0, to: text.length, newline: eol === '\r' ? CR : LF } as const;
    if (spelled.length > 0 && (!packed.scan(text, [piece]) || packed.count !== recordsIn(spelled))) return undefined;
    this.appendWords(
      stretches.filter(({ flags }) => flags & PACKED),
      packed,
    );
    return packed;
  }

  private appendWords(stretches: readonly Stretch[], packed: PackedBatch): void {
    const size = 4 * packed.width;
    const target = Buffer.from(packed.words.buffer);
    for (const { store, position, from, to } of stretches) {
      this.stores.copy(store, position + size * from, size * (to - from), target, size * packed.count);
      packed.count += to - from;
    }
  }

  /** Fills the batch, from pages of any kind. */
  loadRecords(stretches: readonly Stretch[]): void {
    const { batch } = this;
    const { records, encodedKeys } = batch;
    batch.clear();
    for (const stretch of stretches) {
      if (stretch.flags & PACKED) {
        this.unpack(stretch);
        continue;
      }
      this.loadColumn(stretch, recordOffsetsAt(stretch), recordsAt(stretch), stretch.endingBytes, records);
      if (stretch.flags & KEYED) this.loadColumn(stretch, keyOffsetsAt(stretch), keysAt(stretch), 0, encodedKeys);
    }
    batch.keys = encodedKeys.count > 0 ? encodedKeys : records;
  }

  /** Appends a stretch's records as they are stored, each with its ending. */
  appendText(stretch: Stretch, out: Bytes): void {
    const start = this.offsetOf(stretch, stretch.from);
    this.stores.append(stretch.store, recordsAt(stretch) + start, this.offsetOf(stretch, stretch.to) - start, out);
  }

  /** What some of a page's records take, with their endings. */
  textBytes(page: Page, from: number, to: number): number {
    return this.offsetOf(page, to) - this.offsetOf(page, from);
  }

  /** The ordinals of the records that `loadRecords` loads. */
  loadOrdinals(stretches: readonly Stretch[]): Float64Array {
    const count = recordsIn(stretches);
    if (count > this.ordinals.length) this.ordinals = new Float64Array(count + (count >> 2));
    const { ordinals } = this;
    const target = Buffer.from(ordinals.buffer);
    let at = 0;
    for (const { flags, store, position, from, to, origin } of stretches) {
      if (flags & TAGGED) this.stores.copy(store, position + 8 * from, 8 * (to - from), target, 8 * at);
      else for (let i = from; i < to; i++) ordinals[at + i - from] = origin + i;
      at += to - from;
    }
    return ordinals;
  }

  private offsetOf(page: Page, record: number): number {
    const at = this.window.open(page, recordOffsetsAt(page) + 4 * record, 4);
    return this.window.view.getInt32(at, true);
  }

  private loadColumn(stretch: Stretch, offsetsAt: number, entriesAt: number, gap: number, column: Column): void {
    const count = stretch.to - stretch.from;
    const table = this.window.open(stretch, offsetsAt + 4 * stretch.from, 4 * (count + 1)) | 0;
    const { view } = this.window;
    const first = view.getInt32(table, true);
    const last = view.getInt32(table + 4 * count, true);
    column.reserve(count);
    pushEntries(column, view, table, count, column.bytes.length - first, gap);
    this.stores.append(stretch.store, entriesAt + first, last - first, column.bytes);
  }

  private unpack(stretch: Stretch): void {
    const { unpacked, batch } = this;
    unpacked.clear();
    const packed = this.packed!;
    packed.reset(stretch.to - stretch.from);
    this.appendWords([stretch], packed);
    packed.unpack(unpacked.records);
    this.keyer.encode(unpacked);
    appendColumn(unpacked.records, batch.records);
    appendColumn(unpacked.keys, batch.encodedKeys);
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

function appendColumn({ bytes, start, end, count }: Column, target: Column): void {
  const shift = target.bytes.length;
  target.bytes.append(bytes.buffer, 0, bytes.length);
  for (let i = 0; i < count; i++) target.push(start[i] + shift, end[i] + shift);
}
