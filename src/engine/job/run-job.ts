import { SortError } from '../base/errors';
import type { Job } from '../base/job';
import { parseOptions } from '../base/parse-options';
import { ONE_PARTITION, resolvePartitioning, withPartitioning } from '../base/partitioning';
import { resolveReduction } from '../base/reduction';
import type { Report } from '../base/report';
import { openInputs } from '../input/open-inputs';
import { bytesOf, listInputs } from '../input/sources/list';
import type { SplitReader } from '../input/split-reader';
import { buildReport } from '../output/build-report';
import { writeLogAndReport } from '../output/commit';
import { findScript } from '../partition/script';
import type { StagedOutput } from '../platform/files';
import type { JobContext } from '../platform/platform';
import { Engine } from './engine';
import { Journal } from './journal';
import { WORTH_WORKERS_BYTES } from './map';
import { type OpenJob, sort } from './phases';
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
  if (job.options.boundaries && job.inputs.length === 1 && job.output.kind === 'parts') {
    const copied = await (await import('./recut')).recut(job, context);
    if (copied) return copied;
  }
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
  const reduction = resolveReduction(options, partitioning);
  const journal = new Journal(onEvent);

  const threads = new ThreadPool(platform, threadsOf(options, platform), partitioning.partitioner === 'script');
  let inputs: SplitReader | undefined;
  let output: StagedOutput | undefined;
  const engines: Engine[] = [];
  try {
    threads.stopOn(signal);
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
    journal.announce(inputs.reading);
    const isLarge = (inputBytes ?? Infinity) > WORTH_WORKERS_BYTES;
    const start: OpenJob['start'] = (setup) => {
      engines.push(new Engine({ ...setup, isLarge }, settings, threads, journal, platform));
      return engines[engines.length - 1];
    };
    const facts = await sort({ options, partitioning, reduction, inParts, inputs, inputBytes, output, start });
    const report = buildReport({ ...facts, elapsedMs: performance.now() - startedAt });
    Object.assign(report.options, settings, { memory: `${settings.memory}b`, splitSize: `${settings.splitSize}b` });

    journal.progress('commit', 0);
    if (inParts) writeLogAndReport(output, platform, journal.lines, report);
    await threads.pause();
    output.commit();
    return report;
  } finally {
    await threads.close();
    for (const engine of engines) engine.close();
    inputs?.close();
    output?.discard();
  }
}
