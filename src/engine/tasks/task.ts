import type { OpenFile } from '../disk';
import type { Failure } from '../errors';
import type { Piece } from '../input/input-set';
import type { PageShape } from '../merge/page';
import type { Slice } from '../merge/slice';
import type { Store } from '../merge/stores';
import type { Partitioning } from '../partition/partitioning';
import type { Reading } from '../reading';
import type { Packing } from '../sort/packing';

/** What every thread needs to know of the job. */
export interface Setup {
  reading: Reading;
  partitioning: Partitioning;
  unique: boolean;
  packing?: Packing;
  /** See `Lane.rehearse`. */
  rehearses: boolean;
}

/** A place in a split: lines from the start of a piece, and the column from 1. */
export interface Spot {
  piece: number;
  line: number;
  column: number;
}

/** Where a task may leave a page: in the pool's `chunk` if it is given one that has room, and else in its `slot`. */
export interface Outlet {
  chunk?: number;
  slot: SharedArrayBuffer;
  /** Of the split that the slot holds, if it does. */
  length?: number;
}

/** A sorted page, left at `position` in the outlet's chunk, or else in `slot`, which may be a larger one than it had. */
export interface Sorted extends Omit<Outlet, 'length'> {
  page: PageShape;
  position?: number;
}

export interface Mapped extends Sorted {
  /** The records that a packed page lacks. None has the key of one in it. */
  oddPage?: Sorted;
  /** The line ends in each piece. */
  lines: number[];
  /** Those read, of which the page may lack repeats. */
  records: number;
  /** For each key, whether this split or an earlier one has a value for it. */
  valued: boolean[];
  unreadable: number;
  sightings: (Spot & { text: string })[];
}

/** A slice's place in a file that many threads write: see `takeTurn`. */
export interface Turn {
  file: OpenFile;
  state: SharedArrayBuffer;
  number: number;
}

export interface Written {
  position: number;
  bytes: number;
  records: number;
  /** Of the file up to here, if it was asked for. */
  checksum: number;
}

export interface SliceTask {
  slice: Slice;
  /** Its stretches do not overlap, and are listed in order, so it needs no sort. */
  ordered: boolean;
  turn: Turn;
  reducing: boolean;
}

export interface Tasks {
  /** Sorts a split, and places its first few unreadable records, up to `sightings`. */
  map: {
    task: Outlet & { length: number; pieces: Piece[]; sightings: number };
    /** `openLine` counts the characters after the last line end, since a split of words may end within a line. */
    result: (Mapped | { failure: Failure; spot: Spot; lines: number[] }) & { openLine: number };
  };
  /** Merges a slice into a page of a scratch file. */
  spill: { task: SliceTask & { tagged: boolean }; result: Written & { page: PageShape } };
  /** Merges a slice into output text. A part is `measured`: for its checksum, and its first and last records. */
  write: { task: SliceTask & { measured: boolean }; result: Written & { first?: Uint8Array; last?: Uint8Array } };
}

export type TaskKind = keyof Tasks;
export type TaskOf<Kind extends TaskKind> = Tasks[Kind]['task'];
export type ResultOf<Kind extends TaskKind> = Tasks[Kind]['result'];

export type NumberedTask = { [Kind in TaskKind]: { kind: Kind; id: number; task: TaskOf<Kind> } }[TaskKind];
export type Order = { kind: 'setup'; setup: Setup } | { kind: 'store'; id: number; store: Store } | NumberedTask;
export type Answer = { id: number; result: ResultOf<TaskKind> } | { id: number; failure: Failure };

/** Indexes into the integers that a job's threads share. */
export const NEXT_TASK = 0;
export const STOPPED = 1;
