import { type Bytes, Column } from '../bytes';
import type { Key } from '../reading';
import { sortByBytes } from '../sort/byte-sort';
import type { KeyOrder } from './order';
import { RoughCollation } from './rough-collation';
import { isCollated } from './types';

/** In this order each component of a key follows its length, in this many bytes. */
export const FRAME_BYTES = 4;

/** A component of the keys, as strings. */
interface Part {
  compare: (a: string, b: string) => number;
  /** Only for a `locale` key, which is UTF-8. Any other is read a byte to a character. */
  rough?: RoughCollation;
}

const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
const AS_BYTES: Part = { compare: byCodeUnit };

/**
 * The order for jobs with a `locale` key. `Intl.Collator` gives no sort key, so this one compares strings. That is dear, so a
 * radix sort on rough keys goes first, and leaves an array's sort little to do but check.
 */
export class CollatedOrder implements KeyOrder {
  /** The first is the partition number in front of the key, if there is one. */
  private readonly parts: Part[];
  private readonly roughKeys = new Column();

  constructor(
    keys: readonly Key[],
    private readonly prefixBytes: number,
  ) {
    this.parts = keys.map((key) => (isCollated(key) ? collated(key) : AS_BYTES));
    if (prefixBytes > 0) this.parts.unshift(AS_BYTES);
  }

  sort(keys: Column, ordinals?: Float64Array): Int32Array {
    const { parts } = this;
    const texts = parts.map((): string[] => []);
    for (let i = 0; i < keys.count; i++) this.decode(keys.bytes.buffer, keys.start[i], keys.end[i], texts);
    this.roughen(texts);
    if (parts.map(({ rough }) => rough?.reweigh()).includes(true)) this.roughen(texts);
    const order = sortByBytes(this.roughKeys, 0, ordinals);
    // An array's sort, unlike a typed array's, makes use of the stretches that are in order.
    order.set(toArray(order).sort((a, b) => this.compareTexts(texts, a, b)));
    return order;
  }

  compare(a: DataView, aStart: number, aEnd: number, b: DataView, bStart: number, bEnd: number): number {
    const bufferOf = (view: DataView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
    const texts = this.parts.map((): string[] => []);
    const one = this.decode(bufferOf(a), aStart, aEnd, texts);
    const other = this.decode(bufferOf(b), bStart, bEnd, texts);
    return this.compareTexts(texts.slice(0, Math.min(one, other)), 0, 1) || one - other;
  }

  /** Adds each part of a key to its list, and returns how many there were: a boundary may lack the last ones. */
  private decode(buffer: Buffer, at: number, end: number, texts: string[][]): number {
    let part = 0;
    if (this.prefixBytes > 0) texts[part++].push(buffer.toString('latin1', at, (at += this.prefixBytes)));
    for (; part < texts.length && at + FRAME_BYTES <= end; part++) {
      const from = at + FRAME_BYTES;
      at = from + buffer.readInt32BE(at);
      texts[part].push(buffer.toString(this.parts[part].rough ? 'utf8' : 'latin1', from, at));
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

  /** Equal keys get equal rough ones, and so keep their order. */
  private roughen(texts: string[][]): void {
    const { parts, roughKeys } = this;
    const { bytes } = roughKeys;
    roughKeys.clear();
    for (let i = 0; i < texts[0].length; i++) {
      const start = bytes.length;
      for (let part = 0; part < parts.length; part++) {
        const { rough } = parts[part];
        if (rough) rough.write(texts[part][i], bytes);
        else appendLatin1(texts[part][i], bytes);
      }
      roughKeys.push(start, bytes.length);
    }
  }
}

/** `Array.from` would go through an iterator. */
function toArray(numbers: Int32Array): number[] {
  const array = new Array<number>(numbers.length);
  for (let i = 0; i < numbers.length; i++) array[i] = numbers[i];
  return array;
}

/** A call of `Buffer.write` for each key would cost a job 4% of its time. */
function appendLatin1(text: string, bytes: Bytes): void {
  bytes.reserve(text.length);
  for (let i = 0; i < text.length; i++) bytes.buffer[bytes.length++] = text.charCodeAt(i);
}

function collated({ type, spelling, descending }: Key): Part {
  // English is the root collation. The machine's own locale would make a job's order depend on where it runs.
  const locale = spelling.locale ?? 'en';
  const numeric = type === 'dictionary';
  const { compare } = new Intl.Collator(locale, { numeric });
  const direction = descending ? -1 : 1;
  return {
    compare: (a, b) => direction * (compare(a, b) || byCodeUnit(a, b)),
    rough: new RoughCollation(locale, descending ? -1 : 0, numeric),
  };
}
