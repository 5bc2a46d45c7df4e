import type { Engine } from '../engine';
import type { MapResult } from '../map';
import { CACHE_SIZED_BYTES } from '../settings';
import { Pipeline } from '../tasks/pipeline';
import type { Repeats } from '../tasks/task';
import { type Run, wholeRun } from './run';
import { SliceBuilder } from './slice';

/** A slice may grow by a tie of this many splits, which stays within a thread's share of memory. */
const MAX_TIE_SPLITS = 8;

/** Returns what the final merge must drop so that no identical records are left, or drops them now if it could not. */
export async function prepareIdentical(
  engine: Engine,
  mapped: MapResult,
  inParts: boolean,
): Promise<Repeats | undefined> {
  // A table's blank lines are no records, but may keep their split from being packed. Boundaries must not hang on that.
  const isTableInParts = inParts && engine.setup.reading.format === 'csv';
  if (mapped.allPacked && !isTableInParts) return 'keys';
  if (mapped.tieBytes <= MAX_TIE_SPLITS * Math.min(engine.settings.splitSize, CACHE_SIZED_BYTES)) return 'records';
  await dropIdenticalRecords(engine);
  return undefined;
}

/**
 * Drops records that repeat an earlier one byte for byte, and leaves the pool in the job's order again.
 *
 * Identical records have equal keys, but so may any number of others that lie between them, and those must keep their
 * input order. So each run is sorted with its records as keys, a merge drops the repeats, and the rest is sorted back.
 * Ordinals carry the input order through, and memory stays within the budget whatever the data.
 */
async function dropIdenticalRecords(engine: Engine): Promise<void> {
  const { pool, merger, journal, passes } = engine;
  journal.log('Sorting by whole records, to find the identical ones');
  await pool.spill();
  await refill(engine, pool.runs, true);
  const distinct = await merger.toRun(pool.runs.map(wholeRun), passes, { unique: 'keys', swapped: true });
  journal.log(`Dropped ${merger.duplicates} identical records; sorting the rest by key again`);
  engine.spills.recycle();
  await refill(engine, [distinct], false);
}

/** Replaces the pool's runs with the pages of runs on disk, each sorted with its keys and records exchanged. */
async function refill({ crew, pool }: Engine, runs: readonly Run[], swapped: boolean): Promise<void> {
  const pipeline = new Pipeline(crew);
  const idleSlots: SharedArrayBuffer[] = [];
  pool.restart({ swapped });
  for (const run of runs) {
    for (const [number, from] of run.firsts.entries()) {
      await pipeline.room();
      const slice = SliceBuilder.of([{ run, from, to: from + run.pages[number].count }]);
      const slot = idleSlots.pop() ?? new SharedArrayBuffer(0);
      pipeline.add('swap', { slot, slice, back: !swapped }, async (sorted) => {
        await pool.add(sorted);
        idleSlots.push(sorted.slot);
      });
    }
  }
  await pipeline.drain();
}
