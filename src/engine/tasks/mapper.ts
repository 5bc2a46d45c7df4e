import { firstNot } from '../browse/bisect';
import { Bytes } from '../bytes';
import { SortError } from '../errors';
import type { Format, Newline } from '../input/format';
import { createFormat, recordEndOf } from '../input/formats';
import type { Piece } from '../input/input-set';
import { countLines } from '../input/search';
import type { Keyer } from '../keys/keyer';
import { writePackedPage, writePage } from '../merge/page';
import type { Batch } from '../sort/batch';
import { type Ending, endingOf } from '../sort/gather';
import type { PackedBatch } from '../sort/packed';
import { RepeatFilter } from '../sort/repeat-filter';
import type { Mapped, ResultOf, Spot, TaskOf } from './task';

export const MAX_SIGHTINGS = 20;
const SIGHTING_BYTES = 200;
const REHEARSAL_BYTES = 4096;
/** From this size on, a split of plain numbers leaves its few other records in a second page. */
const TWO_PAGE_BYTES = 2 ** 15;
/** Each costs a slow search. */
const MAX_ODD_NUMBERS = 32;

/** Leaves each split as a sorted page. A thread's splits come in input order. */
export class Mapper {
  private readonly format: Format;
  private readonly ending: Ending;
  private repeats?: RepeatFilter;

  constructor(
    private readonly keyer: Keyer,
    private readonly batch: Batch,
    private readonly packed?: PackedBatch,
    /** Puts each record's partition in front of its key. */
    private readonly assign?: (batch: Batch) => void,
  ) {
    this.format = createFormat(keyer.reading);
    this.ending = endingOf(recordEndOf(keyer.reading));
  }

  map({ slot, length, pieces, sightings, unique }: TaskOf<'map'>): ResultOf<'map'> {
    const split = new Bytes(slot);
    split.length = length;
    const { from, to, newline } = pieces[pieces.length - 1];
    const openLine = lastLineLength(split.buffer.subarray(from, to), newline);
    try {
      return {
        ...(this.mapPacked(split, pieces, unique, sightings) ?? this.mapRecords(split, pieces, unique, sightings)),
        openLine,
      };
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
    this.map({ ...task, slot: sharedMemoryOf(copy), length, pieces: [{ ...piece, from: 0, to: length }] });
    // It would take the real records for repeats of the dropped ones.
    this.repeats = undefined;
  }

  private mapPacked(split: Bytes, pieces: Piece[], unique: boolean, wanted: number): Mapped | undefined {
    const { packed, batch, keyer } = this;
    const odd: Piece[] = [];
    const lines = packed?.scan(split, pieces, split.length >= TWO_PAGE_BYTES ? odd : undefined);
    if (!packed || !lines) return undefined;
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
      mapped.sightings = this.sightings(split, pieces, wanted);
      const out = new Bytes();
      const page = writePage(batch, keyer.order.sort(batch.keys), undefined, this.ending, out);
      oddPage = { page, slot: out.buffer.buffer.slice(0, page.size) };
    }
    if (unique) packed.dropRepeats();
    return { ...mapped, oddPage, page: writePackedPage(packed, split), slot: sharedMemoryOf(split) };
  }

  /** Whether a record of the batch may equal a packed one, as `007` does `7`. Two pages could not tell which came first. */
  private mayTie(packed: PackedBatch): boolean {
    const { keyer } = this;
    const { keys, unreadable } = this.batch;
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

  private mapRecords(split: Bytes, pieces: Piece[], unique: boolean, wanted: number): Mapped {
    const { batch, keyer } = this;
    const lines = this.read(split, pieces);
    const sightings = this.sightings(split, pieces, wanted);
    const records = batch.records.count;
    if (unique) (this.repeats ??= new RepeatFilter(keyer.flagged)).thin(batch);
    const page = writePage(batch, keyer.order.sort(batch.keys), undefined, this.ending, split);
    return { page, slot: sharedMemoryOf(split), lines, records, unreadable: batch.unreadable.length, sightings };
  }

  /** Fills the batch from pieces of a split, and returns the line ends in each. */
  private read(split: Bytes, pieces: Piece[]): number[] {
    const { batch } = this;
    batch.clear();
    batch.records.bytes.append(split.buffer, 0, split.length);
    const lines = pieces.map(({ from, to, newline }) => this.format.scan(batch.records, from, to, newline));
    this.keyer.encode(batch);
    this.assign?.(batch);
    return lines;
  }

  private sightings(split: Bytes, pieces: Piece[], wanted: number): Mapped['sightings'] {
    const { records, unreadable } = this.batch;
    return unreadable.slice(0, wanted).map((index) => ({
      ...spotOf(split, pieces, records.start[index]),
      text: records.at(index).toString('utf8', 0, SIGHTING_BYTES),
    }));
  }
}

export function sharedMemoryOf({ buffer }: Bytes): SharedArrayBuffer {
  return buffer.buffer as SharedArrayBuffer;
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
