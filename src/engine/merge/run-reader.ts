import { Bytes } from '../bytes';
import { BEFORE_ROW, type Keyer } from '../keys/keyer';
import { Batch } from '../sort/batch';
import { PackedBatch } from '../sort/packed';
import type { Packing } from '../sort/packing';
import { KEYED, keyOffsetsAt, keysAt, PACKED, type Page, recordOffsetsAt, recordsAt, TAGGED } from './page';
import type { Run, Segment } from './run';
import { PageWindow, type Stores } from './stores';

/** Ordinals that put a mark before or after all records with its key. */
const BEFORE_EQUALS = -1;
export const AFTER_EQUALS = Number.MAX_SAFE_INTEGER;

const SEARCH_MARGIN = 2048;
/** A mark keeps a key this long where it was read, and does not copy it. */
const LONG_KEY_BYTES = 2 ** 20;
const NO_KEY = new DataView(new ArrayBuffer(0));

/** A point in the full order. A record's mark is valid for as long as its run. */
export class Mark {
  // Fields that will hold doubles start as doubles, so that V8 need not compile their readers again.
  view: DataView = NO_KEY;
  start = 0;
  /** Negative while a packed record's key has not been worked out. */
  end = 0;
  ordinal = 0.5;
  packed = false;
  /** A packed record's first and last word, which are one and the same unless it is wide. */
  high = 0.5;
  low = 0.5;
  private copy?: Bytes;

  /** The point before all records whose key is at or after this one. */
  static before(key: Uint8Array): Mark {
    const mark = new Mark();
    mark.keep(key, 0, key.length);
    mark.ordinal = BEFORE_EQUALS;
    return mark;
  }

  keep(source: Uint8Array, start: number, end: number): void {
    const copy = (this.copy ??= new Bytes());
    copy.length = 0;
    copy.append(source, start, end);
    this.view = copy.view;
    this.start = 0;
    this.end = end - start;
  }
}

/** Random access to sorted runs, wherever they lie: what the merge queue and the partitioners search with. */
export class RunReader {
  private readonly offsets: PageWindow;
  private readonly entries: PageWindow;
  private readonly ordinals: PageWindow;
  private readonly probe = new Mark();
  private readonly packed?: PackedBatch;
  /** The bytes of a packed record. */
  private readonly stride: number;
  private readonly unpacked = new Batch();

  constructor(
    private readonly stores: Stores,
    private readonly keyer: Keyer,
    packing?: Packing,
  ) {
    this.offsets = new PageWindow(stores, SEARCH_MARGIN);
    this.entries = new PageWindow(stores, SEARCH_MARGIN);
    this.ordinals = new PageWindow(stores, SEARCH_MARGIN);
    this.packed = packing && new PackedBatch(packing);
    this.stride = 4 * (packing?.width ?? 0);
  }

  /** Sets `mark` to a record's place. */
  mark(run: Run, index: number, mark = new Mark()): Mark {
    if (this.peek(run, index, mark)) return mark;
    if (mark.end - mark.start > LONG_KEY_BYTES) this.entries.release();
    else mark.keep(new Uint8Array(mark.view.buffer), mark.start, mark.end);
    return mark;
  }

  /** The point after all records whose key is at or before this one, whatever breaks their ties. */
  markAfter(key: Uint8Array): Mark {
    const mark = Mark.before(this.keyer.untied ? Uint8Array.from([...key, BEFORE_ROW + 1]) : key);
    return Object.assign(mark, { ordinal: AFTER_EQUALS });
  }

  /** The points just before and just after the records that share a record's key. */
  marksAround(run: Run, index: number): [Mark, Mark] {
    const mark = (ordinal: number): Mark => Object.assign(this.mark(run, index), { ordinal });
    const before = mark(BEFORE_EQUALS);
    if (!this.keyer.untied) return [before, mark(AFTER_EQUALS)];
    if (before.end < 0) this.spellKey(before);
    const length = before.end - before.start - this.record(run, index).length - 1;
    const key = new Uint8Array(before.view.buffer, before.start, length);
    return [Mark.before(key), this.markAfter(key)];
  }

  isSpared({ packed, view, start, end }: Mark): boolean {
    return !packed && this.keyer.isSpared(view, start, end);
  }

  private compareKeys(a: Mark, b: Mark): number {
    if (a.packed && b.packed)
      return a.high !== b.high ? (a.high < b.high ? -1 : 1) : +(a.low > b.low) - +(a.low < b.low);
    if (a.end < 0) this.spellKey(a);
    if (b.end < 0) this.spellKey(b);
    return this.keyer.order.compare(a.view, a.start, a.end, b.view, b.start, b.end);
  }

  compare(a: Mark, b: Mark): number {
    return this.compareKeys(a, b) || +(a.ordinal > b.ordinal) - +(a.ordinal < b.ordinal);
  }

