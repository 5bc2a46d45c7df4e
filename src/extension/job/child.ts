import { type ChildProcess, fork } from 'node:child_process';
import path from 'node:path';
import { type BirpcReturn, createBirpc } from 'birpc';
import { type JobContext, type MergeReport, SortError } from '../../engine';
import { withMerges } from './long-report';
import {
  GRACE_MS,
  type JobProcessApi,
  type JobProcessListener,
  type Outcome,
  type RequestOf,
  type ResultOf,
  type TaskName,
} from './tasks';

/** How long a process waits for another task. */
const IDLE_MS = 60_000;

/** The process that performed the last task, with its threads and their compiled code. */
let idle: { child: JobProcess; timer: NodeJS.Timeout } | undefined;

function death(cause: string, stderr: string): SortError {
  const remedy = 'Its inputs are unchanged. If the machine ran out of memory, sort with less.';
  const lastWords = /^(?:FATAL ERROR|\w*Error): .*/m.exec(stderr)?.[0];
  return new SortError('internal', `The sorting process ended unexpectedly (${lastWords ?? cause}). ${remedy}`, {
    option: 'memory',
  });
}

class JobProcess {
  /** Resolves to the cause, once the process is gone. */
  readonly ended: Promise<string>;
  stderr = '';
  private readonly child: ChildProcess;
  private readonly api: BirpcReturn<JobProcessApi, JobProcessListener>;
  private onEvent: JobContext['onEvent'];
  private readonly merges: MergeReport[] = [];

  constructor() {
    const child = (this.child = fork(path.join(__dirname, 'job.js'), {
      // On the desktop `process.execPath` is Electron, and the host's own flags may claim a debugger's port.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: ['--expose-gc'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    }));
    child.stderr?.on('data', (chunk: Buffer) => (this.stderr = (this.stderr + chunk.toString()).slice(-8192)));
    this.api = createBirpc<JobProcessApi, JobProcessListener>(
      {
        onEvent: (event) => this.onEvent?.(event),
        onMerge: (json) => void this.merges.push(JSON.parse(json) as MergeReport),
      },
      {
        eventNames: ['cancel'],
        timeout: -1,
        on: (receive) => child.on('message', receive),
        // A message that cannot be sent means that the process has died, which `close` reports.
        post: (message: object) => child.connected && child.send(message, () => {}),
      },
    );
    this.ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('close', (exitCode, exitSignal) => resolve(exitSignal ?? `exit code ${exitCode}`));
    }).finally(() => this.api.$close());
  }

  get isAlive(): boolean {
    return this.child.connected;
  }

  /** Resolves to nothing if the process ends first. */
  async perform(
    name: TaskName,
    request: RequestOf<TaskName>,
    { signal, onEvent }: JobContext,
  ): Promise<Outcome | undefined> {
    let killTimer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      void this.api.cancel();
      killTimer = setTimeout(() => void this.end(), GRACE_MS);
    };
    this.onEvent = onEvent;
    const reply = this.api.perform(name, request).catch(() => undefined);
    if (signal?.aborted) cancel();
    else signal?.addEventListener('abort', cancel);
    const outcome = await reply;
    signal?.removeEventListener('abort', cancel);
    clearTimeout(killTimer);
    this.onEvent = undefined;
    const merges = this.merges.splice(0);
    return outcome && 'result' in outcome ? { result: withMerges(outcome.result, merges) } : outcome;
  }

  end(): Promise<string> {
    this.child.kill('SIGKILL');
    return this.ended;
  }
}

function takeIdle(): JobProcess | undefined {
  const child = idle?.child;
  clearTimeout(idle?.timer);
  idle = undefined;
  return child?.isAlive ? child : undefined;
}

/** Leaves a process to wait for the next task, in place of any other that waits. */
function keep(child: JobProcess): void {
  const endIdle = (): void => void takeIdle()?.end();
  endIdle();
  idle = { child, timer: setTimeout(endIdle, IDLE_MS) };
}

/** What a user's code has done to its process must not reach a later job. */
function mayRunScript(name: TaskName, request: RequestOf<TaskName>): boolean {
  return name === 'preview' || ('options' in request && 'script' in request.options && Boolean(request.options.script));
}

/** Performs a task in a job process. Only one that succeeds is kept: any other is gone when this settles. */
export async function performInChild<Name extends TaskName>(
  name: Name,
  request: RequestOf<Name>,
  context: JobContext,
): Promise<ResultOf<Name>> {
  const child = takeIdle() ?? new JobProcess();
  const outcome = await child.perform(name, request, context);
  const isCancelled = context.signal?.aborted;
  if (outcome && 'result' in outcome) {
    if (isCancelled || mayRunScript(name, request)) await child.end();
    else keep(child);
    return outcome.result as ResultOf<Name>;
  }
  const cause = await child.end();
  if (isCancelled) throw new SortError('cancelled', 'The sort was cancelled.');
  throw outcome ? SortError.from(outcome.failure) : death(cause, child.stderr);
}
