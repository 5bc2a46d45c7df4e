// The entry point of the job process. It performs one task for the extension host, and never outlives it.
import { toFailure } from '../../engine/errors';
import type { JobEvent } from '../../engine/job';
import { type FromJob, GRACE_MS, type ToJob } from './messages';
import { toPieces } from './pieces';
import { performTask } from './tasks';

function send(message: FromJob, onSent?: () => void): void {
  // With a callback, a host that has gone is no error: `disconnect` deals with it.
  process.send?.(message, undefined, undefined, () => onSent?.());
}

async function serve({ name, request }: Extract<ToJob, { kind: 'start' }>, signal: AbortSignal): Promise<void> {
  const onEvent = (event: JobEvent): void => {
    // The log can have 100,000 lines, and the panel reads it from its file.
    if (event.kind !== 'log') send({ kind: 'event', event });
  };
  const outcome = await performTask(name, request, { signal, onEvent }).then(
    (result): FromJob => {
      const { pieces, rest } = toPieces(result);
      for (const piece of pieces) send({ kind: 'piece', piece });
      return { kind: 'done', rest };
    },
    (error): FromJob => ({ kind: 'failed', failure: toFailure(error) }),
  );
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
