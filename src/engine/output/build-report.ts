import { sum } from 'd3-array';
import { badOption, quote, SortError } from '../base/errors';
import { isJson, isTable } from '../base/format-names';
import type { InputSchema } from '../base/input-schema';
import type { JobOptions } from '../base/options';
import { ONE_PARTITION, type Partitioning } from '../base/partitioning';
import type { Reduction } from '../base/reduction';
import type { BadRecord, Report } from '../base/report';
import { MAX_BAD_RECORDS } from '../input/batch-reader';
import { describeReading, readingOptions } from '../input/describe';
import { assignsByRecord, skipsUnreadable } from '../partition/assign';
import type { Survey } from '../partition/survey';
import { KeyEncoder } from '../records/keys/key-encoder';
import { isText } from '../records/keys/types';
import type { MapCounts } from '../runs/sorter';
import { judgeParts, type WrittenPart } from './judge-parts';

/** What a job measured, here or on Spark. */
export interface JobFacts extends Pick<Report, 'engine' | 'inputs' | 'boundaries' | 'spilledRecords' | 'merges'> {
  options: JobOptions;
  reduction: Reduction;
  /** Of the output, and of the input if that differs. */
  reading: InputSchema;
  inputReading?: InputSchema;
  /** Absent for an output that is one text. */
  partitioning?: Partitioning;
  mapped: MapCounts;
  /** The title rows of later files. */
  titles: BadRecord[];
  parts: WrittenPart[];
  /** Records and title rows in `_skipped`, or title rows that follow the one text. */
  skipped: number;
  duplicates: number;
  combined?: number;
  /** The rows of a table of counts that was sorted again, before `top` cut it. */
  countedKeys?: number;
  survey: Survey;
  elapsedMs: number;
}

/** A job whose counts disagree fails here, before its output is published. */
export function buildReport(facts: JobFacts): Report {
  const { options, reduction, reading, inputReading = reading, partitioning, mapped, titles, survey } = facts;
  const isShuffled = reduction.seed !== undefined;
  // Ranges are in order as they are cut, also where a record's key depends on its place, as a stamp without a year does.
  const isDealt = partitioning !== undefined && assignsByRecord(partitioning);
  const setAside = partitioning && skipsUnreadable(reading);
  const records: Report['records'] = {
    read: mapped.records + titles.length,
    written: sum(facts.parts, (part) => part.records),
    skipped: facts.skipped,
    duplicates: facts.duplicates,
    unreadableKeys: setAside ? 0 : mapped.unreadable,
  };
  if (reduction.top) {
    // Only a count finds out whether a record that is not written was a repeat or came too late.
    records.duplicates = mapped.records - (facts.countedKeys ?? mapped.records);
    records.leftOut = records.read - records.written - records.skipped - records.duplicates;
  } else if (reduction.repeats && facts.combined !== undefined) records.combined = facts.combined;
  if (!countsAgree(records)) {
    throw new SortError('internal', `The job's counts disagree (${JSON.stringify(records)}). Please report this.`);
  }
  const { parts, overlap, skew } = judgeParts(facts.parts, new KeyEncoder(reading), {
    partitioning: partitioning ?? ONE_PARTITION,
    // Under `unique` a key's records cannot be spread.
    hotKeys: options.unique ? [] : survey.hotKeys,
  });

  const { keep, count, top, shuffle } = options;
  const chosen = Object.fromEntries(
    Object.entries({ keep, count, top, shuffle, seed: reduction.seed }).filter(([, value]) => value !== undefined),
  );
  const notes: string[] = [];
  if (partitioning && parts.length < partitioning.partitions) {
    notes.push(
      `There are too few ${isShuffled ? 'records' : 'distinct keys'} for ${partitioning.partitions} parts, so the job made ${parts.length}.`,
    );
  }
  if (!partitioning && titles.length > 0) notes.push("Later files' title rows follow the sorted records.");
  if (options.zone !== undefined && !inputReading.keys.some(({ type }) => type === 'date'))
    notes.push(`The zone ${options.zone} was not used, because no key is a date.`);

  return {
    version: 2,
    engine: facts.engine,
    totallyOrdered: !isShuffled && !(isDealt && overlap),
    overlap: isDealt ? overlap : undefined,
    boundaries: facts.boundaries,
    records,
    parts,
    options: { ...resolvedOptions(options, inputReading), ...chosen, ...partitioning },
    reading,
    inputReading: facts.inputReading,
    summary: isShuffled
      ? `${describeReading({ ...reading, keys: [] })}shuffled with seed ${reduction.seed}`
      : describeReading(inputReading),
    notes,
    inputs: facts.inputs.map(({ name, bytes }) => ({ name, bytes })),
    sightings: {
      skipped: setAside ? mapped.badRecords : titles.slice(0, MAX_BAD_RECORDS),
      unreadableKeys: setAside ? [] : mapped.badRecords,
    },
    spilledRecords: facts.spilledRecords,
    elapsedMs: Math.round(facts.elapsedMs),
    skew,
    distribution: survey.distribution,
    merges: facts.merges,
  };
}

export function countsAgree({ read, written, skipped, duplicates, leftOut = 0 }: Report['records']): boolean {
  return read === written + skipped + duplicates + leftOut;
}

/** Refuses a job that has nothing to sort by. In a table or JSON, a key beside a usable one may be empty throughout. */
export function checkKeysHaveValues({ format, keys, keyless }: InputSchema, { records, valued }: MapCounts): void {
  const areListed = isTable(format) || isJson(format);
  const lacking = keys.find((_, key) => !valued[key]);
  if (records === 0 || !lacking || (areListed && (keyless || valued.includes(true)))) return;
  const { field, type } = lacking;
  const value = isText(lacking) ? 'a value' : `a readable ${type}`;
  const message = `No record has ${value}${field.name === '0' ? '' : ` in field ${quote(field.name)}`}, so there is nothing to sort by.`;
  throw badOption(keyless ? 'format' : 'keys', message);
}

/** The options that decide the order, with every guess pinned but those that mean something else when they are given. */
function resolvedOptions(
  { unique = false, count, shuffle, locale, keys }: JobOptions,
  reading: InputSchema,
): JobOptions {
  const pinned = { ...readingOptions(reading), unique, ...(locale && { locale }) };
  if (!unique && !count && !shuffle && !(reading.keyless && isTable(reading.format))) return pinned;
  delete pinned.keys;
  return keys?.length ? { ...pinned, keys } : pinned;
}
