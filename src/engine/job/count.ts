import type { Key } from '../base/key';
import { newlineOf } from '../base/search';
import { TextFile, type Written } from '../output/text-file';
import { headerOfCounts, schemaOfCounts } from '../records/count-writer';
import { COUNT } from '../records/formats/counts';
import { wholeRun } from '../runs/run';
import type { Engine } from './engine';
import { finalMerge } from './final-merge';
import type { JobInput } from './map';

/**
 * Counts the keys, and gives the table of counts as the input of a second sort, which cuts it into parts or takes its most
 * frequent rows. The table lies in a temporary file, as the slices that the merge wrote.
 */
export async function countIntoInput(engine: Engine, inputs: JobInput, byCount: boolean): Promise<JobInput> {
  const { merger, journal, platform, pool, settings } = engine;
  const { file } = engine.counts.open();
  const slices: Written[] = [];
  const table = Object.assign(new TextFile(file, platform), {
    isScratch: true,
    onSlice: (slice: Written) => slices.push(slice),
  });
  journal.log('Merging all map outputs into a table of counts, to sort that');
  await finalMerge(engine, pool.runs.map(wholeRun), (last) => merger.toText(last, table), {
    retainLimit: settings.memory,
  });
  await merger.pipeline.drain();

  const counts = schemaOfCounts(inputs.reading);
  const mostFirst: Key = { field: COUNT, type: 'number', descending: true, spelling: { plain: true } };
  const reading = byCount ? { ...counts, keys: [mostFirst] } : counts;
  return {
    ...asCounts(inputs),
    reading,
    nextSplit(into) {
      const { position = 0, bytes = 0 } = slices.shift() ?? {};
      into.length = 0;
      into.reserve(bytes);
      into.length = platform.files.read(file, into.buffer, 0, bytes, position);
      const start = { input: 'the table of counts', line: 1 };
      return Promise.resolve(bytes > 0 ? [{ from: 0, to: bytes, newline: newlineOf(reading), start }] : []);
    },
  };
}

/** The input, with what goes around the records replaced by what goes around their counts. */
export function asCounts(inputs: JobInput): JobInput {
  const { reading, files, strayRows, bytesRead } = inputs;
  const preamble = headerOfCounts(schemaOfCounts(reading));
  return {
    reading,
    files,
    strayRows,
    bytesRead,
    preamble,
    trailer: new Uint8Array(0),
    nextSplit: () => Promise.resolve([]),
  };
}
