import * as vscode from 'vscode';
import {
  type Job,
  type JobEvent,
  type Phase,
  type Report,
  resolvePartitioning,
  SortError,
  toFailure,
} from '../../engine';
import { isWeb } from '../environment';
import { withoutLinks } from '../plain-text';
import { platform } from '../platform';
import { resolvePaths } from '../settings';
import { sweepStaged } from '../storage';
import { withoutUntrusted } from '../trust';
import { needsDesktop } from '../web-limits';
import { performInChild } from './child';
import { fitsHost } from './fits-host';
import { performTask, type RequestOf, type ResultOf, type TaskName } from './tasks';

export interface RunSettings {
  /** Of the progress notification. */
  title: string;
  signal?: AbortSignal;
  onEvent?: (event: JobEvent) => void;
}

type Progress = Extract<JobEvent, { kind: 'progress' }>;

/** Work that ends sooner shows no notification, which would only flash. */
const QUIET_MS = 250;

const PHASES: Record<Phase, string> = {
  map: 'reading',
  partition: 'partitioning',
  merge: 'merging',
  commit: 'finishing',
};

const running = new Map<AbortController, Promise<unknown>>();

/** Runs a job under the workspace's trust. It rejects with a `SortError`, and shows none itself. */
export async function runWithProgress(job: Job, settings: RunSettings): Promise<Report> {
  const allowed = { ...job, options: resolvePaths(withoutUntrusted(job.options)) };
  if (isWeb && resolvePartitioning(allowed.options).partitioner === 'script') {
    throw new SortError('script', needsDesktop('A partitioner script').message, { option: 'script' });
  }
  return runTask('sort', allowed, { ...settings, inHost: await fitsHost(allowed) });
}

/** Performs a task with a progress notification and Cancel: in the job process, unless it is small enough for `inHost`. */
export async function runTask<Name extends TaskName>(
  name: Name,
  request: RequestOf<Name>,
  { title, signal, onEvent, inHost = false }: RunSettings & { inHost?: boolean },
): Promise<ResultOf<Name>> {
  const controller = new AbortController();
  let latest: Progress | undefined;
  let show: ((progress: Progress) => void) | undefined;
  const context = {
    platform,
    signal: signal ? AbortSignal.any([signal, controller.signal]) : controller.signal,
    onEvent: (event: JobEvent): void => {
      if (event.kind === 'progress') {
        latest = event;
        show?.(event);
      }
      onEvent?.(event);
    },
  };
  const work = inHost ? performTask(name, request, context) : performInChild(name, request, context);
  const ended = work.catch(() => ('output' in request ? sweepStaged(request.output) : undefined));
  running.set(controller, ended);

  const timer = setTimeout(() => {
    const options = { location: vscode.ProgressLocation.Notification, title: withoutLinks(title), cancellable: true };
    void vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => controller.abort());
      show = progressShower(progress);
      if (latest) show(latest);
      return ended;
    });
  }, QUIET_MS);

  try {
    return await work;
  } catch (error) {
    throw SortError.from(toFailure(error));
  } finally {
    clearTimeout(timer);
    await ended;
    running.delete(controller);
  }
}

/** Cancels all work, and waits until it has cleaned up. */
export async function cancelAll(): Promise<void> {
  for (const controller of running.keys()) controller.abort();
  await Promise.all(running.values());
}

function progressShower(progress: vscode.Progress<{ message: string; increment?: number }>): (event: Progress) => void {
  let shownPercent = 0;
  return (event) => {
    if (event.fraction === undefined) return progress.report({ message: PHASES[event.phase] });
    const percent = Math.max(shownPercent, Math.floor(100 * event.fraction));
    progress.report({ message: `${PHASES[event.phase]}, ${percent}%`, increment: percent - shownPercent });
    shownPercent = percent;
  };
}
