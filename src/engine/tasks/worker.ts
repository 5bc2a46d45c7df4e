// The entry point of a worker thread: one lane, fed by messages.
import { parentPort, workerData } from 'node:worker_threads';
import { nodeDisk } from '../disk';
import { Lane } from './lane';
import type { Order } from './task';

const port = parentPort!;
const lane = new Lane(workerData as Int32Array, nodeDisk);

async function obey(order: Order): Promise<void> {
  if (order.kind === 'setup') lane.setup = order.setup;
  else if (order.kind === 'store') lane.stores.set(order.id, order.store);
  else if (lane.claim(order)) port.postMessage(await lane.answer(order));
}

let busy = Promise.resolve();
port.on('message', (order: Order) => {
  busy = busy.then(() => obey(order));
});
