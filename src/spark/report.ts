import { sum } from 'd3-array';
import { crc32 } from 'node:zlib';
import {
  type BadRecord,
  type MergeReport,
  partName,
  type Report,
  SKIPPED_FILE,
  SortError,
  type StepReport,
} from '../engine';
import {
  buildReport,
  checkKeysHaveValues,
  type JobFacts,
  type Journal,
  KeyEncoder,
  MAX_BAD_RECORDS,
  surveyKeys,
  type WrittenPart,
} from '../engine/stages';
import { below, type BlockNote, type PartNote } from './notes';
import { fileOf, isGzipName, type Plan } from './plan';
import { readNote } from './wire';

/** What Spark's lines may lack of a file (a byte order mark), plus what they may add (a last line end). */
const BYTE_DIFFERENCES = [0, 1, -3, -2];

/** The tasks' notes, in order. */
export interface Outcome {
  blocks: BlockNote[];
  /** `_skipped` comes last. */
  written: PartNote[];
}

export function readOutcome(lines: readonly string[]): Outcome {
  const notes = lines.map((line) => readNote<BlockNote | PartNote>(line));
  return {
    blocks: notes.filter((note) => 'block' in note).sort((a, b) => a.block - b.block),
    written: notes.filter((note) => 'part' in note).sort((a, b) => a.part - b.part),
  };
}

/** Adds each reducer's log to the job's, and returns the parts' merges, whose steps point into that. */
export function logMerges({ parts }: Plan, { written }: Outcome, journal: Journal): MergeReport[] {
  const merges = Array<MergeReport>(parts).fill({ retainLimit: 0, segments: [], steps: [] });
  for (const { part, merge, log } of written) {
    journal.log(
      `Reducing into ${part < parts ? partName(part) : SKIPPED_FILE}, with ${merge.retainLimit} bytes to retain`,
    );
    const before = journal.lines.length;
    for (const line of log) journal.log(line);
    const steps = merge.steps.map((step): StepReport => ({
      ...step,
      logLines: [before + step.logLines[0], before + step.logLines[1]],
    }));
    if (part < parts) merges[part] = { ...merge, steps };
  }
  return merges;
}

/** Gathers what the tasks measured. A job that missed input, or whose counts disagree, fails here. */
export async function buildSparkReport(
  plan: Plan,
  { blocks, written }: Outcome,
  job: Pick<JobFacts, 'options' | 'boundaries' | 'elapsedMs' | 'merges'>,
): Promise<Report> {
  const { reading, partitioning } = plan;
  checkAllWasRead(plan, blocks);
  const mapped = {
    records: sum(blocks, ({ records }) => records),
    unreadable: sum(blocks, ({ unreadable }) => unreadable),
    badRecords: placeBadRecords(plan, blocks),
    valued: reading.keys.map((_, key) => blocks.some(({ valued }) => valued[key])),
  };
  checkKeysHaveValues(reading, mapped);
  const tasks = [...blocks, ...written];
  const filled = written.filter(({ part }) => part < plan.parts);
  const samples = filled
    .flatMap((note) => note.samples)
    .map((one) => ({ ...one, record: Buffer.from(one.record, 'base64') }));
  const whole = {
    records: sum(filled, ({ records }) => records),
    partitions: partitioning.partitions,
    encoder: new KeyEncoder(reading),
  };
  const report = buildReport({
    ...job,
    engine: 'spark',
    reduction: plan.reduction,
    reading,
    partitioning,
    inputs: plan.files,
    mapped,
    titles: blocks.flatMap(({ titles }) => titles),
    parts: partsOf(plan, filled),
    skipped: written.find(({ part }) => part === plan.parts)?.records ?? 0,
    duplicates: sum(tasks, ({ duplicates }) => duplicates),
    combined: sum(tasks, ({ combined }) => combined),
    // Under `hash` and `script` a key may be in several parts.
    survey: await surveyKeys(samples, whole, (ofKey) => sum(ofKey, ({ records }) => records)),
    spilledRecords: sum(tasks, ({ spilledRecords }) => spilledRecords),
  });
  // It would be refused here.
  if (report.skew.remedy?.options.spreadHotKeys) report.skew.remedy = undefined;
  return report;
}

function checkAllWasRead(plan: Plan, blocks: readonly BlockNote[]): void {
  const seen = plan.files.map(() => 0);
  for (const { block, bytes } of blocks) seen[fileOf(plan, block)] += bytes;
  plan.files.forEach(({ name, bytes }, file) => {
    if (isGzipName(name) || BYTE_DIFFERENCES.includes(seen[file] - bytes)) return;
    const remedy = 'It must not change during the job, and must be the same file on every worker.';
    throw new SortError('bad-input', `Spark read ${seen[file]} bytes of ${name}, which has ${bytes}. ${remedy}`);
  });
}

function partsOf({ parts, head }: Plan, filled: readonly PartNote[]): WrittenPart[] {
  const onlyHead = Buffer.from(head, 'base64');
  const all = Array<WrittenPart>(parts).fill({ records: 0, length: onlyHead.length, checksum: crc32(onlyHead) });
  for (const note of filled) {
    all[note.part] = { ...note, first: Buffer.from(note.first, 'base64'), last: Buffer.from(note.last, 'base64') };
  }
  return all;
}

/** The first unreadable records, with their lines counted from the start of the file. */
function placeBadRecords(plan: Plan, blocks: readonly BlockNote[]): BadRecord[] {
  const linesBefore = plan.files.map(() => 0);
  return blocks
    .flatMap(({ block, lines, badRecords }) => {
      const file = fileOf(plan, block);
      const before = linesBefore[file];
      linesBefore[file] += lines;
      return badRecords.map(({ text, place }) => ({ text, place: below(before, place) }));
    })
    .slice(0, MAX_BAD_RECORDS);
}
