import os from 'node:os';
import path from 'node:path';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { Threads } from '../engine/port';

export interface ThreadOptions {
  /** The bundled worker. By default `worker.js` beside the running bundle. */
  workerPath?: string;
  /** Keeps released workers, with the code that they have compiled, for the next job. The process must be ended. */
  keepsWorkers?: boolean;
}

/** A worker's part in a job starts with the job's control integers, and ends with `null`. */
export type JobSwitch = Int32Array | null;

/** The workers that wait for a job. */
const idle = new Set<Worker>();

function create(runsScript: boolean, file = path.join(__dirname, 'worker.js')): Worker {
  // Piping a worker's output would open standard output as a stream, under the feet of a job that writes to it.
  const detached = { stdout: !runsScript, stderr: !runsScript };
  const worker = new Worker(file, { env: SHARE_ENV, execArgv: [], ...detached });
  const forget = (): boolean => idle.delete(worker);
  return worker.on('error', forget).on('exit', forget);
}

/** Starts a worker for the next job to take. The process must be ended. */
export function startSpareWorker(): void {
  if (os.availableParallelism() > 1) idle.add(create(false));
}

export function workerThreads({ workerPath, keepsWorkers }: ThreadOptions): Threads {
  return {
    available: os.availableParallelism(),
    start(control, { runsScript, onMessage, onEnd }) {
      const [kept] = runsScript ? [] : idle;
      const worker = kept ?? create(runsScript, workerPath);
      idle.delete(worker);
      const onError = (error: Error): void => onEnd(`failed (${error.message})`);
      const onExit = (code: number): void => onEnd(`ended with code ${code}`);
      worker.on('message', onMessage).on('error', onError).on('exit', onExit);
      worker.postMessage(control satisfies JobSwitch);
      return {
        post: (message) => worker.postMessage(message),
        terminate: () => worker.terminate(),
        release() {
          if (!keepsWorkers || runsScript) return void worker.terminate();
          worker.off('message', onMessage).off('error', onError).off('exit', onExit);
          worker.postMessage(null satisfies JobSwitch);
          idle.add(worker);
        },
      };
    },
  };
}
