// The entry point of the job process. It performs one task for the extension host, and never outlives it.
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

const controller = new AbortController();

/** A job that does not stop in time is killed. If the host is gone too, the next job sweeps what it leaves. */
function stop(): void {
  controller.abort();
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS);
}

process.on('message', (message: ToJob) => (message.kind === 'start' ? void serve(message, controller.signal) : stop()));
for (const ending of ['disconnect', 'SIGINT', 'SIGTERM']) process.on(ending, stop);
