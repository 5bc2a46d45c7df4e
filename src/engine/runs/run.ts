import { bisectRight, sum } from 'd3-array';
import { PACKED, type Page } from './page';

/**
 * Records in the full order, which is by key and then by ordinal. Ordinals are unique in a job and keep equal keys in
 * input order. A record's is the run's `origin` plus its index, unless its page is tagged.
 */
export class Run {
  readonly count: number = 0;
  readonly bytes: number;
  /** The index of each page's first record. */
  readonly firsts: number[] = [];

  constructor(
    readonly pages: readonly Page[],
    readonly origin: number,
    /** The run is only so many of the pages' records. */
    most = Infinity,
  ) {
    for (const page of pages) {
      this.firsts.push(this.count);
      this.count += page.count;
    }
    this.count = Math.min(this.count, most);
    this.bytes = sum(pages, ({ size }) => size);
  }

  /** Whether records with equal keys are identical, so that their order cannot matter. */
  get tiesAreIdentical(): boolean {
    return this.pages.every(({ flags }) => flags & PACKED);
  }

  /** The number of the page that holds a record. */
  pageOf(index: number): number {
    return bisectRight(this.firsts, index, 1) - 1;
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

export function recordsIn(ranges: readonly { from: number; to: number }[]): number {
  return sum(ranges, ({ from, to }) => to - from);
}

/** Visits the pages that hold a segment, with its records in each and the ordinal of the page's first. */
export function forEachPage(
  { run, from, to }: Segment,
  visit: (page: Page, from: number, to: number, origin: number) => void,
): void {
  for (let number = run.pageOf(from); from < to; number++) {
    const first = run.firsts[number];
    const end = Math.min(to, first + run.pages[number].count);
    visit(run.pages[number], from - first, end - first, run.origin + first);
    from = end;
  }
}
