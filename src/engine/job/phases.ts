import { sum } from 'd3-array';
import { decodeUtf8 } from '../base/bytes';
import type { JobOptions } from '../base/options';
import { ONE_PARTITION, type Partitioning } from '../base/partitioning';
import type { Reduction } from '../base/reduction';
import type { SplitReader } from '../input/split-reader';
import { checkKeysHaveValues, type JobFacts } from '../output/build-report';
import { assignsByRecord, skipsUnreadable } from '../partition/assign';
import { cutEvenly, cutRuns, firstSkipped } from '../partition/cut-runs';
import { KeySpace } from '../partition/key-space';
import { encodeBoundaries } from '../partition/range';
import type { StagedOutput } from '../platform/files';
import { countsRows, schemaOfCounts } from '../records/count-writer';
import { WHOLE_TEXT } from '../records/formats/counts';
import { KeyEncoder } from '../records/keys/key-encoder';
import { choosePacking } from '../records/packed/packing';
import type { MapCounts } from '../runs/sorter';
import { asCounts, countIntoInput } from './count';
import type { Engine } from './engine';
import { mergeIntoOneRun } from './final-merge';
import { type JobInput, mapInputs } from './map';
import { reduce, type ReduceJob } from './reduce';
import { searchKeys } from './searches';
import type { Setup } from './tasks';

export interface OpenJob {
  options: JobOptions;
  partitioning: Partitioning;
  reduction: Reduction;
  inParts: boolean;
  inputs: SplitReader;
  inputBytes?: number;
  output: StagedOutput;
  /** Sets the job's threads up for a sort. */
  start: (setup: Omit<Setup, 'isLarge'>) => Engine;
}

/** Map, partition and merge. A count that is cut into parts or to its top is a table that a second sort takes as its input. */
export async function sort(job: OpenJob): Promise<Omit<JobFacts, 'elapsedMs'>> {
  const { options, partitioning, reduction, inParts, inputs } = job;
  const counts = reduction.repeats === 'count';
  const { reading } = inputs;
  // The input's reader goes on to complete this very object.
  if (counts) reading.keyless = countsRows(reading);
  if (reduction.seed !== undefined) reading.keys = [WHOLE_TEXT];
  const sortsCounts = counts && (inParts || reduction.top !== undefined);
  const canPack = !counts && reduction.seed === undefined && !assignsByRecord(partitioning);
  const first = job.start({
    reading,
    partitioning: counts ? ONE_PARTITION : partitioning,
    reduction: counts ? { repeats: 'count' } : reduction,
    packing: canPack ? choosePacking(reading, inputs.head) : undefined,
  });
  // What can be refused is refused before the map.
  if (partitioning.partitioner === 'range' && !(counts && reduction.top))
    encodeBoundaries(new KeyEncoder(reading), partitioning.boundaries, partitioning.spreadHotKeys);
  if (options.tempDir) first.spills.open();
  const mapped = await mapInputs(first, inputs, job.inputBytes);
  checkKeysHaveValues(reading, mapped);

  let last = first;
  let records: JobInput = counts ? asCounts(inputs) : inputs;
  let countedKeys: number | undefined;
  if (sortsCounts) {
    records = await countIntoInput(first, inputs, reduction.top !== undefined);
    last = job.start({ reading: records.reading, partitioning, reduction: { top: reduction.top } });
    countedKeys = (await mapInputs(last, records)).records;
  }
  const written = await write(last, { ...job, inputs: records }, mapped);
  const mergers = [...new Set([first, last])].map(({ merger }) => merger);
  return {
    ...written,
    engine: 'embedded',
    options,
    reduction,
    reading: counts && !sortsCounts ? schemaOfCounts(reading) : records.reading,
    inputReading: counts ? reading : undefined,
    partitioning: inParts ? partitioning : undefined,
    inputs: inputs.files,
    mapped,
    titles: inputs.strayRows.map(({ bytes, place }) => ({ text: decodeUtf8(bytes), place })),
    countedKeys,
    combined: first.merger.combined,
    duplicates: sum(mergers, ({ combined, duplicates }) => combined + duplicates),
    spilledRecords: sum(mergers, ({ spilledRecords }) => spilledRecords),
  };
}

/** Cuts the pool's runs into parts, and merges each into its file. */
async function write(
  engine: Engine,
  job: Pick<ReduceJob, 'inputs' | 'output' | 'inParts'>,
  mapped: MapCounts,
): Promise<Pick<JobFacts, 'parts' | 'merges' | 'skipped' | 'boundaries' | 'survey'>> {
  const { pool, journal, threads, merger } = engine;
  const { reading, partitioning, reduction } = engine.setup;
  const { inParts } = job;
  const encoder = new KeyEncoder(reading);
  journal.progress('partition', 0);
  if (reduction.top || (reduction.repeats && inParts)) {
    await mergeIntoOneRun(engine);
    merger.reducing = false;
  }
  const space = new KeySpace(pool.runs, merger.reader, () => threads.pause());
  if (inParts && mapped.unreadable > 0 && skipsUnreadable(reading))
    space.count = await firstSkipped(space, partitioning);
  const hasKeys = inParts && reduction.seed === undefined;
  const survey = hasKeys ? await searchKeys(threads, space, partitioning) : { distribution: [], hotKeys: [] };
  const { starts, boundaries } = hasKeys
    ? await cutRuns(space, encoder, partitioning)
    : cutEvenly(space, partitioning.partitions);
  return { ...(await reduce(engine, { ...job, space, starts })), boundaries, survey };
}
