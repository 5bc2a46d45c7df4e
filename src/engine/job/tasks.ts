import type { Failure, Place } from '../base/errors';
import type { InputSchema } from '../base/input-schema';
import type { Partitioning } from '../base/partitioning';
import type { BadRecord } from '../base/report';
import type { InputRange } from '../input/batch-reader';
import type { Written, WrittenRecords } from '../output/text-file';
import { assignsByRecord } from '../partition/assign';
import { KeyEncoder } from '../records/keys/key-encoder';
import type { Packing } from '../records/packed/packing';
import type { PageShape } from '../runs/page';
import type { LoosePage } from '../runs/run-pool';
import type { Slice } from '../runs/slice';
import type { SliceOptions, SortedSplit } from '../runs/sorter';
import type { Store } from '../runs/stores';
import type { WriteTicket } from './ordered-write';

/** What every thread needs to know of the job. */
export interface Setup {
  reading: InputSchema;
  partitioning: Partitioning;
  unique: boolean;
  packing?: Packing;
  /** Whether the input is large enough for a thread to take its buffers at their full size at once. */
  isLarge: boolean;
}

/** The encoder of the keys that a job sorts by. */
export function encoderFor({ reading, partitioning, unique }: Setup): KeyEncoder {
  return new KeyEncoder(reading, { prefixed: assignsByRecord(partitioning), flagged: unique, untied: true });
}

/** A sorted split. Its places may be relative: see `resolvePlace`. */
export interface Mapped extends Pick<SortedSplit, 'records' | 'fittingRecords'> {
  pages: LoosePage[];
  /** The memory that held the split, or a larger one in its place. It is free once the pages are in the pool. */
  slot: ArrayBufferLike;
  /** Just past the split. */
  end: Place;
  /** For each key, whether this split or an earlier one has a value for it. */
  valued: boolean[];
  unreadable: number;
  badRecords: BadRecord[];
}

interface SliceTask extends SliceOptions {
  slice: Slice;
  ticket: WriteTicket;
}

export interface Tasks {
  /** Sorts the split in `slot`, and leaves its pages in the pool's `chunk` if it is given one that has room. */
  map: {
    task: { slot: ArrayBufferLike; length: number; ranges: InputRange[]; chunk?: number; badRecords: number };
    result: Mapped;
  };
  /** Merges a slice into a page of a scratch file. */
  spill: { task: SliceTask; result: Written & { page: PageShape } };
  /** Merges a slice into output text. A part is `measured`: for its checksum, and its first and last records. */
  write: { task: SliceTask & { measured: boolean }; result: WrittenRecords };
}

export type TaskKind = keyof Tasks;
export type TaskOf<Kind extends TaskKind> = Tasks[Kind]['task'];
export type ResultOf<Kind extends TaskKind> = Tasks[Kind]['result'];

export type NumberedTask = { [Kind in TaskKind]: { kind: Kind; id: number; task: TaskOf<Kind> } }[TaskKind];
export type ToThread = { kind: 'setup'; setup: Setup } | { kind: 'store'; id: number; store: Store } | NumberedTask;
export type Answer = { id: number; result: ResultOf<TaskKind> } | { id: number; failure: Failure };
