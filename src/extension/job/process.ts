// The entry point of the job process. It performs one task for the extension host, and never outlives it.
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { toFailure } from '../../engine/errors';
import type { JobEvent } from '../../engine/job';
import { type FromJob, GRACE_MS, type ToJob } from './messages';
import { performTask } from './tasks';

/** A job with a thousand parts logs thousands of lines. Sent in batches, they cost the host little. */
const BATCH_MS = 30;

function send(message: FromJob, onSent?: () => void): void {
  // With a callback, a host that has gone is no error: `disconnect` deals with it.
  process.send?.(message, undefined, undefined, () => onSent?.());
}

async function serve({ name, request }: Extract<ToJob, { kind: 'start' }>, signal: AbortSignal): Promise<void> {
  if ('script' in request.options) new Worker(__filename, { workerData: process.ppid }).unref();

  const events: JobEvent[] = [];
  const flush = (): void => {
    if (events.length > 0) send({ kind: 'events', events: events.splice(0) });
  };
  setInterval(flush, BATCH_MS);

  const outcome = await performTask(name, request, { signal, onEvent: (event) => events.push(event) }).then(
    (result): FromJob => ({ kind: 'done', result }),
    (error): FromJob => ({ kind: 'failed', failure: toFailure(error) }),
  );
  flush();
  send(outcome, () => process.exit());
}

/** A user's script may hold the main thread for ever, and then only another thread can notice that the host is gone. */
function dieWith(hostPid: number): void {
  setInterval(() => {
    try {
      process.kill(hostPid, 0);
    } catch {
      setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS);
    }
  }, GRACE_MS);
}

if (isMainThread) {
  const controller = new AbortController();
  process.on('message', (message: ToJob) => {
    if (message.kind === 'start') void serve(message, controller.signal);
    else controller.abort();
  });
  for (const ending of ['disconnect', 'SIGINT', 'SIGTERM']) process.on(ending, () => controller.abort());
} else {
  dieWith(workerData as number);
}
