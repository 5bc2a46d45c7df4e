import { type Column, decodeLatin1, decodeUtf8, viewOf } from '../../../base/bytes';
import type { Key } from '../../../base/key';
import { type KeyOrder, startingOrder } from '../../sort/byte-sort';
import { collatorFor } from '../language';
import { isCollated } from '../types';
import { roughOrder } from './rough-order';

/** In this order each component of a key follows its length, in this many bytes. */
export const FRAME_BYTES = 4;

/** A component of the keys, as strings. */
interface Part {
  compare: (a: string, b: string) => number;
  decode: (bytes: Uint8Array) => string;
  /** An order near that of `compare`, where comparing is dear. */
  presort?: (texts: string[]) => Int32Array;
}

/** Fewer keys do not repay weighing their characters. */
const PRESORTED_FROM = 256;

const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
const AS_BYTES: Part = { compare: byCodeUnit, decode: decodeLatin1 };

/** The order for jobs with a `locale` key. `Intl.Collator` gives no sort key, so this one compares strings. */
export class CollatedOrder implements KeyOrder {
  /** The first is the partition number in front of the key, if there is one. */
  private readonly parts: Part[];

  constructor(
    keys: readonly Key[],
    private readonly prefixBytes: number,
  ) {
    this.parts = keys.map((key) => (isCollated(key) ? collated(key) : AS_BYTES));
    if (prefixBytes > 0) this.parts.unshift(AS_BYTES);
  }

  sort(keys: Column, ordinals?: Float64Array): Int32Array {
    const texts = this.parts.map((): string[] => []);
    for (let i = 0; i < keys.count; i++) this.decode(keys.bytes.view, keys.start[i], keys.end[i], texts);
    // An array's sort, unlike a typed array's, makes use of the stretches that are in order.
    const near = keys.count >= PRESORTED_FROM ? this.parts[0].presort?.(texts[0]) : undefined;
    const order = Array.from(near ?? startingOrder(keys.count));
    order.sort((a, b) => this.compareTexts(texts, a, b) || (ordinals ? ordinals[a] - ordinals[b] : 0) || a - b);
    return new Int32Array(order);
  }

  upTo({ bytes, start, end, count }: Column, limit: Uint8Array): Int32Array {
    const last = viewOf(limit);
    return startingOrder(count).filter((i) => this.compare(bytes.view, start[i], end[i], last, 0, limit.length) <= 0);
  }

  compare(a: DataView, aStart: number, aEnd: number, b: DataView, bStart: number, bEnd: number): number {
    const texts = this.parts.map((): string[] => []);
    const one = this.decode(a, aStart, aEnd, texts);
    const other = this.decode(b, bStart, bEnd, texts);
    return this.compareTexts(texts.slice(0, Math.min(one, other)), 0, 1) || one - other;
  }

  /** Adds each part of a key to its list, and returns how many there were: a boundary may lack the last ones. */
  private decode(view: DataView, at: number, end: number, texts: string[][]): number {
    const bytes = (from: number, to: number): Uint8Array =>
      new Uint8Array(view.buffer, view.byteOffset + from, to - from);
    let part = 0;
    if (this.prefixBytes > 0) texts[part++].push(decodeLatin1(bytes(at, (at += this.prefixBytes))));
    for (; part < texts.length && at + FRAME_BYTES <= end; part++) {
      const from = at + FRAME_BYTES;
      at = from + view.getInt32(at);
      texts[part].push(this.parts[part].decode(bytes(from, at)));
    }
    return part;
  }

  private compareTexts(texts: string[][], a: number, b: number): number {
    for (let part = 0; part < texts.length; part++) {
      const list = texts[part];
      if (list[a] !== list[b]) return this.parts[part].compare(list[a], list[b]);
    }
    return 0;
  }
}

function collated({ type, spelling, descending }: Key): Part {
  const { compare } = collatorFor(spelling.locale, { numeric: type === 'dictionary' });
  const direction = descending ? -1 : 1;
  return {
    compare: (a, b) => direction * (compare(a, b) || byCodeUnit(a, b)),
    decode: decodeUtf8,
    presort: (texts) => roughOrder(texts, spelling.locale ?? 'en', type === 'dictionary', descending),
  };
}