  /**
   * The first index from `low` to `high` whose record comes after `mark`. It looks near `guess` first, since every probe
   * far from the last one misses the cache.
   */
  search(run: Run, low: number, high: number, mark: Mark, guess = (low + high) / 2): number {
    let at = Math.max(low, Math.min(Math.floor(guess), high - 1));
    for (let step = Math.floor(Math.sqrt(Math.min(at - low, high - at))) || 1; low < high; step *= 2) {
      const after = this.isAfter(run, at, mark);
      if (after) high = at;
      else low = at + 1;
      const middle = low + Math.floor((high - low) / 2);
      at = after ? Math.max(high - step, middle) : Math.min(low + step - 1, middle);
    }
    return low;
  }

  isAfter(run: Run, index: number, mark: Mark): boolean {
    this.peek(run, index, this.probe);
    return this.compare(this.probe, mark) > 0;
  }

  /** A copy of a record. */
  record(run: Run, index: number): Buffer {
    const number = run.pageOf(index);
    const page = run.pages[number];
    const at = index - run.firsts[number];
    if (page.flags & PACKED) return Buffer.from(this.unpack(this.mark(run, index)).records.at(0));
    const start = this.int(page, recordOffsetsAt(page) + 4 * at);
    const record = Buffer.allocUnsafe(this.int(page, recordOffsetsAt(page) + 4 * at + 4) - start - page.endingBytes);
    this.stores.copy(page.store, recordsAt(page) + start, record.length, record, 0);
    return record;
  }

  /** What a segment's records take as stored, with their keys and indexes. */
  bytes({ run, from, to }: Segment): number {
    let bytes = 0;
    for (let number = run.pageOf(from); from < to; number++) {
      const page = run.pages[number];
      const first = run.firsts[number];
      const end = Math.min(to, first + page.count);
      // A whole page's size saves a read, at the price of counting its padding.
      const bySize = end - from === page.count && !(page.flags & PACKED);
      bytes += bySize ? page.size : this.bytesInPage(page, from - first, end - first);
      from = end;
    }
    return bytes;
  }

  bytesInPage(page: Page, from: number, to: number): number {
    if (page.flags & PACKED) return this.stride * (to - from);
    const records = this.columnBytes(page, recordOffsetsAt(page), from, to);
    const keys = page.flags & KEYED ? this.columnBytes(page, keyOffsetsAt(page), from, to) : 0;
    return records + keys + (page.flags & TAGGED ? 8 * (to - from) : 0);
  }

  private columnBytes(page: Page, table: number, from: number, to: number): number {
    return 4 * (to - from) - this.int(page, table + 4 * from) + this.int(page, table + 4 * to);
  }

  /** Like `mark`, but returns false if the key lies in a cache that the next read replaces. */
  private peek(run: Run, index: number, mark: Mark): boolean {
    const number = run.pageOf(index);
    const page = run.pages[number];
    const at = index - run.firsts[number];
    mark.ordinal = page.flags & TAGGED ? this.ordinal(page, at) : run.origin + index;
    mark.packed = (page.flags & PACKED) !== 0;
    if (mark.packed) {
      const words = this.entries.open(page, page.position + this.stride * at, this.stride);
      mark.high = this.entries.view.getUint32(words, true);
      mark.low = this.entries.view.getUint32(words + this.stride - 4, true);
      mark.end = -1;
      return true;
    }
    const { offsets, entries } = this;
    const entry = offsets.open(page, keyOffsetsAt(page) + 4 * at, 8);
    const start = offsets.view.getInt32(entry, true);
    const length = offsets.view.getInt32(entry + 4, true) - start - (page.flags & KEYED ? 0 : page.endingBytes);
    mark.start = entries.open(page, keysAt(page) + start, length);
    mark.end = mark.start + length;
    mark.view = entries.view;
    return this.stores.memory[page.store] !== undefined;
  }

  private int(page: Page, position: number): number {
    const at = this.offsets.open(page, position, 4);
    return this.offsets.view.getInt32(at, true);
  }

  private ordinal(page: Page, index: number): number {
    const at = this.ordinals.open(page, page.position + 8 * index, 8);
    return this.ordinals.view.getFloat64(at, true);
  }

  private unpack({ high, low }: Mark): Batch {
    const packed = this.packed!;
    packed.words[0] = high;
    packed.words[1] = low;
    packed.count = 1;
    this.unpacked.clear();
    packed.unpack(this.unpacked.records);
    return this.unpacked;
  }

  private spellKey(mark: Mark): void {
    const batch = this.unpack(mark);
    this.keyer.encode(batch);
    mark.keep(batch.keys.bytes.buffer, batch.keys.start[0], batch.keys.end[0]);
  }
}
