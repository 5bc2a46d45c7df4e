import type { Failure } from '../../engine/errors';
import type { JobEvent } from '../../engine/job';
import type { Piece } from './pieces';
import type { RequestOf, TaskName } from './tasks';

/** How long a job has to stop by itself before it is killed. Cancel must take under a second in all. */
export const GRACE_MS = 500;

/** A job process performs one task, and ends. */
export type ToJob = { kind: 'start'; name: TaskName; request: RequestOf<TaskName> } | { kind: 'cancel' };

export type FromJob =
  | { kind: 'event'; event: JobEvent }
  | { kind: 'piece'; piece: Piece }
  | { kind: 'done'; rest: string }
  | { kind: 'failed'; failure: Failure };
