import fs from 'node:fs';
import { type Job, type JobEvent, type Output, PARTITION_OPTIONS, SortError } from '../engine';
import { runJob } from '../engine/run-job';
import { isWindowsConsole } from '../node/disk';
import { nodePlatform } from '../node/platform';
import { isStream } from '../node/staging/stage';
import { BoundaryExport } from './boundaries';
import { flagOf, type Flags, inputsOf, jobOptions } from './flags';
import { translateGnu } from './gnu';
import { ProgressBar } from './progress-bar';
import { untilSignalled } from './signals';
import { summarize } from './summary';
import { say } from './terminal';

const ONLY_FOR_PARTS = [
  ...PARTITION_OPTIONS,
  'boundariesFile',
  'exportBoundaries',
  'overwrite',
  'spark',
] as (keyof Flags)[];

const NOT_FOR_CHECK = ['output', 'parts', 'count', 'top', 'shuffle'] as const;

export async function sortCommand(names: string[], typed: Flags): Promise<void> {
  const flags = translateGnu(typed, names);
  const inputNames = names.length > 0 ? names : ['-'];
  const output = outputOf(flags);
  if (flags.check) return (await import('./verify-command')).checkCommand(inputNames, flags);
  const job: Job = { inputs: inputsOf(inputNames), output, options: jobOptions(flags) };
  // A write to a stream can block for ever, and no handler would run meanwhile. Nothing is staged, so nothing is left.
  if (isStream(output)) await sort(job, flags);
  else await untilSignalled((signal, release) => sort(job, flags, signal, release));
}

function outputOf(flags: Flags): Output {
  const refuse = (message: string): SortError => new SortError('bad-option', message);
  if (flags.exportLong && flags.exportBoundaries === undefined)
    throw refuse('--export-long needs --export-boundaries.');
  const idle = flags.check && NOT_FOR_CHECK.find((name) => flags[name]);
  if (idle) throw refuse(`--check writes nothing, so it has no use for ${flagOf(idle)}.`);
  if (flags.sparkArg && flags.spark === undefined) throw refuse('--spark-arg needs --spark.');
  const unnamed = (['parts', 'output', 'exportBoundaries'] as const).find((name) => flags[name] === '');
  if (unnamed) throw refuse(`${flagOf(unnamed)} is empty. Give it a path.`);
  if (flags.parts !== undefined) return { kind: 'parts', dir: flags.parts, overwrite: flags.overwrite };
  const stray = ONLY_FOR_PARTS.find((name) => flags[name] !== undefined);
  if (stray) {
    throw refuse(
      `${flagOf(stray)} is for a folder of parts, and one text is always one total order. Add --parts DIR, or leave it out.`,
    );
  }
  return flags.output === undefined || flags.output === '-' ? { kind: 'stdout' } : { kind: 'file', path: flags.output };
}

async function sort(job: Job, flags: Flags, signal?: AbortSignal, release?: () => void): Promise<void> {
  const { exportBoundaries, exportLong = false, quiet } = flags;
  const toExport = exportBoundaries === undefined ? undefined : new BoundaryExport(exportBoundaries, exportLong, job);
  // How the input was read is told at the end, so that a failure or a closed pipe adds no noise, unless the wait is long.
  const untold: string[] = [];
  const bar = new ProgressBar(() => say(...untold.splice(0)));
  const sharesScreen = isStream(job.output) && !fs.fstatSync(1).isFile();

  const onEvent = (event: JobEvent): void => {
    if (event.kind === 'reading') {
      toExport?.check(event.reading);
      // A job that starts again tells of its better reading.
      untold[0] = `${event.summary}.`;
    } else if (event.kind === 'progress' && !quiet) {
      // Records, or whatever a pipeline makes of them, are about to appear on the bar's line.
      if (sharesScreen && event.phase !== 'map') bar.close();
      else bar.update(event);
    }
  };

  try {
    const { spark: master, sparkArg: submitArgs } = flags;
    const onWait = quiet ? undefined : (message: string) => bar.interrupt(message);
    const onConsole = isStream(job.output) && isWindowsConsole(1);
    const context = { platform: { ...nodePlatform(), ...(onConsole && { threads: undefined }) }, signal, onEvent };
    const report = await (master === undefined
      ? runJob(job, context)
      : (await import('../spark/submit')).runOnSpark(job, { master, submitArgs, onWait }, context));
    bar.close();
    if (!quiet) say(...untold, ...summarize(report, job.output));
    if (toExport?.isStream) release?.();
    toExport?.write(report);
  } catch (error) {
    if (!(error instanceof SortError) || error.code !== 'output-exists' || flags.overwrite) throw error;
    throw new SortError(error.code, `${error.message} --overwrite replaces an earlier job's output.`);
  } finally {
    bar.close();
    toExport?.discard();
  }
}
