import { crc32 } from 'node:zlib';
import { SortError } from '../engine/errors';
import { describeReading } from '../engine/input/describe';
import { Keyer } from '../engine/keys/keyer';
import { sum } from '../engine/merge/run';
import type { JobOptions } from '../engine/options';
import { checkCounts, checkKeysHaveValues, resolvedOptions } from '../engine/output/build-report';
import { judgeParts, type WrittenPart } from '../engine/output/judge-parts';
import { skipsUnreadable } from '../engine/partition/assign';
import type { KeyCount } from '../engine/partition/survey';
import type { KeyText } from '../engine/reading';
import type { Report, Sighting } from '../engine/report';
import { MAX_SIGHTINGS } from '../engine/tasks/mapper';
import type { BlockNote, KeyRun, PartNote } from './notes';
import { fileOf, isGzipName, type Plan } from './plan';
import { MAX_LONGEST } from './task/key-runs';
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

/** Gathers what the tasks measured. A job that missed input, or whose counts disagree, fails here. */
export function buildSparkReport(
  plan: Plan,
  { blocks, written }: Outcome,
  job: { options: JobOptions; boundaries: KeyText[]; elapsedMs: number },
): Report {
  const { reading, partitioning } = plan;
  checkAllWasRead(plan, blocks);
  const filled = written.filter(({ part }) => part < plan.parts);
  const setAside = skipsUnreadable(reading);
  const records = {
    read: sum(blocks, (block) => block.records + block.titles.length),
    written: sum(filled, (part) => part.records),
    skipped: written.find(({ part }) => part === plan.parts)?.records ?? 0,
    duplicates: sum(written, (part) => part.duplicates),
    unreadableKeys: setAside ? 0 : sum(blocks, (block) => block.unreadable),
  };
  checkCounts(records);
  const valued = reading.keys.map((_, key) => blocks.some((block) => block.valued[key]));
  if (blocks.some((block) => block.records > 0)) checkKeysHaveValues(reading, valued);

  const hot = plan.unique ? Infinity : records.written / partitioning.partitions / 2;
  const hotKeys = filled
    .flatMap(({ longest }) => longest.filter((run) => run.records >= hot))
    .sort((a, b) => b.records - a.records)
    .slice(0, MAX_LONGEST)
    .map(keyCount);
  const { skew, ...judged } = judgeParts(partsOf(plan, filled), new Keyer(reading), { partitioning, hotKeys });
  // It would be refused here.
  if (skew.remedy?.options.spreadHotKeys) skew.remedy = undefined;
  const unreadable = placeSightings(plan, blocks);
  const titles = blocks.flatMap((block) => block.titles).slice(0, MAX_SIGHTINGS);
  const fewer = `The sample has too few distinct keys for ${partitioning.partitions} parts, so the job made ${plan.parts}.`;

  return {
    version: 2,
    engine: 'spark',
    ...judged,
    boundaries: job.boundaries,
    records,
    options: { ...resolvedOptions(job.options, reading), ...partitioning },
    reading,
    summary: describeReading(reading),
    notes: plan.parts < partitioning.partitions ? [fewer] : [],
    inputs: plan.files.map(({ name, bytes }) => ({ name, bytes })),
    sightings: { skipped: setAside ? unreadable : titles, unreadableKeys: setAside ? [] : unreadable },
    spilledRecords: 0,
    elapsedMs: Math.round(job.elapsedMs),
    skew,
    distribution: joinDistributions(filled),
    merges: [],
  };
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
function placeSightings(plan: Plan, blocks: readonly BlockNote[]): Sighting[] {
  const linesBefore = plan.files.map(() => 0);
  return blocks
    .flatMap(({ block, lines, sightings }) => {
      const file = fileOf(plan, block);
      const before = linesBefore[file];
      linesBefore[file] += lines;
      return sightings.map(({ text, place }) => ({ text, place: { ...place, line: before + place.line } }));
    })
    .slice(0, MAX_SIGHTINGS);
}

/** Under `hash` and `script` the parts' keys interleave, and a key may be in several. */
function joinDistributions(filled: readonly PartNote[]): KeyCount[] {
  const joined = new Map<string, KeyRun>();
  for (const run of filled.flatMap(({ distribution }) => distribution)) {
    joined.set(run.order, { ...run, records: run.records + (joined.get(run.order)?.records ?? 0) });
  }
  return [...joined.values()].sort((a, b) => (a.order < b.order ? -1 : 1)).map(keyCount);
}

function keyCount({ key, records }: KeyRun): KeyCount {
  return { key, records };
}
