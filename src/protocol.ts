import * as z from 'zod/mini';
import type { MergeReport } from './engine';
import type { ChartView, PartView, PlacedKey } from './engine/browse';
import { reportSchema } from './engine/report';

// Everything that passes between the extension host and the panel. Each side checks the calls that arrive.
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
  'keep',
  'count',
  'top',
  'shuffle',
  'seed',
  'delimiter',
  'header',
  'quote',
  'comment',
  'array',
  'zone',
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

const placedKey: z.ZodMiniType<PlacedKey> = z.object({
  key: keyText,
  rank: index,
  exact: z.boolean(),
  position: amount,
  before: amount,
});

const part: z.ZodMiniType<PartView> = z.object({
  name: z.string(),
  bytes: amount,
  records: z.optional(amount),
  firstKey: z.nullable(keyText),
  lastKey: z.nullable(keyText),
  content: z.enum(['text', 'binary', 'absent']),
  holdsHotKey: z.optional(z.boolean()),
});

const chart: z.ZodMiniType<ChartView> = z.object({
  keys: z.array(placedKey),
  sampled: z.array(index),
  stops: z.array(index),
  ticks: z.array(z.array(z.object({ label: z.string(), position: amount }))),
  bars: z.array(amount),
  scale: z.enum(['linear', 'logarithmic', 'even']),
  boundaries: z.array(placedKey),
});

/** A saved job by its glob, or a plain setting by its name. */
const saved = z.object({ name: z.string(), scope: z.string(), isJob: z.boolean() });
const savedAction = z.enum(['edit', 'forget', 'sortWithout']);

/** What a script, as it stands in its editor, does with a sample of a job's records. */
const preview = z.object({
  job: z.string(),
  script: z.string(),
  sampled: amount,
  /** The sample's records in each part, and there in each bar of the chart. Empty after an error. */
  bars: z.array(z.array(amount)),
  sizes: z.array(amount),
  /** The first two keys of which the later gets an earlier part. */
  disorder: z.optional(z.array(z.object({ key: keyText, part: index }))),
  error: z.optional(z.string()),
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
  saved: z.array(saved),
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

const tab = z.enum(['overview', 'merge', 'output', 'history']);
const jobId = z.string();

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

/** The arguments of what the host tells the panel. They travel as JSON, which has null but no undefined. */
export const panelCalls = {
  showJob: z.tuple([z.nullable(job)]),
  showActivity: z.tuple([z.nullable(activity)]),
  showHistory: z.tuple([z.array(historyItem), amount]),
  showTab: z.tuple([tab]),
  showPreview: z.tuple([z.nullable(preview)]),
};

/** The arguments of what the panel tells the host to do. There is no reply: the host shows a failure itself. */
export const hostActions = {
  ready: z.tuple([]),
  cancel: z.tuple([]),
  retry: z.tuple([index]),
  dismiss: z.tuple([]),
  revealFailure: z.tuple([]),
  clearHistory: z.tuple([]),
  openFolder: z.tuple([]),
  runSample: z.tuple([]),
  runWordCount: z.tuple([]),
  actOn: z.tuple([jobId, jobAction]),
  runAgain: z.tuple([jobId, changes]),
  saveSettings: z.tuple([jobId, changes]),
  copyCommandLine: z.tuple([jobId, changes]),
  actOnSaved: z.tuple([jobId, index, savedAction]),
  runPreviewed: z.tuple([]),
  openPart: z.tuple([jobId, index]),
  revealRecord: z.tuple([jobId, z.enum(['skipped', 'unreadableKeys']), index]),
};

/** The arguments of `HostQueries`. */
export const hostQueries = {
  records: z.tuple([jobId, index, index, index.check(z.lte(1000))]),
  indexAhead: z.tuple([jobId, index]),
  findKey: z.tuple([jobId, keyText]),
  placeBoundaries: z.tuple([jobId, z.array(keyText), z.boolean()]),
  ranks: z.tuple([jobId, z.array(keyText)]),
  bars: z.tuple([jobId]),
  hotValues: z.tuple([jobId]),
  merge: z.tuple([jobId, index]),
  log: z.tuple([jobId]),
} satisfies Record<keyof HostQueries, unknown>;

/** What the panel asks the host about a job. A failure rejects, with a message for the user. */
export interface HostQueries {
  records(job: string, part: number, from: number, count: number): Promise<string[]>;
  /** Finds where some more of the part's records start. False once there are no more. */
  indexAhead(job: string, part: number): Promise<boolean>;
  /** The first record at or after the key, if there is one. */
  findKey(job: string, key: PlacedKey['key']): Promise<{ part: number; record: number; exact: boolean } | undefined>;
  /** In sort order. */
  placeBoundaries(job: string, keys: PlacedKey['key'][], mayRepeat: boolean): Promise<PlacedKey[]>;
  /** For each key, the records before it, and those up to its last. */
  ranks(job: string, keys: PlacedKey['key'][]): Promise<[before: number, through: number][]>;
  /** For each part, its records in each bar of the chart. */
  bars(job: string): Promise<number[][]>;
  /** The values of the hash field that hold at least half of an even share, the largest first. */
  hotValues(job: string): Promise<{ value: string; records: number }[]>;
  merge(job: string, part: number): Promise<MergeReport>;
  log(job: string): Promise<LogView>;
}

/** VS Code passes typed arrays as they are. As JSON, 100,000 lines held up the extension host for 140 ms. */
export interface LogView {
  utf8: Uint8Array;
  /** Four numbers for each step: the log's lines from and up to, its part, and its number there. */
  spans: Uint32Array;
}

type Signatures = Record<string, z.ZodMiniType<unknown[]>>;
type Calls<Table extends Signatures, Result> = { [Name in keyof Table]: (...args: z.infer<Table[Name]>) => Result };

export type PanelCalls<Result = void> = Calls<typeof panelCalls, Result>;
export type HostActions<Result = void> = Calls<typeof hostActions, Result>;
export type Changes = z.infer<typeof changes>;
export type JobView = z.infer<typeof job>;
export type ReportView = NonNullable<JobView['report']>;
export type Activity = z.infer<typeof activity>;
export type HistoryItem = z.infer<typeof historyItem>;
export type SavedView = z.infer<typeof saved>;
export type SavedAction = z.infer<typeof savedAction>;
export type Preview = z.infer<typeof preview>;
export type Tab = z.infer<typeof tab>;
export type JobAction = z.infer<typeof jobAction>;

/** The functions that the other side may call. Each rejects arguments that do not fit, and leaves errors to `onError`. */
export function checked<Table extends Signatures>(
  signatures: Table,
  functions: Calls<Table, unknown>,
  onError: (error: unknown) => unknown,
): Record<string, (...args: unknown[]) => Promise<unknown>> {
  const call = async (name: string, args: unknown[]): Promise<unknown> =>
    await functions[name](...(signatures[name].parse(args) as z.infer<Table[string]>));
  return Object.fromEntries(
    Object.keys(signatures).map((name) => [name, (...args) => call(name, args).catch(onError)]),
  );
}

/** The part to show of a job, until the user picks another. */
export function firstFilledPart({ parts }: JobView): number {
  const filled = parts.findIndex(({ records }) => records);
  return filled < 0 ? 0 : filled;
}
