import path from 'node:path';
import { nodeDisk } from './disk';
import { Engine } from './engine';
import { SortError } from './errors';
import { describeReading } from './input/describe';
import type { InputSet } from './input/input-set';
import { openInputs } from './input/open-inputs';
import { bytesOf, listInputs } from './input/read/list';
import { withRestarts } from './input/restart';
import type { Job, JobContext } from './job';
import { Journal } from './journal';
import { Keyer } from './keys/keyer';
import { mapInputs, WORTH_WORKERS_BYTES } from './map';
import { type JobOptions, parseOptions } from './options';
import { buildReport, checkKeysHaveValues } from './output/build-report';
import { inputSources, isReplacingInput, stageOutput } from './output/stage';
import type { StagedOutput } from './output/staged-output';
import { writeLogAndReport } from './output/write-summary';
import { assignsByRecord, skipsUnreadable } from './partition/assign';
import { cutRuns, firstSkipped } from './partition/cut-runs';
import { KeySpace } from './partition/key-space';
import { ONE_PARTITION, resolvePartitioning, withPartitioning } from './partition/partitioning';
import { encodeBoundaries } from './partition/range';
import { checkScriptExists } from './partition/script';
import { surveyKeys } from './partition/survey';
import { dropRepeats, reduce } from './reduce';
import type { Report } from './report';
import { resolveSettings, threadsOf } from './settings';
import { choosePacking } from './sort/packing';
import { Crew } from './tasks/crew';

/**
 * Runs a job: split, map, partition, merge, commit. It rejects with a `SortError`, and then the inputs are as they were
 * and nothing of the output is left.
 */
export function runJob(job: Job, context: JobContext = {}): Promise<Report> {
  return withRestarts(job, (attempt) => runOnce(attempt, context));
}

async function runOnce(job: Job, context: JobContext): Promise<Report> {
  const startedAt = performance.now();
  const { signal, disk = nodeDisk } = context;
  const inParts = job.output.kind === 'parts';
  const given = parseOptions(job.options);
  const partitioning = inParts ? resolvePartitioning(given) : ONE_PARTITION;
  const options = withPartitioning(given, partitioning);
  const runsScript = partitioning.partitioner === 'script';
  if (runsScript) checkScriptExists(partitioning.script);
  const journal = new Journal(context.onEvent);

  const workerPath = context.workerPath ?? path.join(__dirname, 'worker.js');
  const crew = new Crew({ threads: threadsOf(options), runsScript, workerPath, disk });
  const cancel = (): void => crew.stop(new SortError('cancelled', 'The job was cancelled.'));
  signal?.addEventListener('abort', cancel);
  let inputs: InputSet | undefined;
  let output: StagedOutput | undefined;
  let engine: Engine | undefined;
  try {
    if (signal?.aborted) cancel();
    // Staging comes first, because it may put back an output that a killed job had moved, and that may be the input.
    output = stageOutput(job.output, inputSources(job), disk);
    const listed = listInputs(job.inputs);
    const inputBytes = bytesOf(listed);
    const settings = resolveSettings(options, inputBytes);
    // Workers start while the input is guessed.
    if (inputBytes && inputBytes > WORTH_WORKERS_BYTES) crew.startWorkers();
    inputs = await openInputs(job.inputs, options, disk, { replacing: isReplacingInput(job), inParts, signal, listed });
    const { reading } = inputs;
    const summary = describeReading(reading);
    journal.emit({ kind: 'reading', reading, summary });
    journal.log(summary);
    const packing = assignsByRecord(partitioning) ? undefined : choosePacking(reading, inputs.head);
    // A small job would not repay it, and a user's script must see each record once.
    const rehearses = !runsScript && (inputBytes ?? Infinity) > WORTH_WORKERS_BYTES;
    engine = new Engine(
      { reading, partitioning, packing, unique: options.unique ?? false, rehearses },
      settings,
      crew,
      journal,
      disk,
    );
    const report = await sort(engine, { options, inParts, inputs, inputBytes, output, startedAt });

    journal.progress('commit', 0);
    if (inParts) writeLogAndReport(output, disk, journal.lines, report);
    await crew.breathe();
    output.commit();
    return report;
  } finally {
    signal?.removeEventListener('abort', cancel);
    await crew.close();
    engine?.close();
    inputs?.close();
    output?.discard();
  }
}

interface OpenJob {
  options: JobOptions;
  inParts: boolean;
  inputs: InputSet;
  inputBytes?: number;
  output: StagedOutput;
  startedAt: number;
}

async function sort(engine: Engine, job: OpenJob): Promise<Report> {
  const { options, inParts, inputs, inputBytes } = job;
  const { pool, journal, crew, merger } = engine;
  const { reading, partitioning, unique } = engine.setup;
  const keyer = new Keyer(reading);
  // What can be refused is refused before the map.
  if (partitioning.partitioner === 'range')
    encodeBoundaries(keyer, partitioning.boundaries, partitioning.spreadHotKeys);
  if (options.tempDir) engine.spills.open();

  const mapped = await mapInputs(engine, inputs, inputBytes);
  if (mapped.records > 0) checkKeysHaveValues(reading, mapped.valued);

  journal.progress('partition', 0);
  if (unique && inParts) await dropRepeats(engine);
  const space = new KeySpace(pool.runs, merger.reader, () => crew.breathe());
  if (inParts && mapped.unreadable > 0 && skipsUnreadable(reading))
    space.count = await firstSkipped(space, partitioning);
  const { starts, boundaries } = await cutRuns(space, keyer, partitioning);
  const survey = inParts ? await surveyKeys(space, keyer, partitioning.partitions) : { distribution: [], hotKeys: [] };
  // Under `unique` a key's records cannot be spread.
  if (unique) survey.hotKeys = [];

  const reduced = await reduce(engine, { ...job, space, starts });
  const elapsedMs = performance.now() - job.startedAt;
  return buildReport(engine, { ...job, keyer, mapped, boundaries, survey, reduced, elapsedMs });
}
