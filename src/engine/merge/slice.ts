import type { Page } from './page';
import { type Segment, sum } from './run';

/**
 * A range of the key space, as the stretches of pages that hold it: the unit of a merge's parallel work. It is a flat
 * list of numbers, because sending hundreds of objects to a worker would cost more than merging them.
 */
export type Slice = Float64Array;

const FIELDS = 10;

export interface Stretch extends Page {
  from: number;
  to: number;
  /** The ordinal of the page's first record, unless it is tagged. */
  origin: number;
}

export class SliceBuilder {
  private fields = new Float64Array(16 * FIELDS);
  private length = 0;

  static of(segments: readonly Segment[]): Slice {
    const builder = new SliceBuilder();
    for (const segment of segments) builder.add(segment);
    return builder.take();
  }

  add({ run, from, to }: Segment): void {
    for (let number = run.pageOf(from); from < to; number++) {
      const page = run.pages[number];
      const first = run.firsts[number];
      const end = Math.min(to, first + page.count);
      this.addStretch(page, from - first, end - first, run.origin + first);
      from = end;
    }
  }

  /** Returns what was added, and starts afresh. */
  take(): Slice {
    const slice = this.fields.slice(0, this.length);
    this.length = 0;
    return slice;
  }

  private addStretch(page: Page, from: number, to: number, origin: number): void {
    if (this.length === this.fields.length) {
      const full = this.fields;
      this.fields = new Float64Array(2 * full.length);
      this.fields.set(full);
    }
    const { fields, length: at } = this;
    fields[at] = page.flags;
    fields[at + 1] = page.count;
    fields[at + 2] = page.recordBytes;
    fields[at + 3] = page.size;
    fields[at + 4] = page.store;
    fields[at + 5] = page.position;
    fields[at + 6] = from;
    fields[at + 7] = to;
    fields[at + 8] = origin;
    fields[at + 9] = page.endingBytes;
    this.length += FIELDS;
  }
}

export function stretchesOf(slice: Slice): Stretch[] {
  const stretches: Stretch[] = [];
  for (let at = 0; at < slice.length; at += FIELDS) {
    stretches.push({
      flags: slice[at] | 0,
      count: slice[at + 1] | 0,
      recordBytes: slice[at + 2] | 0,
      endingBytes: slice[at + 9] | 0,
      size: slice[at + 3] | 0,
      store: slice[at + 4] | 0,
      position: asInteger(slice[at + 5]),
      from: slice[at + 6] | 0,
      to: slice[at + 7] | 0,
      origin: slice[at + 8],
    });
  }
  return stretches;
}

/** A double that got into the loops' arithmetic would have V8 compile them again. Only a large scratch file needs one. */
function asInteger(value: number): number {
  return value < 2 ** 31 ? value | 0 : value;
}

/** A few records of the first few stretches. */
export function sampleOf(slice: Slice): Slice {
  const sample = slice.slice(0, 16 * FIELDS);
  const records = Math.ceil((64 * FIELDS) / sample.length);
  for (let at = 0; at < sample.length; at += FIELDS)
    sample[at + 7] = Math.min(sample[at + 7], sample[at + 6] + records);
  return sample;
}

export function recordsIn(stretches: readonly { from: number; to: number }[]): number {
  return sum(stretches, ({ from, to }) => to - from);
}
