import * as z from 'zod/mini';
import { reportSchema } from './engine/report';

// Everything that passes between the extension host and the panel. Each side parses what arrives.
// The panel never names a file: it refers to a job by its id, and to the job's parts and places by number.

const report = reportSchema.shape;
const index = z.int().check(z.gte(0));
const amount = z.number().check(z.gte(0));
const keyText = report.boundaries.def.element;

/** The options that the panel has controls for. Those that name a path are the host's to set. */
export const PANEL_OPTIONS = [
  'format',
  'keys',
  'unique',
  'delimiter',
  'header',
  'locale',
  'encoding',
  'partitioner',
  'partitions',
  'boundaries',
  'hashField',
  'spreadHotKeys',
  'memory',
  'mergeFactor',
  'reduceBufferPercent',
] as const;

/** Options to lay over a job's own; null unsets one. The engine's `parseOptions` checks the values. */
const changes = z.partialRecord(z.enum(PANEL_OPTIONS), z.unknown());

const placedKey = z.object({
  key: keyText,
  /** How many keys of `distribution` sort before it, and whether the next one equals it. */
  rank: index,
  exact: z.boolean(),
  /** Where it lies on the chart's axis, from 0 to 1. */
  position: amount,
});

const part = z.object({
  name: z.string(),
  bytes: amount,
  /** Absent for a part that no report counts and that is not text. */
  records: z.optional(amount),
  firstKey: z.nullable(keyText),
  lastKey: z.nullable(keyText),
  /** `absent`: only the report knows it, as on a cluster. `binary`: compressed or columnar. */
  content: z.enum(['text', 'binary', 'absent']),
  holdsHotKey: z.optional(z.boolean()),
});

const chart = z.object({
  /** Where each key of `distribution` lies on the axis. Unreadable keys, which come last, have no position. */
  positions: z.array(amount),
  scale: z.enum(['linear', 'logarithmic', 'even']),
  /** An even axis has a slot for each value of the first key. */
  slots: z.optional(index),
  boundaries: z.array(placedKey),
});

const job = z.object({
  id: z.string(),
  title: z.string(),
  /** Set when the job was opened from a folder, rather than run here. */
  folder: z.optional(z.string()),
  summary: z.string(),
  reading: report.reading,
  parts: z.array(part),
  /** Absent when some part cannot be read. */
  totallyOrdered: z.optional(z.boolean()),
  overlap: report.overlap,
  /** Absent for a folder without a report. */
  report: z.optional(z.omit(reportSchema, { merges: true, parts: true })),
  chart: z.optional(chart),
  /** Over all partitions. Absent when the merge ran elsewhere. */
  merged: z.optional(z.object({ segments: amount, onDisk: amount, passes: amount })),
});

const activity = z.discriminatedUnion('state', [
  z.object({
    state: z.literal('running'),
    title: z.string(),
    phase: z.enum(['read', 'map', 'partition', 'merge', 'commit', 'survey']),
    fraction: z.optional(amount),
    summary: z.optional(z.string()),
  }),
  z.object({
    state: z.literal('failed'),
    title: z.string(),
    cancelled: z.boolean(),
    message: z.string(),
    hasPlace: z.boolean(),
    /** The labels of the ways to try again. */
    choices: z.array(z.string()),
  }),
]);

const historyItem = z.object({
  id: z.string(),
  title: z.string(),
  createdAt: amount,
  detail: z.string(),
  bytes: amount,
  canRun: z.boolean(),
});

const question = z.discriminatedUnion('about', [
  z.object({ about: z.literal('records'), part: index, from: index, count: index.check(z.lte(1000)) }),
  /** Asks the host to find where some more of the part's records start. */
  z.object({ about: z.literal('index'), part: index }),
  z.object({ about: z.literal('key'), key: keyText }),
  z.object({ about: z.literal('boundaries'), keys: z.array(keyText), mayRepeat: z.boolean() }),
  z.object({ about: z.literal('merge'), part: index }),
  z.object({ about: z.literal('log') }),
]);

const answer = z.discriminatedUnion('about', [
  z.object({ about: z.literal('records'), records: z.array(z.string()) }),
  z.object({ about: z.literal('index'), hasMore: z.boolean() }),
  z.object({
    about: z.literal('key'),
    /** The first record at or after the key. Absent if there is none. */
    found: z.optional(z.object({ part: index, record: index, exact: z.boolean() })),
  }),
  /** In sort order. */
  z.object({ about: z.literal('boundaries'), placed: z.array(placedKey) }),
  z.object({ about: z.literal('merge'), merge: report.merges.def.element }),
  z.object({
    about: z.literal('log'),
    // VS Code passes typed arrays as they are. As JSON, 100,000 lines held up the extension host for 140 ms.
    utf8: z.instanceof(Uint8Array),
    /** Four numbers for each step: the log's lines from and up to, its part, and its number there. */
    spans: z.instanceof(Uint32Array),
  }),
]);

const tab = z.enum(['overview', 'merge', 'output', 'history']);

export const toPanel = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('job'), job: z.optional(job) }),
  z.object({ kind: z.literal('activity'), activity: z.optional(activity) }),
  z.object({ kind: z.literal('history'), items: z.array(historyItem), limitBytes: amount }),
  z.object({ kind: z.literal('tab'), tab }),
  z.object({ kind: z.literal('answer'), ticket: index, answer }),
  // Failure is a message too, so that the panel never waits for ever.
  z.object({ kind: z.literal('refusal'), ticket: index, message: z.string() }),
]);

const jobAction = z.enum([
  'show',
  'remove',
  'openAllParts',
  'openWhole',
  'openLog',
  'openSkipped',
  'saveParts',
  'saveAsOneFile',
  'exportBoundaries',
  'verify',
]);
const panelAction = z.enum(['ready', 'cancel', 'revealFailure', 'clearHistory', 'openFolder', 'runSample']);

export const fromPanel = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('panel'), action: panelAction }),
  z.object({ kind: z.literal('retry'), choice: index }),
  z.object({ kind: z.literal('job'), job: z.string(), action: jobAction }),
  z.object({ kind: z.literal('run'), job: z.string(), changes }),
  z.object({ kind: z.literal('saveSettings'), job: z.string(), changes }),
  z.object({ kind: z.literal('openPart'), job: z.string(), part: index }),
  z.object({ kind: z.literal('reveal'), job: z.string(), list: z.enum(['skipped', 'unreadableKeys']), index }),
  z.object({ kind: z.literal('ask'), job: z.string(), ticket: index, question }),
]);

export type ToPanel = z.infer<typeof toPanel>;
export type FromPanel = z.infer<typeof fromPanel>;
export type Changes = z.infer<typeof changes>;
export type PlacedKey = z.infer<typeof placedKey>;
export type PartView = z.infer<typeof part>;
export type ChartView = z.infer<typeof chart>;
export type JobView = z.infer<typeof job>;
export type ReportView = NonNullable<JobView['report']>;
export type Activity = z.infer<typeof activity>;
export type HistoryItem = z.infer<typeof historyItem>;
export type Question = z.infer<typeof question>;
export type Answer = z.infer<typeof answer>;
export type Tab = z.infer<typeof tab>;
export type JobAction = z.infer<typeof jobAction>;
export type PanelAction = z.infer<typeof panelAction>;

/** The part to show of a job, until the user picks another. */
export function firstFilledPart({ parts }: JobView): number {
  const filled = parts.findIndex(({ records }) => records);
  return filled < 0 ? 0 : filled;
}
