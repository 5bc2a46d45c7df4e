import type { Engine } from '../engine';
import { quote, SortError } from '../errors';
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
      `There are too few distinct keys for ${partitioning.partitions} parts, so the job made ${parts.length}.`,
    );
  }
  if (!inParts && strayRows.length > 0) notes.push("Later files' title rows follow the sorted records.");

  return {
    version: 2,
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

/** Refuses a job that has nothing to sort by. In a table or JSON, a key beside a usable one may be empty throughout. */
export function checkKeysHaveValues({ format, keys, keyless }: Reading, valued: readonly boolean[]): void {
  const areListed = format === 'csv' || format === 'jsonl';
  const lacking = keys.find((_, key) => !valued[key]);
  if (!lacking || (areListed && (keyless || valued.includes(true)))) return;
  const { field, type } = lacking;
  const value = ['number', 'size', 'date', 'version', 'ip'].includes(type) ? `a readable ${type}` : 'a value';
  const message = `No record has ${value}${field.name === '0' ? '' : ` in field ${quote(field.name)}`}, so there is nothing to sort by.`;
  throw new SortError('bad-option', message, { option: keyless ? 'format' : 'keys' });
}

/** The options that decide the order, with every guess pinned but those that mean something else when they are given. */
export function resolvedOptions({ unique = false, locale, keys }: JobOptions, reading: Reading): JobOptions {
  const pinned = { ...readingOptions(reading), unique, ...(locale && { locale }) };
  if (!unique && !(reading.keyless && reading.format === 'csv')) return pinned;
  delete pinned.keys;
  return reading.keyless ? pinned : { ...pinned, keys };
}
