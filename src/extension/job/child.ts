import { fork } from 'node:child_process';
import path from 'node:path';
import { SortError } from '../../engine/errors';
import type { JobContext } from '../../engine/job';
import { type FromJob, GRACE_MS, type ToJob } from './messages';
import { Assembler } from './pieces';
import type { RequestOf, ResultOf, TaskName } from './tasks';

function death(cause: string, stderr: string): SortError {
  const remedy = 'Its inputs are unchanged. If the machine ran out of memory, sort with less.';
  const lastWords = /^(?:FATAL ERROR|\w*Error): .*/m.exec(stderr)?.[0];
  return new SortError('internal', `The sorting process ended unexpectedly (${lastWords ?? cause}). ${remedy}`, {
    option: 'memory',
  });
}

/** Performs a task in a process of its own. It settles only once that process is gone, and its memory with it. */
export function performInChild<Name extends TaskName>(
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
  // A message that cannot be sent means that the process has died, which `close` reports.
  const send = (message: ToJob): unknown => child.connected && child.send(message, () => {});

  const result = new Assembler();
  let stderr = '';
  let outcome: Extract<FromJob, { kind: 'done' | 'failed' }> | undefined;
  let killTimer: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    send({ kind: 'cancel' });
    killTimer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
  };

  return new Promise<ResultOf<Name>>((resolve, reject) => {
    child.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-8192)));
    child.on('message', (message: FromJob) => {
      if (message.kind === 'event') onEvent?.(message.event);
      else if (message.kind === 'piece') result.add(message.piece);
      else outcome = message;
    });
    child.on('error', (error) => reject(death(error.message, stderr)));
    child.on('close', (exitCode, exitSignal) => {
      if (outcome?.kind === 'done') resolve(result.finish(outcome.rest) as ResultOf<Name>);
      else if (signal?.aborted) reject(new SortError('cancelled', 'The sort was cancelled.'));
      else reject(outcome ? SortError.from(outcome.failure) : death(exitSignal ?? `exit code ${exitCode}`, stderr));
    });
    send({ kind: 'start', name, request });
    if (signal?.aborted) cancel();
    else signal?.addEventListener('abort', cancel);
  }).finally(() => {
    signal?.removeEventListener('abort', cancel);
    clearTimeout(killTimer);
  });
}
