import { sum } from 'd3-array';
import TinyQueue from 'tinyqueue';
import { SortError } from '../base/errors';
import { MAX_TIE_BYTES } from '../base/limits';
import { recordsIn, type Run, type Segment } from './run';
import { CutEstimate, type RunReader } from './run-reader';
import { type Slice, sliceOf } from './slice';
import { AFTER_EQUALS, SortPosition } from './sort-position';

/** The fractional parts of its multiples are spread evenly, however many there are. */
export const GOLDEN_RATIO = 0.618034;

export interface QueueOptions {
  sliceBytes: number;
  /** Never end a slice among records that may repeat each other, so that each slice can be reduced alone. */
  wholeKeys?: boolean;
  /** Makes a block one record, and is told of each as the queue gives it up. */
  onPop?: (segment: Segment, index: number) => void;
}

export interface NextSlice {
  slice: Slice;
  records: number;
  /** Its ranges follow each other in the full order. */
  ordered: boolean;
}

/** A segment as the queue sees it. Always `blockStart <= blockEnd`; slices have taken all before `taken`. */
interface Cursor {
  segment: Segment;
  run: Run;
  taken: number;
  blockStart: number;
  blockEnd: number;
  blockBytes: number;
  /** The block's last record. */
  last: SortPosition;
  /** Whether the last slice took nothing from it, which hints that the next will not either. */
  idle: boolean;
}

/**
 * The merge's priority queue. It orders segments by where their current block ends, and pops block ends until they
 * cover a slice. Everything up to the last one popped, in every segment, is then the next stretch of the output.
 * A heap step per record would cost more than the rest of the sort.
 */
export class MergeQueue {
  private readonly cursors: Cursor[] = [];
  /** The parts of the slices that are cut and not yet given out. */
  private readonly ready: Segment[][] = [];
  private readonly heap: TinyQueue<Cursor>;
  private readonly blockBytes: number;
  private readonly seam = new SortPosition();
  private bound = new SortPosition();

  constructor(
    segments: readonly Segment[],
    private readonly reader: RunReader,
    private readonly options: QueueOptions,
  ) {
    // Slices list their ranges by origin, so that a stable sort keeps equal keys in input order.
    const filled = segments.filter(({ from, to }) => from < to).sort((a, b) => a.run.origin - b.run.origin);
    // A slice overshoots by at most a block per segment.
    this.blockBytes = options.onPop ? 0 : options.sliceBytes * Math.min(1 / 8, 4 / filled.length);
    this.heap = new TinyQueue<Cursor>([], (a, b) => reader.compare(a.last, b.last));
    if (!options.onPop && filled.length > 0 && this.fitsOneSlice(filled)) this.ready.push(filled);
    else this.cursors = filled.map((segment, index) => this.open(segment, index));
  }

  /** Undefined at the end. */
  next(): NextSlice | undefined {
    const { cursors, reader, ready } = this;
    while (ready.length === 0 && cursors.some(({ taken, segment }) => taken < segment.to)) {
      const parts: Segment[] = [];
      this.popSlice();
      const wholeKey = this.options.wholeKeys && !reader.isSpared(this.bound);
      if (wholeKey) this.bound.ordinal = AFTER_EQUALS;
      const share = new CutEstimate();
      cursors.forEach((cursor) => this.take(cursor, share, parts));
      if (wholeKey && sum(parts, (part) => reader.bytes(part)) > MAX_TIE_BYTES) throw tieTooLarge();
      ready.push(...this.apartFromOverlap(parts).filter(({ length }) => length > 0));
    }
    const parts = ready.shift();
    if (!parts) return undefined;
    // So it is with input in order or in reverse, and within a key that has many records.
    const inOrder = [parts, parts.toReversed()].find((candidate) => this.followEachOther(candidate));
    return { records: recordsIn(parts), slice: sliceOf(inOrder ?? parts), ordered: inOrder !== undefined };
  }

