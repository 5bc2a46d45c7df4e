import type { Crew } from './crew';
import type { ResultOf, TaskKind, TaskOf } from './task';

/** Enough that a worker finds its next task waiting while the main thread is busy with one of its own. */
const TASKS_PER_THREAD = 3;

/** Keeps a bounded number of tasks under way, and hands over their results in the order they were given. */
export class Pipeline {
  private readonly pending: (() => Promise<void>)[] = [];

  constructor(private readonly crew: Crew) {}

  /** Handles results until there is room for another task. */
  async room(): Promise<void> {
    while (this.pending.length >= TASKS_PER_THREAD * this.crew.threads) await this.pending.shift()!();
  }

  add<Kind extends TaskKind>(
    kind: Kind,
    task: TaskOf<Kind>,
    onResult: (result: ResultOf<Kind>) => void | Promise<void>,
  ): void {
    const result = this.crew.run(kind, task);
    // A failure is thrown when its turn comes, so that the first in input order is the one reported.
    result.catch(() => undefined);
    this.pending.push(async () => onResult(await result));
  }

  /** Calls `action` once the results of all tasks so far have been handled. */
  after(action: () => void): void {
    this.pending.push(() => Promise.resolve().then(action));
  }

  async drain(): Promise<void> {
    while (this.pending.length > 0) await this.pending.shift()!();
  }
}
