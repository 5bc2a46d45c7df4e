// New range boundaries on a totally ordered output need no sort: its parts are one sorted text, to be cut elsewhere.
import { sum } from 'd3-array';
import { toFailure } from '../base/errors';
import { isPassedOver, partName, SKIPPED_FILE } from '../base/file-names';
import type { Job } from '../base/job';
import { type JobOptions, OPTION_NAMES, PARTITION_OPTIONS, READING_OPTIONS, RESOURCE_OPTIONS } from '../base/options';
import { parseOptions } from '../base/parse-options';
import { type Partitioning, resolvePartitioning, withPartitioning } from '../base/partitioning';
import type { Report } from '../base/report';
import { counted } from '../base/wording';
import { describeReading } from '../input/describe';
import { readingOf } from '../input/read-inputs';
import { writeLogAndReport } from '../output/commit';
import { judgeParts } from '../output/judge-parts';
import { encodeBoundaries } from '../partition/range';
import type { JobContext } from '../platform/platform';
import { createFormat } from '../records/formats/create-format';
import { listFolder } from '../results/folder';
import { openFolder } from '../results/open-folder';
import type { OutputFolder } from '../results/output-folder';
import { findPieces, type NewPart } from '../results/recut-pieces';
import { type Copied, Copier } from './copier';
import { threadsOf } from './settings';
import { ThreadPool } from './thread-pool';

/** Below this a sort is over in a moment too, and has a merge to show. */
export const MIN_RECUT_BYTES = 8 * 2 ** 20;
/** So many new parts are written at a time, while the next one's end is searched. */
const OPEN_PARTS = 8;

/** The options that only say how plain lines are read. Any other may drop or change records. */
const READING = READING_OPTIONS.filter((name) => name !== 'array' && name !== 'zeroTerminated');

type Ranges = Extract<Partitioning, { partitioner: 'range' }>;

/**
 * Does a job by copying, if its one input is an earlier output that is in the order which it asks for. Otherwise, and if
 * a part is not as its job wrote it, it resolves to undefined and leaves nothing behind.
 */
export async function recut(job: Job, context: JobContext): Promise<Report | undefined> {
  const folder = await earlierOutput(job, context);
  const report = folder?.contents.report;
  if (!report || report.records.skipped > 0 || !(await asksSameOrder(job, report, context))) return undefined;
  const { written, unreadableKeys } = report.records;
  return copy(job, folder, context, {
    ...report,
    records: { read: written, written, skipped: 0, duplicates: 0, unreadableKeys },
    inputs: report.parts.map(({ name, bytes }) => ({ name: folder.pathOf(name), bytes })),
    options: { ...report.options, unique: job.options.unique ?? false },
    notes: [],
  });
}

/**
 * The same, for a caller who knows that `job` is the earlier job but for its boundaries, and that that job's inputs have
 * not changed. The report then tells of those inputs.
 */
export async function recutEarlierJob(job: Job, context: JobContext): Promise<Report | undefined> {
  const folder = await earlierOutput(job, context);
  const report = folder?.contents.report;
  return (
    report && copy(job, folder, context, { ...report, notes: report.notes.filter((note) => !/ parts\b/.test(note)) })
  );
}

async function earlierOutput(
  { inputs, output, options }: Job,
  { platform }: JobContext,
): Promise<OutputFolder | undefined> {
  const [input] = inputs;
  const partitioning = output.kind === 'parts' ? resolvePartitioning(parseOptions(options)) : undefined;
  if (partitioning?.partitioner !== 'range' || partitioning.spreadHotKeys || inputs.length !== 1) return undefined;
  if (input.kind !== 'file' || platform.files.lookUp(input.path)?.kind !== 'folder') return undefined;
  const { report, names, files } = listFolder(platform.files.paths.resolve(input.path), platform);
  if (!report?.totallyOrdered || sum(report.parts, ({ bytes }) => bytes) < MIN_RECUT_BYTES) return undefined;

  const { reading, parts } = report;
  const isWhole =
    parts.every(({ name, bytes }) => files.get(name) === bytes) &&
    names.filter((name) => !isPassedOver(name)).length === parts.length;
  // A hash or a script may have dealt equal keys to several parts, out of their order.
  const hasRanges = ['balanced', 'range'].includes(report.options.partitioner ?? '');
  // Only where a part is a preamble and then its records' own bytes can one be made of pieces of others.
  const format = createFormat(reading);
  const isPlain = !reading.encoding && !reading.version1 && !format.blankLineBetween && format.recordsEnd === undefined;
  // A log entry's time, and where it starts, may depend on the file that it came from.
  if (reading.format === 'log') return undefined;
  if (!isWhole || !hasRanges || !isPlain || changesRecords(report.options) || changesRecords(options)) return undefined;
  return openFolder(platform.files.paths.resolve(input.path), platform, { options: () => ({}) }, report);
}

