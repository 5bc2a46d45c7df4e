import { PACKED, type Page } from './page';

/**
 * Records in the full order, which is by key and then by ordinal. Ordinals are unique in a job and keep equal keys in
 * input order. A record's is the run's `origin` plus its index, unless its page is tagged.
 */
export class Run {
  readonly count: number;
  readonly bytes: number;
  /** The index of each page's first record. */
  readonly firsts: number[] = [];

  constructor(
    readonly pages: readonly Page[],
    readonly origin: number,
  ) {
    let count = 0;
    for (const page of pages) {
      this.firsts.push(count);
      count += page.count;
    }
    this.count = count;
    this.bytes = sum(pages, ({ size }) => size);
  }

  get packed(): boolean {
    return this.pages.every(({ flags }) => flags & PACKED);
  }

  /** The number of the page that holds a record. */
  pageOf(index: number): number {
    const { firsts } = this;
    let low = 0;
    for (let high = firsts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (firsts[middle] <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** One partition's stretch of a run: records `from` up to `to`. */
export interface Segment {
  run: Run;
  from: number;
  to: number;
}

export function wholeRun(run: Run): Segment {
  return { run, from: 0, to: run.count };
}

export function sum<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}
