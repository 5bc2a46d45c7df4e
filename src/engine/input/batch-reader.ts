import { decodeUtf8 } from '../base/bytes';
import { type Place, SortError } from '../base/errors';
import type { BadRecord } from '../base/report';
import { countLines } from '../base/search';
import type { ByteRange, Format } from '../records/formats/format';
import { Batch } from '../records/sort/batch';

/** Whole records of one input, in a split's bytes. */
export interface InputRange extends ByteRange {
  /** Where it starts in its input. Without that it follows on from the range before, which may be in another split. */
  start?: Place;
}

export const MAX_BAD_RECORDS = 20;
const BAD_RECORD_BYTES = 200;

/** Stands for the start of a range that follows on, for a reader that has not seen what came before. */
const FOLLOWING: Place = { input: '', line: 1, column: 1 };

/** The one way from bytes to records with their places. The caller fills `batch.records.bytes`. */
export class BatchReader {
  readonly batch = new Batch();
  private ranges: readonly InputRange[] = [];

  constructor(readonly format: Format) {}

  /** Finds the records in the ranges, or in `only` some parts of them. Returns the line ends in the last that it scanned. */
  scan(ranges: readonly InputRange[], only: readonly ByteRange[] = ranges): number {
    const { records } = this.batch;
    this.ranges = ranges;
    records.count = 0;
    return this.placing(() =>
      only.reduce((_, { from, to, newline, log }) => this.format.scan(records, from, to, newline, log), 0),
    );
  }

  /** Runs a scanner, a locator or an encoder on the batch, and turns the offset of its error into a place. */
  placing<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof SortError) || error.failure.offset === undefined) throw error;
      throw SortError.from({ ...error.failure, offset: undefined, place: this.placeOf(error.failure.offset) });
    }
  }

  placeOf(offset: number): Place {
    const range = this.ranges.findLast(({ from }) => from <= offset) ?? this.ranges[0];
    return placeIn(this.batch.records.bytes.buffer, range, Math.min(offset, range.to));
  }

  /** The first few records whose keys were unreadable. */
  badRecords(count = MAX_BAD_RECORDS): BadRecord[] {
    const { records, unreadable } = this.batch;
    return unreadable.slice(0, count).map((index) => ({
      text: decodeUtf8(records.at(index).subarray(0, BAD_RECORD_BYTES)),
      place: this.placeOf(records.start[index]),
    }));
  }
}

/** The place of a byte in a range. Columns count UTF-16 units, as an editor's do. */
export function placeIn(bytes: Uint8Array, range: InputRange, offset: number, lineEnds?: number): Place {
  const before = bytes.subarray(range.from, offset);
  const line = 1 + (lineEnds ?? countLines(before, range.newline));
  const column = 1 + decodeUtf8(before.subarray(before.lastIndexOf(range.newline) + 1)).length;
  return resolvePlace({ input: '', line, column }, range.start ?? FOLLOWING);
}

/** Completes a place in a range that follows on, given where that range starts. */
export function resolvePlace(place: Place, start: Place): Place {
  if (place.input !== FOLLOWING.input) return place;
  const column = (place.column ?? 1) + (place.line === 1 ? (start.column ?? 1) - 1 : 0);
  return { input: start.input, line: start.line + place.line - 1, column };
}