function changesRecords(options: JobOptions): boolean {
  const harmless = [...READING, ...PARTITION_OPTIONS, ...RESOURCE_OPTIONS, 'unique'];
  return OPTION_NAMES.some(
    (name) => !harmless.includes(name) && options[name] !== undefined && options[name] !== false,
  );
}

/** Whether a sort would read the parts as their job read its input, and find nothing to drop. */
async function asksSameOrder(
  { inputs, options }: Job,
  report: Report,
  { platform, signal }: JobContext,
): Promise<boolean> {
  // Where neither job says how to read, the earlier one has already guessed, and from more than a sample.
  const isLeftOpen =
    !options.unique && !report.options.locale && READING.every((name) => !(name in parseOptions(options)));
  if (isLeftOpen && report.reading.keyless) return true;
  const now = await readingOf(inputs, options, platform, { inParts: true, signal });
  const then = report.reading;
  const isTable = now.format === 'csv';
  const sameRepeats = report.options.unique && JSON.stringify(options.keys) === JSON.stringify(report.options.keys);
  return (
    describeReading(now) === describeReading(then) &&
    now.preambleLines === then.preambleLines &&
    (!isTable || Boolean(now.keyless) === Boolean(then.keyless)) &&
    (!options.unique || Boolean(sameRepeats))
  );
}

/** `facts` is the new report, but for all that has to do with the parts. */
async function copy(job: Job, folder: OutputFolder, context: JobContext, facts: Report): Promise<Report | undefined> {
  const startedAt = performance.now();
  const { platform, signal, onEvent } = context;
  const partitioning = resolvePartitioning(job.options) as Ranges;
  const keys = encodeBoundaries(folder.encoder, partitioning.boundaries, false);
  const output = platform.files.stage(job);
  const threads = new ThreadPool(platform, threadsOf(parseOptions(job.options), platform), false);
  const totalBytes = sum(folder.contents.parts, ({ bytes }) => bytes);
  const copier = new Copier(folder, output, threads, (bytesRead) =>
    onEvent?.({ kind: 'progress', phase: 'merge', fraction: Math.min(1, bytesRead / totalBytes), bytesRead }),
  );
  try {
    threads.stopOn(signal);
    threads.startWorkers();
    onEvent?.({ kind: 'reading', reading: facts.reading, summary: facts.summary });
    const writing: Promise<NewPart & Copied>[] = [];
    for await (const part of findPieces(folder, keys, () => threads.pause())) {
      await writing.at(-OPEN_PARTS);
      const written = copier.write(partName(writing.length), part.pieces).then((copied) => ({ ...part, ...copied }));
      written.catch((error: Error) => threads.stop(error));
      writing.push(written);
    }
    const written = await Promise.all(writing);
    if (!(await copier.areSourcesIntact())) return undefined;
    if (facts.records.skipped > 0)
      await copier.write(SKIPPED_FILE, [{ name: SKIPPED_FILE, from: 0, to: folder.sizeOf(SKIPPED_FILE) }]);

    const report = {
      ...reportOf(facts, folder, partitioning, written),
      elapsedMs: Math.round(performance.now() - startedAt),
    };
    const log = [facts.summary, ...logOf(folder, written)];
    for (const line of log) onEvent?.({ kind: 'log', line });
    writeLogAndReport(output, platform, log, report);
    await threads.pause();
    output.commit();
    return report;
  } catch (error) {
    // A part that cannot be read is the sort's to report.
    if (toFailure(error).code === 'bad-input') return undefined;
    throw error;
  } finally {
    await threads.close();
    output.discard();
  }
}

function reportOf(facts: Report, folder: OutputFolder, partitioning: Ranges, written: (NewPart & Copied)[]): Report {
  const hotKeys = facts.skew.hotKeys.filter(({ records }) => records >= facts.records.written / written.length / 2);
  const { parts, skew } = judgeParts(written, folder.encoder, { partitioning, hotKeys });
  return {
    ...facts,
    engine: 'embedded',
    boundaries: partitioning.boundaries,
    options: withPartitioning(facts.options, partitioning),
    parts: parts.map((part, i) => ({ ...part, firstKey: written[i].firstKey, lastKey: written[i].lastKey })),
    notes: [...facts.notes, 'The earlier parts were in order, so they were cut anew by copying, with no sort.'],
    skew,
    spilledRecords: 0,
    merges: [],
  };
}

function logOf({ dir, contents }: OutputFolder, parts: readonly NewPart[]): string[] {
  return [
    `Cutting the ${counted(contents.parts.length, 'part')} of ${dir} anew by copying: they are in total order, so nothing is sorted`,
    ...parts.map(({ records, pieces }, number) => {
      const sources = pieces.filter(({ isPreamble }) => !isPreamble).map(({ name }) => name);
      return `Copied ${counted(records, 'record')} into ${partName(number)}${sources.length > 0 ? `, from ${sources.join(', ')}` : ''}`;
    }),
    'The checksum of each earlier part matches its report',
  ];
}
