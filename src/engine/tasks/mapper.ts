import { firstNot } from '../browse/bisect';
import { Bytes, sharedMemoryOf } from '../bytes';
import { SortError } from '../errors';
import type { Format, Newline } from '../input/format';
import { createFormat, recordEndOf } from '../input/formats';
import type { Piece } from '../input/input-set';
import { countLines, findByte, QUOTE } from '../input/search';
import type { Keyer } from '../keys/keyer';
import { writePackedPage, writePage } from '../merge/page';
import type { Batch } from '../sort/batch';
import { type Ending, endingOf } from '../sort/ending';
import type { PackedBatch } from '../sort/packed';
import type { Mapped, Outlet, ResultOf, Sorted, Spot, TaskOf } from './task';
import type { Workbench } from './workbench';

export const MAX_SIGHTINGS = 20;
const SIGHTING_BYTES = 200;
const REHEARSAL_BYTES = 4096;
/** From this size on, a split of plain numbers leaves its few other records in a second page. */
const TWO_PAGE_BYTES = 2 ** 15;
/** Each costs a slow search. */
const MAX_ODD_NUMBERS = 32;

/** Leaves each split as a sorted page. */
export class Mapper {
  private readonly format: Format;
  private readonly ending: Ending;
  private valued: boolean[];

  constructor(
    private readonly keyer: Keyer,
    private readonly bench: Workbench,
    /** Puts each record's partition in front of its key. */
    private readonly assign?: (batch: Batch) => void,
  ) {
    this.format = createFormat(keyer.reading);
    this.ending = endingOf(recordEndOf(keyer.reading));
    this.valued = keyer.reading.keys.map(() => false);
  }

  map(task: TaskOf<'map'>): ResultOf<'map'> {
    const { slot, length, pieces } = task;
    const split = new Bytes(slot);
    split.length = length;
    const { from, to, newline } = pieces[pieces.length - 1];
    const openLine = lastLineLength(split.buffer.subarray(from, to), newline);
    try {
      return { ...(this.mapPacked(split, task) ?? this.mapRecords(split, task)), openLine };
    } catch (error) {
      if (!(error instanceof SortError) || error.failure.offset === undefined) throw error;
      const { offset, ...failure } = error.failure;
      const lines = pieces.map(({ from, to, newline }) => countLines(split.buffer.subarray(from, to), newline));
      return { failure, spot: spotOf(split, pieces, offset), lines, openLine };
    }
  }

  /** Maps a copy of a split's first few records, and drops the result. */
  rehearse({ slot, pieces: [piece], ...task }: TaskOf<'map'>): void {
    const split = new Bytes(slot);
    const { from, newline } = piece;
    const to = this.format.cut(split, from, Math.min(piece.to, from + REHEARSAL_BYTES), newline);
    const copy = new Bytes(new SharedArrayBuffer(0));
    copy.append(split.buffer, from, to);
    const { length } = copy;
    this.map({
      ...task,
      chunk: undefined,
      slot: sharedMemoryOf(copy),
      length,
      pieces: [{ ...piece, from: 0, to: length }],
    });
  }

  private mapPacked(split: Bytes, task: TaskOf<'map'>): Mapped | undefined {
    const { pieces, chunk } = task;
    const { packed, batch } = this.bench;
    const odd: Piece[] = [];
    const lines = packed?.scan(split, pieces, split.length >= TWO_PAGE_BYTES ? odd : undefined);
    if (!packed || !lines || this.mayOpenCell(split, odd)) return undefined;
    packed.sort();
    const mapped = { lines, records: packed.count, unreadable: 0, sightings: [] as Mapped['sightings'] };
    let oddPage: Mapped['oddPage'];
    if (odd.length > 0) {
      let piece = 0;
      this.read(split, odd).forEach((lineEnds, i) => {
        while (pieces[piece].to <= odd[i].from) piece++;
        lines[piece] += lineEnds;
      });
      if (this.mayTie(packed)) return undefined;
      mapped.records += batch.records.count;
      mapped.unreadable = batch.unreadable.length;
      mapped.sightings = this.sightings(split, task);
      oddPage = this.sortBatch({ chunk, slot: new SharedArrayBuffer(0) });
    }
    if (this.bench.reducer) packed.dropRepeats();
    if (packed.count > 0) this.valued = [true];
    return {
      ...mapped,
      valued: this.valued,
      oddPage,
      ...this.bench.deliver(task, (out) => writePackedPage(packed, out)),
    };
  }

