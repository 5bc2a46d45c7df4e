import type { Column } from '../bytes';
import type { Key } from '../reading';
import { startingOrder } from '../sort/byte-sort';
import type { KeyOrder } from './order';

/** In this order each component of a key follows its length, in this many bytes. */
export const FRAME_BYTES = 4;

type Comparer = (a: string, b: string) => number;

const byCodeUnit: Comparer = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/** The order for jobs with a `locale` key. `Intl.Collator` gives no sort key, so this one compares strings. */
export class CollatedOrder implements KeyOrder {
  /** The first is for the partition number in front of the key, which may be empty. */
  private readonly comparers: Comparer[];

  constructor(
    private readonly keys: readonly Key[],
    private readonly prefixBytes: number,
  ) {
    this.comparers = [byCodeUnit, ...keys.map((key) => (key.type === 'locale' ? collating(key) : byCodeUnit))];
  }

  sort(keys: Column, ordinals?: Float64Array): Int32Array {
    const decoded = Array.from({ length: keys.count }, (_, i) =>
      this.decode(keys.bytes.buffer, keys.start[i], keys.end[i]),
    );
    const order = startingOrder(keys.count, ordinals);
    // An array's sort, unlike a typed array's, makes use of the sorted stretches that a merge hands it.
    order.set(Array.from(order).sort((a, b) => this.compareDecoded(decoded[a], decoded[b])));
    return order;
  }

  compare(a: DataView, aStart: number, aEnd: number, b: DataView, bStart: number, bEnd: number): number {
    const bufferOf = (view: DataView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
    return this.compareDecoded(this.decode(bufferOf(a), aStart, aEnd), this.decode(bufferOf(b), bStart, bEnd));
  }

  private decode(buffer: Buffer, start: number, end: number): string[] {
    let at = start + this.prefixBytes;
    const components = [buffer.toString('latin1', start, at)];
    for (const { type } of this.keys) {
      if (at + FRAME_BYTES > end) break;
      const from = at + FRAME_BYTES;
      at = from + buffer.readInt32BE(at);
      components.push(buffer.toString(type === 'locale' ? 'utf8' : 'latin1', from, at));
    }
    return components;
  }

  private compareDecoded(a: string[], b: string[]): number {
    for (let i = 0; i < a.length && i < b.length; i++) {
      if (a[i] !== b[i]) return this.comparers[i](a[i], b[i]);
    }
    return a.length - b.length;
  }
}

function collating({ spelling, descending }: Key): Comparer {
  // English is the root collation. The machine's own locale would make a job's order depend on where it runs.
  const collator = new Intl.Collator(spelling.locale ?? 'en');
  const direction = descending ? -1 : 1;
  return (a, b) => direction * (collator.compare(a, b) || byCodeUnit(a, b));
}
