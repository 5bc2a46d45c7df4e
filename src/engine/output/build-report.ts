import type { Engine } from '../engine';
import { SortError } from '../errors';
import { describeReading, readingOptions } from '../input/describe';
import type { InputSet } from '../input/input-set';
import type { Keyer } from '../keys/keyer';
import type { MapResult } from '../map';
import { sum } from '../merge/run';
import type { JobOptions } from '../options';
import { skipsUnreadable } from '../partition/assign';
import type { Survey } from '../partition/survey';
import type { KeyText, Reading } from '../reading';
import type { Reduced } from '../reduce';
import type { Report } from '../report';
import { MAX_SIGHTINGS } from '../tasks/mapper';
import { judgeParts } from './judge-parts';

export interface JobFacts {
  options: JobOptions;
  inParts: boolean;
  inputs: InputSet;
  /** Without extras. */
  keyer: Keyer;
  mapped: MapResult;
  boundaries: KeyText[];
  survey: Survey;
  reduced: Reduced;
  elapsedMs: number;
}

/** Gathers what a job measured. A job whose counts disagree fails here, before its output is published. */
export function buildReport({ setup, settings, merger }: Engine, facts: JobFacts): Report {
  const { inputs, mapped, reduced, boundaries, survey, inParts } = facts;
  const { reading, partitioning } = setup;
  const setAside = inParts && skipsUnreadable(reading);
  const records = {
    read: mapped.records + inputs.strayRows.length,
    written: sum(reduced.parts, (part) => part.records),
    skipped: reduced.skipped,
    duplicates: merger.duplicates,
    unreadableKeys: setAside ? 0 : mapped.unreadable,
  };
  checkCounts(records);
  const strayRows = inputs.strayRows
    .slice(0, MAX_SIGHTINGS)
    .map(({ bytes, place }) => ({ text: Buffer.from(bytes).toString(), place }));
  const { parts, totallyOrdered, overlap, skew } = judgeParts(reduced.parts, facts.keyer, {
    partitioning,
    hotKeys: survey.hotKeys,
  });

  const notes: string[] = [];
  if (parts.length < partitioning.partitions) {
    notes.push(
      `The keys are too few or repeat too much for ${partitioning.partitions} parts, so the job made ${parts.length}.`,
    );
  }
  if (!inParts && strayRows.length > 0) notes.push("Later files' title rows follow the sorted records.");

  return {
    version: 1,
    engine: 'embedded',
    totallyOrdered,
    overlap,
    boundaries,
    records,
    parts,
    options: {
      ...resolvedOptions(facts.options, reading),
      ...(inParts && partitioning),
      ...settings,
      memory: `${settings.memory}b`,
      splitSize: `${settings.splitSize}b`,
    },
    reading,
    summary: describeReading(reading),
    notes,
    inputs: [...inputs.files],
    sightings: { skipped: setAside ? mapped.sightings : strayRows, unreadableKeys: setAside ? [] : mapped.sightings },
    spilledRecords: merger.spilledRecords,
    elapsedMs: Math.round(facts.elapsedMs),
    skew,
    distribution: survey.distribution,
    merges: reduced.merges,
  };
}

export function countsAgree({ read, written, skipped, duplicates }: Report['records']): boolean {
  return read === written + skipped + duplicates;
}

export function checkCounts(records: Report['records']): void {
  if (countsAgree(records)) return;
  throw new SortError('internal', `The job's counts disagree (${JSON.stringify(records)}). Please report this.`);
}

/** The options that decide the order, with every guess pinned. */
export function resolvedOptions({ unique = false, locale, keys }: JobOptions, reading: Reading): JobOptions {
  const pinned = { ...readingOptions(reading), unique, ...(locale && { locale }) };
  // Naming the guessed key would change which records `unique` takes for duplicates.
  if (unique && !keys?.length) delete pinned.keys;
  return pinned;
}