  /** Whether the lines after one of these may lie within a quoted cell, and so be no records. */
  private mayOpenCell({ view }: Bytes, odd: Piece[]): boolean {
    return this.keyer.reading.format === 'csv' && odd.some(({ from, to }) => findByte(view, from, to, QUOTE) < to);
  }

  /** Whether a record of the batch may equal a packed one, as `007` does `7`. Two pages could not tell which came first. */
  private mayTie(packed: PackedBatch): boolean {
    const { keyer } = this;
    const { keys, unreadable } = this.bench.batch;
    if (keys.count - unreadable.length > MAX_ODD_NUMBERS) return true;
    for (let index = 0, passed = 0; index < keys.count; index++) {
      if (passed < unreadable.length && unreadable[passed] === index) {
        passed++;
        continue;
      }
      const order = (at: number): number => keyer.compare(keyer.keyOf(packed.at(at)), keys.at(index));
      const found = firstNot(packed.count, (at) => order(at) < 0);
      if (found < packed.count && order(found) === 0) return true;
    }
    return false;
  }

  private mapRecords(split: Bytes, task: TaskOf<'map'>): Mapped {
    const { batch } = this.bench;
    const lines = this.read(split, task.pieces);
    const sightings = this.sightings(split, task);
    const records = batch.records.count;
    return {
      ...this.sortBatch(task),
      lines,
      records,
      valued: this.valued,
      unreadable: batch.unreadable.length,
      sightings,
    };
  }

  private sortBatch(outlet: Outlet): Sorted {
    const { batch, reducer } = this.bench;
    const sorted = this.keyer.order.sort(batch.keys);
    const order = reducer?.reduce(batch, sorted) ?? sorted;
    return this.bench.deliver(outlet, (out) => writePage(batch, order, undefined, this.ending, out));
  }

  /** Fills the batch from pieces of a split, and returns the line ends in each. */
  private read(split: Bytes, pieces: Piece[]): number[] {
    const { batch } = this.bench;
    batch.clear();
    batch.records.bytes.append(split.buffer, 0, split.length);
    const lines = pieces.map(({ from, to, newline }) => this.format.scan(batch.records, from, to, newline));
    this.keyer.encode(batch);
    this.valued = this.valued.map((known, key) => known || this.keyer.hasValue(key));
    this.assign?.(batch);
    return lines;
  }

  private sightings(split: Bytes, { pieces, sightings: wanted }: TaskOf<'map'>): Mapped['sightings'] {
    const { records, unreadable } = this.bench.batch;
    return unreadable.slice(0, wanted).map((index) => ({
      ...spotOf(split, pieces, records.start[index]),
      text: records.at(index).toString('utf8', 0, SIGHTING_BYTES),
    }));
  }
}

function spotOf({ buffer }: Bytes, pieces: Piece[], offset: number): Spot {
  const piece = Math.max(
    0,
    pieces.findLastIndex(({ from }) => from <= offset),
  );
  const { from, to, newline } = pieces[piece];
  const before = buffer.subarray(from, Math.min(offset, to));
  return { piece, line: countLines(before, newline), column: lastLineLength(before, newline) + 1 };
}

/** In UTF-16 units, as an editor counts. */
function lastLineLength(bytes: Buffer, newline: Newline): number {
  return bytes.toString('utf8', bytes.lastIndexOf(newline) + 1).length;
}
