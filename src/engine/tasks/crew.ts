import { setImmediate } from 'node:timers/promises';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { Disk } from '../disk';
import { SortError } from '../errors';
import type { Store, Stores } from '../merge/stores';
import { Lane } from './lane';
import {
  type Answer,
  type NumberedTask,
  type Order,
  type ResultOf,
  type Setup,
  STOPPED,
  type TaskKind,
  type TaskOf,
} from './task';

export interface CrewOptions {
  threads: number;
  /** A user's script may loop for ever, so it never runs on the thread that must hear of a cancel. */
  runsScript: boolean;
  workerPath: string;
  disk: Disk;
}

interface Waiter {
  resolve(result: never): void;
  reject(error: unknown): void;
}

/** The threads of one job. The calling thread is one of them, so that a small job needs no worker at all. */
export class Crew {
  private readonly control = new Int32Array(new SharedArrayBuffer(8));
  private readonly own: Lane;
  private readonly workers: Worker[] = [];
  /** What a worker that starts late has missed. */
  private readonly briefing: Order[] = [];
  private readonly offered: NumberedTask[] = [];
  private readonly waiters = new Map<number | symbol, Waiter>();
  private ownWork?: Promise<void>;
  private failure?: Error;
  private tasks = 0;

  constructor(private readonly options: CrewOptions) {
    this.own = new Lane(this.control, options.disk);
    if (options.runsScript) this.startWorkers();
  }

  get threads(): number {
    return this.options.threads;
  }

  get stores(): Stores {
    return this.own.stores;
  }

  /** Starts the other threads, unless they run already. */
  startWorkers(): void {
    const { threads, runsScript, workerPath } = this.options;
    while (this.workers.length < (runsScript ? threads : threads - 1)) {
      // Piping a worker's output would open standard output as a stream, under the feet of a job that writes to it.
      const detached = { stdout: !runsScript, stderr: !runsScript };
      const worker = new Worker(workerPath, { workerData: this.control, env: SHARE_ENV, execArgv: [], ...detached });
      worker.on('message', (answer: Answer) => this.settle(answer));
      worker.on('error', (error) => this.stop(this.workerDied(`failed (${error.message})`)));
      worker.on('exit', (code) => this.stop(this.workerDied(`ended with code ${code}`)));
      for (const order of this.briefing) worker.postMessage(order);
      this.workers.push(worker);
    }
  }

  brief(setup: Setup): void {
    this.own.setup = setup;
    this.announce({ kind: 'setup', setup });
  }

  /** Makes a memory chunk or a file known to all threads, and returns its id. */
  share(store: Store): number {
    const id = this.briefing.length;
    this.stores.set(id, store);
    this.announce({ kind: 'store', id, store });
    return id;
  }

  run<Kind extends TaskKind>(kind: Kind, task: TaskOf<Kind>): Promise<ResultOf<Kind>> {
    if (this.failure) return Promise.reject(this.failure);
    const numbered = { kind, id: this.tasks++, task } as NumberedTask;
    for (const worker of this.workers) worker.postMessage(numbered);
    if (!this.options.runsScript) {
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
  breathe(): Promise<void> {
    return this.unlessStopped(setImmediate());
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
    const idle = !this.failure && this.waiters.size === 0;
    this.stop(new SortError('cancelled', 'The job has ended.'));
    const ended = this.workers.map((worker) => worker.terminate());
    if (!idle) await Promise.all([this.ownWork, ...ended]);
  }

  private announce(order: Order): void {
    this.briefing.push(order);
    for (const worker of this.workers) worker.postMessage(order);
  }

  private async workOffers(): Promise<void> {
    while (this.offered.length > 0) {
      // Answers come in and new tasks go out first, so that no worker runs dry while this thread sorts.
      await setImmediate();
      let task = this.offered.shift();
      while (task && !this.own.claim(task)) task = this.offered.shift();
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
    return this.options.runsScript
      ? new SortError('script', `A thread that runs the partitioner script ${how}.`, { option: 'script' })
      : new SortError('internal', `A sorting thread ${how}. If memory ran out, try a smaller budget or fewer threads.`);
  }
}
