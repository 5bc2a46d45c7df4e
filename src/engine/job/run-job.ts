import { decodeUtf8 } from '../base/bytes';
import { SortError } from '../base/errors';
import type { Job } from '../base/job';
import type { JobOptions } from '../base/options';
import { parseOptions } from '../base/parse-options';
import { ONE_PARTITION, resolvePartitioning, withPartitioning } from '../base/partitioning';
import type { Report } from '../base/report';
import { openInputs } from '../input/open-inputs';
import { bytesOf, listInputs } from '../input/sources/list';
import type { SplitReader } from '../input/split-reader';
import { buildReport, checkKeysHaveValues, type JobFacts } from '../output/build-report';
import { writeLogAndReport } from '../output/commit';
import { assignsByRecord, skipsUnreadable } from '../partition/assign';
import { cutRuns, firstSkipped } from '../partition/cut-runs';
import { KeySpace } from '../partition/key-space';
import { encodeBoundaries } from '../partition/range';
import { findScript } from '../partition/script';
import { surveyRuns } from '../partition/survey';
import type { StagedOutput } from '../platform/files';
import type { JobContext } from '../platform/platform';
import { KeyEncoder } from '../records/keys/key-encoder';
import { choosePacking } from '../records/packed/packing';
import { Engine } from './engine';
import { Journal } from './journal';
import { mapInputs, WORTH_WORKERS_BYTES } from './map';
import { dropRepeats, reduce } from './reduce';
import { resolveSettings, threadsOf } from './settings';
import { ThreadPool } from './thread-pool';

/**
 * Runs a job: split, map, partition, merge, commit. It rejects with a `SortError`, and then the inputs are as they were
 * and nothing of the output is left.
 *
 * A failure with `retry` names the options that replace a guess which the input has contradicted, and the job starts again
 * with those. It comes from the map, before any output is written. Where an input can be read only once, it stands.
 */
export async function runJob(job: Job, context: JobContext): Promise<Report> {
  const tried = new Set<string>();
  for (let { options } = job; ;) {
    tried.add(JSON.stringify(options));
    try {
      return await runOnce({ ...job, options }, context);
    } catch (error) {
      if (!(error instanceof SortError) || !error.failure.retry) throw error;
      options = { ...options, ...error.failure.retry };
      const canRestart = job.inputs.every((input) => context.platform.files.canReadAgain(input));
      if (tried.has(JSON.stringify(options)) || !canRestart) throw error;
    }
  }
}

async function runOnce(job: Job, { platform, signal, onEvent }: JobContext): Promise<Report> {
  const startedAt = performance.now();
  const { files } = platform;
  const inParts = job.output.kind === 'parts';
  const given = parseOptions(job.options);
  const partitioning = inParts ? findScript(resolvePartitioning(given), files) : ONE_PARTITION;
  const options = withPartitioning(given, partitioning);
  const journal = new Journal(onEvent);

  const threads = new ThreadPool(platform, threadsOf(options, platform), partitioning.partitioner === 'script');
  const cancel = (): void => threads.stop(new SortError('cancelled', 'The job was cancelled.'));
  signal?.addEventListener('abort', cancel);
  let inputs: SplitReader | undefined;
  let output: StagedOutput | undefined;
  let engine: Engine | undefined;
  try {
    if (signal?.aborted) cancel();
    // Staging comes first, because it may put back an output that a killed job had moved, and that may be the input.
    output = files.stage(job);
    const listed = listInputs(job.inputs, files);
    const inputBytes = bytesOf(listed);
    const settings = resolveSettings(options, platform, inputBytes);
    // Workers start while the input is guessed.
    if (inputBytes && inputBytes > WORTH_WORKERS_BYTES) threads.startWorkers();
    inputs = await openInputs(job.inputs, options, platform, {
      replacing: files.replacesInput(job),
      inParts,
      signal,
      listed,
    });
    const { reading } = inputs;
    journal.announce(reading);
    const packing = assignsByRecord(partitioning) ? undefined : choosePacking(reading, inputs.head);
    const isLarge = (inputBytes ?? Infinity) > WORTH_WORKERS_BYTES;
    const setup = { reading, partitioning, packing, unique: options.unique ?? false, isLarge };
    engine = new Engine(setup, settings, threads, journal, platform);
    const facts = await sort(engine, { options, inParts, inputs, inputBytes, output });
    const report = buildReport({ ...facts, elapsedMs: performance.now() - startedAt });
    Object.assign(report.options, settings, { memory: `${settings.memory}b`, splitSize: `${settings.splitSize}b` });

    journal.progress('commit', 0);
    if (inParts) writeLogAndReport(output, platform, journal.lines, report);
    await threads.pause();
    output.commit();
    return report;
  } finally {
    signal?.removeEventListener('abort', cancel);
    await threads.close();
    engine?.close();
    inputs?.close();
    output?.discard();
  }
}

interface OpenJob {
  options: JobOptions;
  inParts: boolean;
  inputs: SplitReader;
  inputBytes?: number;
  output: StagedOutput;
}

async function sort(engine: Engine, job: OpenJob): Promise<Omit<JobFacts, 'elapsedMs'>> {
  const { options, inParts, inputs } = job;
  const { pool, journal, threads, merger } = engine;
  const { reading, partitioning, unique } = engine.setup;
  const encoder = new KeyEncoder(reading);
  // What can be refused is refused before the map.
  if (partitioning.partitioner === 'range')
    encodeBoundaries(encoder, partitioning.boundaries, partitioning.spreadHotKeys);
  if (options.tempDir) engine.spills.open();

  const mapped = await mapInputs(engine, inputs, job.inputBytes);
  checkKeysHaveValues(reading, mapped);

  journal.progress('partition', 0);
  if (unique && inParts) await dropRepeats(engine);
  const space = new KeySpace(pool.runs, merger.reader, () => threads.pause());
  if (inParts && mapped.unreadable > 0 && skipsUnreadable(reading))
    space.count = await firstSkipped(space, partitioning);
  const { starts, boundaries } = await cutRuns(space, encoder, partitioning);
  const survey = inParts
    ? await surveyRuns(space, encoder, partitioning.partitions)
    : { distribution: [], hotKeys: [] };

  const reduced = await reduce(engine, { ...job, space, starts });
  return {
    ...reduced,
    engine: 'embedded',
    options,
    reading,
    partitioning: inParts ? partitioning : undefined,
    inputs: inputs.files,
    mapped,
    titles: inputs.strayRows.map(({ bytes, place }) => ({ text: decodeUtf8(bytes), place })),
    boundaries,
    survey,
    duplicates: merger.duplicates,
    spilledRecords: merger.spilledRecords,
  };
}
