// The entry point of a worker thread.
import { parentPort, workerData } from 'node:worker_threads';
import { useTimeLimit } from '../engine/port';
import { serveTasks } from '../engine/worker';
import { nodePlatform } from './platform';

const platform = nodePlatform();
useTimeLimit(platform.timeLimit);
const port = parentPort!;
port.on(
  'message',
  serveTasks(workerData as Int32Array, platform, (answer) => port.postMessage(answer)),
);
