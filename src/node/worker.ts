// The entry point of a worker thread.
import { parentPort, workerData } from 'node:worker_threads';
import { serveTasks } from '../engine/worker';
import { nodePlatform } from './platform';

const port = parentPort!;
port.on(
  'message',
  serveTasks(workerData as Int32Array, nodePlatform(), (answer) => port.postMessage(answer)),
);
