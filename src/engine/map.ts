import { Bytes, sharedMemoryOf } from './bytes';
import type { Engine } from './engine';
import { type Place, SortError } from './errors';
import type { InputSet, Piece } from './input/input-set';
import { PACKED } from './merge/page';
import type { Sighting } from './report';
import { CACHE_SIZED_BYTES, MAX_DEFAULT_SPLIT_BYTES } from './settings';
import { MAX_SIGHTINGS } from './tasks/mapper';
import { Pipeline } from './tasks/pipeline';
import type { Spot } from './tasks/task';

/** About what one thread sorts in the time that a worker takes to start. */
export const WORTH_WORKERS_BYTES = 3 * CACHE_SIZED_BYTES;
const WORTH_WORKERS_SPLITS = 64;

/** Each record costs some 40 bytes of indexes while it is sorted, so a split of very short ones is cut to this many. */
const SPLIT_RECORDS = 2 ** 16;
const PACKED_SPLIT_RECORDS = 2 ** 17;

export interface MapResult {
  records: number;
  unreadable: number;
  /** The first few unreadable records. */
  sightings: Sighting[];
  /** For each key, whether some record has a value for it. */
  valued: boolean[];
}

/** Cuts the input into splits, and leaves each as a sorted run in the engine's pool. */
export async function mapInputs(engine: Engine, inputs: InputSet, inputBytes?: number): Promise<MapResult> {
  const { crew, pool, merger, journal, settings } = engine;
  const pipeline = new Pipeline(crew);
  const places = new PlaceFinder(inputs);
  const idleSlots: SharedArrayBuffer[] = [];
  const result: MapResult = { records: 0, unreadable: 0, sightings: [], valued: [] };
  let fittingBytes = PACKED_SPLIT_RECORDS;

  for (let number = 0, mappedBytes = 0; ; number++) {
    await pipeline.room();
    const split = new Bytes(
      idleSlots.pop() ?? new SharedArrayBuffer(2 * Math.min(settings.splitSize, MAX_DEFAULT_SPLIT_BYTES)),
    );
    const fitting = settings.splitSize > MAX_DEFAULT_SPLIT_BYTES ? Infinity : fittingBytes;
    const pieces = await crew.unlessStopped(inputs.nextSplit(split, Math.min(settings.splitSize, fitting)));
    if (pieces.length === 0) break;
    const { length } = split;
    mappedBytes += length;
    if (mappedBytes > WORTH_WORKERS_BYTES || number > WORTH_WORKERS_SPLITS) crew.startWorkers();
    const { bytesRead } = inputs;

    const expected = pool.expect(length);
    const task = {
      chunk: expected.chunk,
      slot: sharedMemoryOf(split),
      length,
      pieces,
      sightings: MAX_SIGHTINGS - result.sightings.length,
    };
    pipeline.add('map', task, async (mapped) => {
      const placeOf = places.pass(pieces, mapped);
      if ('failure' in mapped) throw SortError.from({ ...mapped.failure, place: placeOf(mapped.spot) });
      const sightings = mapped.sightings.slice(0, MAX_SIGHTINGS - result.sightings.length);
      result.sightings.push(...sightings.map((sighting) => ({ text: sighting.text, place: placeOf(sighting) })));
      result.unreadable += mapped.unreadable;
      result.records += mapped.records;
      merger.duplicates += mapped.records - mapped.page.count - (mapped.oddPage?.page.count ?? 0);
      const packed = (mapped.page.flags & PACKED) !== 0;
      result.valued = mapped.valued.map((isValued, key) => isValued || result.valued[key]);
      const fittingRecords = packed ? PACKED_SPLIT_RECORDS : SPLIT_RECORDS;
      fittingBytes = Math.floor((fittingRecords * length) / Math.max(mapped.records, 1));
      journal.log(`Map ${number} sorted ${mapped.records} records from ${length} bytes of input`);
      await pool.add(mapped);
      if (mapped.oddPage) await pool.add(mapped.oddPage);
      expected.end();
      idleSlots.push(mapped.slot);
      journal.bytesRead = bytesRead;
      journal.progress('map', inputBytes ? bytesRead / inputBytes : undefined);
    });
  }
  await pipeline.drain();
  return result;
}

/** Counts lines through the splits, in order, to turn a spot in a split into a place in an input. */
class PlaceFinder {
  private next = { line: 1, column: 0 };

  constructor(private readonly inputs: InputSet) {}

  /** Moves past a split, and returns what places the spots in it. */
  pass(pieces: Piece[], { lines, openLine }: { lines: number[]; openLine: number }): (spot: Spot) => Place {
    const starts = pieces.map(({ firstLine }, piece) => {
      const start = firstLine === undefined ? this.next : { line: firstLine, column: 0 };
      this.next = { line: start.line + lines[piece], column: (lines[piece] > 0 ? 0 : start.column) + openLine };
      return start;
    });
    return ({ piece, line, column }) => ({
      input: this.inputs.files[pieces[piece].input].name,
      line: starts[piece].line + line,
      column: column + (line > 0 ? 0 : starts[piece].column),
    });
  }
}
