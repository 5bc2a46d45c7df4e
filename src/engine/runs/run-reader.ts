import { concat } from '../base/bytes';
import { recordEndOf } from '../records/formats/create-format';
import { BEFORE_ROW, type KeyEncoder } from '../records/keys/key-encoder';
import type { Packing } from '../records/packed/packing';
import { endingOf } from '../records/sort/bound';
import { PackedPages } from './packed-pages';
import { PACKED, type PageReader, type PageShape } from './page';
import { forEachPage, type Run, type Segment } from './run';
import { AFTER_EQUALS, BEFORE_EQUALS, comparePositions, SortPosition } from './sort-position';
import type { Stores } from './stores';
import { TextPages } from './text-pages';

/** Random access to sorted runs, wherever they lie: what the merge queue and the partitioners search with. */
export class RunReader {
  private readonly probe = new SortPosition();
  private readonly text: PageReader;
  private readonly packed: PageReader;

  constructor(
    stores: Stores,
    private readonly encoder: KeyEncoder,
    packing?: Packing,
  ) {
    this.text = new TextPages(stores, endingOf(recordEndOf(encoder.reading)));
    this.packed = packing ? new PackedPages(stores, encoder, packing) : this.text;
  }

  readerOf({ flags }: PageShape): PageReader {
    return flags & PACKED ? this.packed : this.text;
  }

  /** Sets `position` to a record's. Unless it is kept, it is valid only until the next call. */
  positionOf(run: Run, index: number, position = new SortPosition(), keep = true): SortPosition {
    const number = run.pageOf(index);
    const page = run.pages[number];
    this.readerOf(page).read(page, index - run.firsts[number], run.origin + index, position, keep);
    return position;
  }

  /** A copy of a record's key. */
  key(run: Run, index: number): Uint8Array {
    const position = this.positionOf(run, index);
    position.expand?.(position);
    return new Uint8Array(position.view.buffer, position.start, position.end - position.start).slice();
  }

  /** The point after all records whose key is at or before this one, whatever breaks their ties. */
  positionAfter(key: Uint8Array): SortPosition {
    const position = SortPosition.before(this.encoder.untied ? concat([key, Uint8Array.of(BEFORE_ROW + 1)]) : key);
    return Object.assign(position, { ordinal: AFTER_EQUALS });
  }

  /** The points just before and just after the records that share a record's key. */
  positionsAround(run: Run, index: number): [SortPosition, SortPosition] {
    const at = (ordinal: number): SortPosition => Object.assign(this.positionOf(run, index), { ordinal });
    if (!this.encoder.untied) return [at(BEFORE_EQUALS), at(AFTER_EQUALS)];
    const key = this.key(run, index).subarray(0, -this.record(run, index).length - 1);
    return [SortPosition.before(key), this.positionAfter(key)];
  }

  /** Whether the records with this key are never repeats. */
  isSpared(position: SortPosition): boolean {
    return !position.expand && this.encoder.isSpared(position.view, position.start, position.end);
  }

  compare(a: SortPosition, b: SortPosition): number {
    return comparePositions(this.encoder.order, a, b);
  }

  /**
   * The first index from `low` to `high` whose record comes after `position`. It looks near `guess` first, since every probe
   * far from the last one misses the cache.
   */
  search(run: Run, low: number, high: number, position: SortPosition, guess = (low + high) / 2): number {
    let at = Math.max(low, Math.min(Math.floor(guess), high - 1));
    for (let step = Math.floor(Math.sqrt(Math.min(at - low, high - at))) || 1; low < high; step *= 2) {
      const after = this.isAfter(run, at, position);
      if (after) high = at;
      else low = at + 1;
      const middle = low + Math.floor((high - low) / 2);
      at = after ? Math.max(high - step, middle) : Math.min(low + step - 1, middle);
    }
    return low;
  }

  isAfter(run: Run, index: number, position: SortPosition): boolean {
    return this.compare(this.positionOf(run, index, this.probe, false), position) > 0;
  }

  /** A copy of a record. */
  record(run: Run, index: number): Uint8Array {
    const number = run.pageOf(index);
    return this.readerOf(run.pages[number]).record(run.pages[number], index - run.firsts[number]);
  }

  /** What a segment's records take as stored, with their keys and indexes. */
  bytes(segment: Segment): number {
    let bytes = 0;
    forEachPage(segment, (page, from, to) => (bytes += this.readerOf(page).bytes(page, from, to)));
    return bytes;
  }
}

/** Runs of like data are cut at like places, so the share that the earlier ones gave says where to search the next. */
export class CutEstimate {
  private part = 0.5;
  private whole = 1;

  of(length: number): number {
    return (length * this.part) / this.whole;
  }

  note(part: number, whole: number): void {
    this.part += part;
    this.whole += whole;
  }
}
