import * as z from 'zod/mini';
import { inputSchema } from './input-schema';
import type { JobOptions } from './options';

// The engine imports only this file's types. The schema is for reading a `_report.json`, which may come from anywhere.

const count = z.number().check(z.gte(0));
const keyText = z.union([z.string(), z.array(z.string())]);
const place = z.object({ input: z.string(), line: count, column: z.optional(count) });
const badRecord = z.object({ text: z.string(), place });

const part = z.object({
  name: z.string(),
  records: count,
  bytes: count,
  /** Of the records written, from 0 to 1. */
  share: count,
  /** CRC-32 of the whole file, as eight hex digits. */
  checksum: z.string(),
  /** Null in an empty part. */
  firstKey: z.nullable(keyText),
  lastKey: z.nullable(keyText),
});

/** `m0…` start in memory, `d0…` on disk; `s` and `i1…` are written by steps. */
const segment = z.object({
  id: z.string(),
  bytes: count,
  records: count,
  /** Present when many memory segments that share their fate are listed as one. */
  groupSize: z.optional(count),
  /** Version 1's name for it. */
  stands: z.optional(count),
});

const step = z.object({
  op: z.enum(['spill', 'keep', 'disk', 'memory', 'pass', 'final']),
  /** The segments that the step takes, keeps or counts. */
  members: z.array(z.string()),
  /** The figure that the log line gives. */
  count,
  bytes: count,
  /** For a pass, the segments left when it began. */
  of: z.optional(count),
  output: z.optional(z.string()),
  /** The step's lines in `_merge.log`: from (counting from 0), and up to but not including. */
  logLines: z.tuple([count, count]),
  /** Small jobs only: each record as the merge queue gave it up, in order. */
  trace: z.optional(z.array(z.object({ segment: z.string(), key: keyText }))),
});

const merge = z.object({ retainLimit: count, segments: z.array(segment), steps: z.array(step) });

export const reportSchema = z.object({
  /** Version 1 has the same fields, but its keys follow other rules: see `migrateReport`. */
  version: z.literal([1, 2]),
  engine: z.enum(['embedded', 'spark']),
  totallyOrdered: z.boolean(),
  /** When not totally ordered: the first two parts that overlap. */
  overlap: z.optional(z.object({ part: z.string(), lastKey: keyText, nextPart: z.string(), firstKey: keyText })),
  /** Empty for `hash` and `script`. */
  boundaries: z.array(keyText),
  records: z.object({
    read: count,
    written: count,
    skipped: count,
    duplicates: count,
    unreadableKeys: count,
    /** Of the duplicates, those that the map's combiner removed. */
    combined: z.optional(count),
    /** What `top` left out: records, or under `count` the rarer keys. */
    leftOut: z.optional(count),
  }),
  parts: z.array(part),
  /** With every guess resolved. Pass them through `parseOptions` before running them. */
  options: z.custom<JobOptions>((value) => typeof value === 'object' && value !== null),
  reading: inputSchema,
  /** Where the parts are of another format than the inputs, as counts are: how the inputs were read. */
  inputReading: z.optional(inputSchema),
  /** "Read as CSV, …". */
  summary: z.string(),
  /** Things the user should know, each a whole sentence. */
  notes: z.array(z.string()),
  inputs: z.array(z.object({ name: z.string(), bytes: count })),
  /** The first few of each. */
  sightings: z.object({ skipped: z.array(badRecord), unreadableKeys: z.array(badRecord) }),
  /** Records written to scratch files, once for each time. */
  spilledRecords: count,
  elapsedMs: count,
  skew: z.object({
    /** The largest part's records over the mean. */
    ratio: count,
    emptyParts: z.array(z.string()),
    hotKeys: z.array(z.object({ key: keyText, records: count })),
    /** Options to lay over the job's own; null unsets one. */
    remedy: z.optional(z.object({ message: z.string(), options: z.record(z.string(), z.unknown()) })),
  }),
  /** Distinct keys in sort order, each with the records from it up to the next: exact for a small job, else sampled. */
  distribution: z.array(z.object({ key: keyText, records: count })),
  /** One per part. Empty if no merge of ours made the parts. */
  merges: z.array(merge),
});

export type Report = z.infer<typeof reportSchema>;
export type PartReport = z.infer<typeof part>;
export type MergeReport = z.infer<typeof merge>;
export type StepReport = z.infer<typeof step>;
export type BadRecord = z.infer<typeof badRecord>;

/** Makes an older report's reading say which rules its parts follow. */
export function migrateReport(report: Report): Report {
  if (report.version === 2) return report;
  const { reading, options } = report;
  const keys = reading.keys.map((key) => ({ ...key, spelling: { ...key.spelling, finite: true } }));
  const merges = report.merges.map((merge) => ({
    ...merge,
    segments: merge.segments.map(({ stands, ...segment }) => ({ ...segment, groupSize: stands })),
  }));
  return {
    ...report,
    merges,
    version: 2,
    reading: { ...reading, keys, version1: true, keyless: !options.keys?.length },
  };
}
