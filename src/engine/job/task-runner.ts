import { useByteRoutines } from '../base/bytes';
import { toFailure } from '../base/errors';
import type { Platform } from '../platform/platform';
import { Stores } from '../runs/stores';
import { copyStretch } from './copy-stretch';
import { createWorker, type TaskWorker } from './task-worker';
import type { Answer, NumberedTask, Setup, ToThread } from './tasks';
import { NEXT_TASK, STOPPED } from './turns';

/** One thread's share of a job. Every runner is offered every task, in order, and the first that is free takes it. */
export class TaskRunner {
  readonly stores: Stores;
  private setup?: Setup;
  private worker?: TaskWorker;

  constructor(
    private readonly control: Int32Array,
    private readonly platform: Platform,
  ) {
    useByteRoutines(platform.byteRoutines);
    this.stores = new Stores(platform.files);
  }

  /** Takes note of a message, and returns whether it is a task that this thread has claimed. */
  receive(message: ToThread): message is NumberedTask {
    if (message.kind === 'setup') [this.setup, this.worker] = [message.setup, undefined];
    else if (message.kind === 'store') this.stores.set(message.id, message.store);
    else if (!Atomics.load(this.control, STOPPED)) {
      return Atomics.compareExchange(this.control, NEXT_TASK, message.id, message.id + 1) === message.id;
    }
    return false;
  }

  /** Never rejects. Call it again only when it has settled: the buffers are shared between tasks. */
  async answer(numbered: NumberedTask): Promise<Answer> {
    const { id } = numbered;
    try {
      if (numbered.kind === 'copy') return { id, result: copyStretch(numbered.task, this.platform) };
      const worker = (this.worker ??= await createWorker(this.setup!, this.stores, this.platform, this.control));
      return { id, result: await worker.perform(numbered) };
    } catch (error) {
      return { id, failure: toFailure(error) };
    }
  }
}

/** Feeds a worker thread's runner with the messages that the returned function is given. */
export function serveTasks(
  control: Int32Array,
  platform: Platform,
  post: (answer: unknown) => void,
): (message: unknown) => void {
  const runner = new TaskRunner(control, platform);
  let busy = Promise.resolve();
  return (unknown) => {
    const message = unknown as ToThread;
    busy = busy.then(async () => (runner.receive(message) ? post(await runner.answer(message)) : undefined));
  };
}
