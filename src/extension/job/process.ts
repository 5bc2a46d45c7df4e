// The entry point of the job process. It performs the extension host's tasks one at a time, and never outlives it.
import { createBirpc } from 'birpc';
import { type JobEvent, toFailure } from '../../engine';
import { nodePlatform } from '../../node/platform';
import { sendMergesAhead } from './long-report';
import { GRACE_MS, type JobProcessApi, type JobProcessListener, performTask } from './tasks';

const platform = nodePlatform({ keepsWorkers: true });
/** One is enough, because no task follows a cancelled one. */
const controller = new AbortController();

/** A job that does not stop in time is killed. If the host is gone too, the next job sweeps what it leaves. */
function cancel(): void {
  controller.abort();
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS);
}

function onEvent(event: JobEvent): void {
  // The log can have 100,000 lines, and the panel reads it from its file.
  if (event.kind !== 'log') void host.onEvent(event);
}

const api: JobProcessApi = {
  perform: (name, request) =>
    performTask(name, request, { platform, signal: controller.signal, onEvent })
      .then(
        (result) => ({ result: sendMergesAhead(result, (json) => void host.onMerge(json)) }),
        (error) => ({ failure: toFailure(error) }),
      )
      // The task's memory goes back to the system once the reply is on its way.
      .finally(() => setImmediate(() => globalThis.gc?.())),
  cancel,
};

const host = createBirpc<JobProcessListener, JobProcessApi>(api, {
  eventNames: ['onEvent', 'onMerge'],
  on: (receive) => process.on('message', receive),
  // With a callback, a host that has gone is no error: `disconnect` deals with it.
  post: (message: object) => process.send?.(message, undefined, undefined, () => {}),
});

for (const ending of ['disconnect', 'SIGINT', 'SIGTERM']) process.on(ending, cancel);
