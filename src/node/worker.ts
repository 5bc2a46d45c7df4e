// The entry point of a worker thread.
import { parentPort } from 'node:worker_threads';
import { useTimeLimit } from '../engine/port';
import { serveTasks } from '../engine/worker';
import { nodePlatform } from './platform';

const platform = nodePlatform();
useTimeLimit(platform.timeLimit);
const port = parentPort!;
let serve: ((message: unknown) => void) | undefined;

port.on('message', (message: unknown) => {
  if (message instanceof Int32Array) serve = serveTasks(message, platform, (answer) => port.postMessage(answer));
  else if (message !== null) serve?.(message);
  else {
    serve = undefined;
    // The job's shared memory is freed only when every thread has collected it, which an idle thread never would.
    setImmediate(() => globalThis.gc?.());
  }
});
