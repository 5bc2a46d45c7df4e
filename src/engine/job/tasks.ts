import type { Failure, Place } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { Partitioning } from '../base/partitioning';
import type { Reduction } from '../base/reduction';
import type { WrittenRecords } from '../output/text-file';
import { assignsByRecord } from '../partition/assign';
import type { Findings } from '../partition/key-space';
import type { Survey } from '../partition/survey';
import type { OpenFile } from '../platform/files';
import { KeyEncoder } from '../records/keys/key-encoder';
import type { Packing } from '../records/packed/packing';
import type { PageShape } from '../runs/page';
import type { Run } from '../runs/run';
import type { LoosePage } from '../runs/run-pool';
import type { Slice } from '../runs/slice';
import type { MapCounts, SliceOptions, SortedSplit, SplitOptions } from '../runs/sorter';
import type { Store } from '../runs/stores';
import type { Block } from './blocks';
import type { FileGroup } from './file-groups';
import type { Ticket } from './turns';

/** What every thread needs to know of the job. */
export interface Setup {
  reading: InputSchema;
  partitioning: Partitioning;
  reduction: Reduction;
  packing?: Packing;
  /** Whether the input is large enough for a thread to take its buffers at their full size at once. */
  isLarge: boolean;
}

/** The encoder of the keys that a job sorts by. */
export function encoderFor({ reading, partitioning, reduction: { repeats, seed } }: Setup): KeyEncoder {
  const shuffle = seed === undefined ? undefined : { seed, byContent: repeats !== undefined };
  const flagged = repeats !== undefined && repeats !== 'count';
  return new KeyEncoder(reading, { prefixed: assignsByRecord(partitioning), flagged, untied: true, shuffle });
}

/** A sorted split. Its places may be relative: see `resolvePlace`. */
export interface Mapped extends MapCounts, Pick<SortedSplit, 'fittingRecords'> {
  pages: LoosePage[];
  /** The task's slot, or a larger one in its place. It is free once the pages are in the pool. */
  slot: ArrayBufferLike;
  /** The size of the split. */
  bytes: number;
  /** Just past it. */
  end: Place;
}

interface SliceTask extends SliceOptions {
  slice: Slice;
  ticket: Ticket;
}

/** Whole records at the start of a slot, or a block or some files that are still to be read. */
export type Split = (Pick<SplitOptions, 'ranges' | 'offset'> & { length: number }) | Block | FileGroup;

/** A `KeySpace` on its way to another thread. */
export interface SharedSpace {
  runs: readonly Pick<Run, 'pages' | 'origin' | 'count'>[];
  count: number;
  findings: Findings;
}

export interface Tasks {
  /** Sorts a split. It leaves the pages in the pool's `chunk` if it is given one that has room, and else in `slot`. */
  map: {
    task: Pick<SplitOptions, 'badRecords' | 'limit'> & { split: Split; slot: ArrayBufferLike; chunk?: number };
    result: Mapped;
  };
  /** Copies a stretch of an earlier part, and gives its checksum. It is the one task that needs no `Setup`. */
  copy: { task: { path: string; from: number; length: number; target: OpenFile; position: number }; result: number };
  /** Finds the keys at some ranks, which are in order. */
  find: { task: { space: SharedSpace; ranks: number[] }; result: Findings };
  survey: { task: { space: SharedSpace; partitions: number }; result: Survey };
  /** Merges a slice into a page of a scratch file. */
  spill: { task: SliceTask; result: { position: number; page: PageShape } };
  /** Merges a slice into output text. A part is `measured`: for its checksum, and its first and last records. Scratch stays UTF-8. */
  write: { task: SliceTask & { measured: boolean; isScratch: boolean }; result: WrittenRecords };
}

export type TaskKind = keyof Tasks;
export type TaskOf<Kind extends TaskKind> = Tasks[Kind]['task'];
export type ResultOf<Kind extends TaskKind> = Tasks[Kind]['result'];

export type NumberedTask = { [Kind in TaskKind]: { kind: Kind; id: number; task: TaskOf<Kind> } }[TaskKind];
export type ToThread = { kind: 'setup'; setup: Setup } | { kind: 'store'; id: number; store: Store } | NumberedTask;
export type Answer = { id: number; result: ResultOf<TaskKind> } | { id: number; failure: Failure };
