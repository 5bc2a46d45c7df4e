// New range boundaries on a totally ordered output need no sort: its parts are one sorted text, to be cut elsewhere.
import { sum } from 'd3-array';
import { Bytes } from '../base/bytes';
import { joinChecksums } from '../base/checksum';
import { SortError } from '../base/errors';
import { isPassedOver, partName, SKIPPED_FILE } from '../base/file-names';
import type { KeyText } from '../base/key';
import type { Job } from '../base/job';
import { type JobOptions, OPTION_NAMES, PARTITION_OPTIONS, RESOURCE_OPTIONS } from '../base/options';
import { parseOptions } from '../base/parse-options';
import { type Partitioning, resolvePartitioning, withPartitioning } from '../base/partitioning';
import type { Report } from '../base/report';
import { counted } from '../base/wording';
import { describeReading } from '../input/describe';
import { openInputs } from '../input/open-inputs';
import { writeLogAndReport } from '../output/commit';
import { judgeParts } from '../output/judge-parts';
import { encodeBoundaries } from '../partition/range';
import type { StagedOutput } from '../platform/files';
import type { JobContext } from '../platform/platform';
import { createFormat } from '../records/formats/create-format';
import { listFolder } from './folder';
import { openFolder } from './open-folder';
import type { OutputFolder } from './output-folder';
import { findPieces, type NewPart, type Piece } from './recut-pieces';

/** Below this a sort is over in a moment too, and has a merge to show. */
export const MIN_RECUT_BYTES = 8 * 2 ** 20;
/** What is read stays in the processor's cache for its checksum and its write. */
const COPY_BYTES = 2 ** 19;

/** The options that only say how the input is read. Any other may drop or change records. */
const READING: readonly string[] = [
  'format',
  'keys',
  'delimiter',
  'header',
  'quote',
  'comment',
  'locale',
  'zone',
  'encoding',
];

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
  const isPlain =
    !reading.encoding && !reading.version1 && !createFormat(reading).blankLineBetween && reading.format !== 'json';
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
  const opened = await openInputs(inputs, options, platform, { inParts: true, signal });
  opened.close();
  const [now, then] = [opened.reading, report.reading];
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
  const { platform, onEvent } = context;
  const partitioning = resolvePartitioning(job.options) as Ranges;
  const keys = encodeBoundaries(folder.encoder, partitioning.boundaries, false);
  const output = platform.files.stage(job);
  try {
    onEvent?.({ kind: 'reading', reading: facts.reading, summary: facts.summary });
    const copier = new Copier(folder, output, context);
    const parts = await findPieces(folder, keys, () => copier.pause('partition'));
    const written = [];
    for (const [number, part] of parts.entries())
      written.push({ ...part, ...(await copier.write(partName(number), part.pieces)) });
    if (!copier.areSourcesIntact()) return undefined;
    if (facts.records.skipped > 0)
      await copier.write(SKIPPED_FILE, [{ name: SKIPPED_FILE, from: 0, to: folder.sizeOf(SKIPPED_FILE) }]);

    const report = {
      ...reportOf(facts, folder, partitioning, written),
      elapsedMs: Math.round(performance.now() - startedAt),
    };
    const log = [facts.summary, ...logOf(folder, parts)];
    for (const line of log) onEvent?.({ kind: 'log', line });
    writeLogAndReport(output, platform, log, report);
    await copier.pause('commit');
    output.commit();
    return report;
  } catch (error) {
    // A part that cannot be read is the sort's to report.
    if (error instanceof SortError && error.code === 'bad-input') return undefined;
    throw error;
  } finally {
    output.discard();
  }
}

function reportOf(
  facts: Report,
  folder: OutputFolder,
  partitioning: Ranges,
  written: (NewPart & { length: number; checksum: number })[],
): Report {
  const hotKeys = facts.skew.hotKeys.filter(({ records }) => records >= facts.records.written / written.length / 2);
  const { parts, skew } = judgeParts(written, folder.encoder, { partitioning, hotKeys });
  const keysOf = ({ firstKey, lastKey }: NewPart): Record<'firstKey' | 'lastKey', KeyText | null> => ({
    firstKey,
    lastKey,
  });
  return {
    ...facts,
    engine: 'embedded',
    boundaries: partitioning.boundaries,
    options: withPartitioning(facts.options, partitioning),
    parts: parts.map((part, number) => ({ ...part, ...keysOf(written[number]) })),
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

/** Copies pieces of the earlier parts, which it must be given in order. Each byte goes through one checksum. */
class Copier {
  private readonly buffer = new Bytes();
  /** Of each earlier part, as far as it has been copied. */
  private readonly checksums = new Map<string, number>();
  private readonly totalBytes: number;
  private bytesRead = 0;

  constructor(
    private readonly folder: OutputFolder,
    private readonly output: StagedOutput,
    private readonly context: JobContext,
  ) {
    this.totalBytes = sum(folder.contents.parts, ({ bytes }) => bytes);
  }

  async pause(phase: 'partition' | 'merge' | 'commit'): Promise<void> {
    const { platform, signal, onEvent } = this.context;
    const { bytesRead } = this;
    onEvent?.({ kind: 'progress', phase, fraction: Math.min(1, bytesRead / this.totalBytes), bytesRead });
    await platform.pause();
    if (signal?.aborted) throw new SortError('cancelled', 'The job was cancelled.');
  }

  async write(name: string, pieces: readonly Piece[]): Promise<{ length: number; checksum: number }> {
    const { platform } = this.context;
    const file = this.output.create(name);
    let [length, checksum] = [0, 0];
    for (const { name: source, from, to, isPreamble } of pieces) {
      let crc = 0;
      for (let at = from, turn = 1; at < to; at += COPY_BYTES, turn++) {
        const bytes = this.folder.load(source, at, Math.min(COPY_BYTES, to - at), this.buffer).content();
        crc = platform.crc32(bytes, crc);
        platform.files.write(file, bytes, length + at - from);
        this.bytesRead += bytes.length;
        if (turn % 32 === 0) await this.pause('merge');
      }
      length += to - from;
      checksum = joinChecksums(checksum, crc, to - from);
      if (isPreamble) continue;
      const before = this.checksums.get(source) ?? platform.crc32(this.folder.load(source, 0, from).content());
      this.checksums.set(source, joinChecksums(before, crc, to - from));
    }
    this.output.close(file);
    await this.pause('merge');
    return { length, checksum };
  }

  areSourcesIntact(): boolean {
    const { folder, checksums, context } = this;
    return (folder.contents.report?.parts ?? []).every(({ name, bytes, records, checksum }) => {
      const found = records > 0 ? checksums.get(name) : context.platform.crc32(folder.load(name, 0, bytes).content());
      return found === parseInt(checksum, 16);
    });
  }
}