  /** Runs of input that is nearly in order overlap only at their ends. What lies before and after that needs no sort. */
  private apartFromOverlap(parts: Segment[]): Segment[][] {
    const { reader, options } = this;
    if (parts.length !== 2 || options.wholeKeys || options.onPop) return [parts];
    const [one, two] = parts;
    const from = reader.search(one.run, one.from, one.to, reader.positionOf(two.run, two.from));
    const to = reader.search(two.run, two.from, two.to, reader.positionOf(one.run, one.to - 1));
    const overlap = [
      { ...one, from },
      { ...two, to },
    ];
    if (from === one.to || 4 * recordsIn(overlap) > recordsIn(parts)) return [parts];
    return [[{ ...one, to: from }], overlap, [{ ...two, from: to }]].map((some) =>
      some.filter(({ from, to }) => from < to),
    );
  }

  private followEachOther(parts: Segment[]): boolean {
    const { reader, seam } = this;
    return parts.every(
      ({ run, from }, i) =>
        i === 0 || reader.isAfter(run, from, reader.positionOf(parts[i - 1].run, parts[i - 1].to - 1, seam)),
    );
  }

  private open(segment: Segment, index: number): Cursor {
    const { run, from } = segment;
    const cursor = {
      segment,
      run,
      taken: from,
      blockStart: from,
      blockEnd: from,
      blockBytes: 0,
      last: new SortPosition(),
      idle: false,
    };
    // Runs of like data would end their blocks at like keys, and slices would swell and shrink in turn.
    this.nextBlock(cursor, ((index + 1) * GOLDEN_RATIO) % 1);
    return cursor;
  }

  private popSlice(): void {
    for (let covered = 0; this.heap.length > 0 && covered < this.options.sliceBytes;) covered += this.pop();
  }

  private pop(): number {
    const cursor = this.heap.pop()!;
    const { blockBytes, last } = cursor;
    this.options.onPop?.(cursor.segment, cursor.blockStart);
    cursor.last = this.bound;
    this.bound = last;
    this.nextBlock(cursor, 1);
    return blockBytes;
  }

  private nextBlock(cursor: Cursor, fraction: number): void {
    const { run, segment } = cursor;
    const start = (cursor.blockStart = cursor.blockEnd);
    if (start === segment.to) return;
    const number = run.pageOf(start);
    const page = run.pages[number];
    const at = start - run.firsts[number];
    const pages = this.reader.readerOf(page);
    const { weight } = pages;
    const wanted = Math.ceil((fraction * this.blockBytes * page.count) / (weight * page.size));
    let count = Math.max(1, Math.min(wanted, page.count - at, segment.to - start));
    let bytes = pages.bytes(page, at, at + count);
    // Long records may sit together, where the page's average says too little.
    while (count > 1 && bytes > 2 * this.blockBytes) bytes = pages.bytes(page, at, at + (count >>= 1));
    cursor.blockBytes = weight * bytes;
    cursor.blockEnd = start + count;
    this.reader.positionOf(run, cursor.blockEnd - 1, cursor.last);
    this.heap.push(cursor);
  }

  /** Adds a segment's records up to the bound: the blocks that were popped, and a part of the current one. */
  private take(cursor: Cursor, share: CutEstimate, parts: Segment[]): void {
    const { run, taken, segment } = cursor;
    const length = segment.to - segment.from;
    const low = Math.max(taken, cursor.blockStart);
    const guess = cursor.idle ? low : taken + share.of(length);
    const high = this.bound.ordinal === AFTER_EQUALS ? segment.to : cursor.blockEnd - 1;
    cursor.taken = this.reader.search(run, low, high, this.bound, guess);
    share.note(cursor.taken - taken, length);
    cursor.idle = cursor.taken === low;
    if (cursor.taken > taken) parts.push({ run, from: taken, to: cursor.taken });
  }

  private fitsOneSlice(segments: Segment[]): boolean {
    let weight = 0;
    return segments.every((segment) => {
      weight += this.reader.bytes(segment) * this.reader.readerOf(segment.run.pages[0]).weight;
      return weight <= 1.5 * this.options.sliceBytes;
    });
  }
}

function tieTooLarge(): SortError {
  const message = `Over ${MAX_TIE_BYTES / 2 ** 20} MiB of records share one key, which is too many to search for repeats.`;
  return new SortError('limit', message, { option: 'unique' });
}
