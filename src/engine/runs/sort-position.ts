import { Bytes } from '../base/bytes';
import type { KeyOrder } from '../records/sort/byte-sort';

/** Ordinals that put a position before or after all records with its key. */
export const BEFORE_EQUALS = -1;
export const AFTER_EQUALS = Number.MAX_SAFE_INTEGER;

const NO_KEY = new DataView(new ArrayBuffer(0));

/** A point in the full order: a key, and an ordinal among the records that have it. */
export class SortPosition {
  // Fields that will hold doubles start as doubles, so that V8 need not compile their readers again.
  view: DataView = NO_KEY;
  start = 0;
  end = 0;
  ordinal = 0.5;
  /** Set while two numbers stand for the key. They order it among others like it, and this works out its bytes. */
  expand?: (position: SortPosition) => void = undefined;
  high = 0.5;
  low = 0.5;
  private copy?: Bytes;

  /** The point before all records whose key is at or after this one. */
  static before(key: Uint8Array): SortPosition {
    const position = new SortPosition();
    position.keep(key, 0, key.length);
    position.ordinal = BEFORE_EQUALS;
    return position;
  }

  /** Takes a copy of its key. */
  keep(source: Uint8Array, start: number, end: number): void {
    const copy = (this.copy ??= new Bytes());
    copy.length = 0;
    copy.append(source, start, end);
    this.view = copy.view;
    this.start = 0;
    this.end = end - start;
    this.expand = undefined;
  }
}

export function comparePositions(order: KeyOrder, a: SortPosition, b: SortPosition): number {
  if (a.expand && b.expand) return compareNumbers(a.high, b.high) || compareNumbers(a.low, b.low) || byOrdinal(a, b);
  a.expand?.(a);
  b.expand?.(b);
  return order.compare(a.view, a.start, a.end, b.view, b.start, b.end) || byOrdinal(a, b);
}

function byOrdinal(a: SortPosition, b: SortPosition): number {
  return compareNumbers(a.ordinal, b.ordinal);
}

function compareNumbers(a: number, b: number): number {
  return +(a > b) - +(a < b);
}
