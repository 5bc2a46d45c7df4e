import { fork } from 'node:child_process';
import path from 'node:path';
import { createBirpc } from 'birpc';
import { type JobContext, SortError } from '../../engine';
import { GRACE_MS, type JobListener, type JobProcessApi, type RequestOf, type ResultOf, type TaskName } from './tasks';

function death(cause: string, stderr: string): SortError {
  const remedy = 'Its inputs are unchanged. If the machine ran out of memory, sort with less.';
  const lastWords = /^(?:FATAL ERROR|\w*Error): .*/m.exec(stderr)?.[0];
  return new SortError('internal', `The sorting process ended unexpectedly (${lastWords ?? cause}). ${remedy}`, {
    option: 'memory',
  });
}

/** Performs a task in a process of its own. It settles only once that process is gone, and its memory with it. */
export async function performInChild<Name extends TaskName>(
  name: Name,
  request: RequestOf<Name>,
  { signal, onEvent }: JobContext,
): Promise<ResultOf<Name>> {
  const child = fork(path.join(__dirname, 'job.js'), {
    // On the desktop `process.execPath` is Electron, and the host's own flags may claim a debugger's port.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let stderr = '';
  child.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-8192)));
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (exitCode, exitSignal) => resolve(exitSignal ?? `exit code ${exitCode}`));
  });
  const job = createBirpc<JobProcessApi, JobListener>(
    { onEvent: (event) => onEvent?.(event) },
    {
      eventNames: ['cancel'],
      timeout: -1,
      on: (receive) => child.on('message', receive),
      // A message that cannot be sent means that the process has died, which `close` reports.
      post: (message: object) => child.connected && child.send(message, () => {}),
    },
  );

  let killTimer: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    void job.cancel();
    killTimer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
  };
  const reply = job.perform(name, request).catch(() => undefined);
  if (signal?.aborted) cancel();
  else signal?.addEventListener('abort', cancel);

  const cause = await ended;
  signal?.removeEventListener('abort', cancel);
  clearTimeout(killTimer);
  job.$close();
  const outcome = await reply;
  if (outcome && 'result' in outcome) return outcome.result as ResultOf<Name>;
  if (signal?.aborted) throw new SortError('cancelled', 'The sort was cancelled.');
  throw outcome ? SortError.from(outcome.failure) : death(cause, stderr);
}
