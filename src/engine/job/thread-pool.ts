import { SortError } from '../base/errors';
import type { Platform, Thread } from '../platform/platform';
import type { Store, Stores } from '../runs/stores';
import { TaskRunner } from './task-runner';
import type { Answer, NumberedTask, ResultOf, TaskKind, TaskOf, ToThread } from './tasks';
import { STOPPED } from './turns';

/** Enough that a worker finds its next task waiting while the main thread is busy with one of its own. */
const TASKS_PER_THREAD = 3;

interface Waiter {
  resolve(result: never): void;
  reject(error: unknown): void;
}

/** The threads of one job. The calling thread is one of them, so that a small job needs no worker at all. */
export class ThreadPool {
  private readonly control: Int32Array;
  private readonly own: TaskRunner;
  /** A user's script may loop for ever, so it stays off the thread that must hear of a cancel. */
  private readonly onlyWorkers: boolean;
  private readonly workers: Thread[] = [];
  /** What a worker that starts late has missed. */
  private readonly briefing: ToThread[] = [];
  private readonly offered: NumberedTask[] = [];
  private readonly waiters = new Map<number | symbol, Waiter>();
  private ownWork?: Promise<void>;
  private failure?: Error;
  private signal?: AbortSignal;
  private readonly cancel = (): void => this.stop(new SortError('cancelled', 'The job was cancelled.'));
  private tasks = 0;

  constructor(
    private readonly platform: Platform,
    readonly threads: number,
    runsScript: boolean,
  ) {
    this.control = new Int32Array(this.newMemory(8));
    this.own = new TaskRunner(this.control, platform);
    this.onlyWorkers = runsScript && platform.threads !== undefined;
    if (this.onlyWorkers) this.startWorkers();
  }

  get stores(): Stores {
    return this.own.stores;
  }

  /** Memory that all of the pool's threads can reach. */
  newMemory(bytes: number): ArrayBufferLike {
    return this.platform.threads ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
  }

  /** Starts the other threads, unless they run already. */
  startWorkers(): void {
    const { threads } = this.platform;
    while (threads && this.workers.length < this.threads - Number(!this.onlyWorkers)) {
      const worker = threads.start(this.control, {
        runsScript: this.onlyWorkers,
        onMessage: (answer) => this.settle(answer as Answer),
        onEnd: (how) => this.stop(this.workerDied(how)),
      });
      for (const message of this.briefing) worker.post(message);
      this.workers.push(worker);
    }
  }

  /** Tells all threads, also those that start later. */
  announce(message: Exclude<ToThread, NumberedTask>): void {
    this.briefing.push(message);
    this.own.receive(message);
    for (const worker of this.workers) worker.post(message);
  }

  /** Makes a memory chunk or a file known to all threads, and returns its id. */
  share(store: Store): number {
    const id = this.briefing.length;
    this.announce({ kind: 'store', id, store });
    return id;
  }

  run<Kind extends TaskKind>(kind: Kind, task: TaskOf<Kind>): Promise<ResultOf<Kind>> {
    if (this.failure) return Promise.reject(this.failure);
    const numbered = { kind, id: this.tasks++, task } as NumberedTask;
    for (const worker of this.workers) worker.post(numbered);
    if (!this.onlyWorkers) {
      this.offered.push(numbered);
      this.ownWork ??= this.workOffers();
    }
    return new Promise((resolve, reject) => this.waiters.set(numbered.id, { resolve, reject }));
  }

  /** Settles as `work` does, or rejects as soon as the job stops. */
  unlessStopped<Result>(work: Promise<Result>): Promise<Result> {
    const ticket = Symbol();
    return new Promise<Result>((resolve, reject) => {
      if (this.failure) reject(this.failure);
      this.waiters.set(ticket, { resolve, reject });
      work.then(resolve, reject);
    }).finally(() => this.waiters.delete(ticket));
  }

  /** Lets messages and signals in, in the middle of long work on this thread. */
  pause(): Promise<void> {
    return this.unlessStopped(this.platform.pause());
  }

  stopOn(signal: AbortSignal | undefined): void {
    this.signal = signal;
    signal?.addEventListener('abort', this.cancel);
    if (signal?.aborted) this.cancel();
  }

  /** Fails all waiting and later tasks. The first reason wins. */
  stop(reason: Error): void {
    this.failure ??= reason;
    Atomics.store(this.control, STOPPED, 1);
    for (const waiter of this.waiters.values()) waiter.reject(this.failure);
    this.waiters.clear();
  }

  /** Resolves when no thread will touch the job's files again. */
  async close(): Promise<void> {
    this.signal?.removeEventListener('abort', this.cancel);
    const idle = !this.failure && this.waiters.size === 0;
    this.stop(new SortError('cancelled', 'The job has ended.'));
    if (idle) for (const worker of this.workers) worker.release();
    else await Promise.all([this.ownWork, ...this.workers.map((worker) => worker.terminate())]);
  }

  private async workOffers(): Promise<void> {
    while (this.offered.length > 0) {
      // Answers come in and new tasks go out first, so that no worker runs dry while this thread sorts.
      await this.platform.pause();
      let task = this.offered.shift();
      while (task && !this.own.receive(task)) task = this.offered.shift();
      if (task) this.settle(await this.own.answer(task));
    }
    this.ownWork = undefined;
  }

  private settle(answer: Answer): void {
    const waiter = this.waiters.get(answer.id);
    this.waiters.delete(answer.id);
    if ('result' in answer) waiter?.resolve(answer.result as never);
    else waiter?.reject(SortError.from(answer.failure));
  }

  private workerDied(how: string): SortError {
    return this.onlyWorkers
      ? new SortError('script', `A thread that runs the partitioner script ${how}.`, { option: 'script' })
      : new SortError('internal', `A sorting thread ${how}. If memory ran out, try a smaller budget or fewer threads.`);
  }
}

/** Keeps a bounded number of tasks under way, and hands over their results in the order they were given. */
export class Pipeline {
  private readonly pending: (() => Promise<void>)[] = [];

  constructor(private readonly pool: ThreadPool) {}

  /** Handles results until there is room for another task. */
  async room(): Promise<void> {
    while (this.pending.length >= TASKS_PER_THREAD * this.pool.threads) await this.pending.shift()!();
  }

  add<Kind extends TaskKind>(
    kind: Kind,
    task: TaskOf<Kind>,
    onResult: (result: ResultOf<Kind>) => void | Promise<void>,
  ): void {
    const result = this.pool.run(kind, task);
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
