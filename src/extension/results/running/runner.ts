import path from 'node:path';
import {
  counted,
  type Failure,
  type JobEvent,
  type JobOptions,
  parseOptions,
  type Report,
  toFailure,
} from '../../../engine';
import type { Changes } from '../../../protocol';
import { offersFor, showFailure } from '../../failure';
import { runWithProgress } from '../../job/run';
import { withScript } from '../../script';
import { openSetting } from '../../settings';
import type { Editors } from '../editors/editors';
import { locate, revealPlace } from '../editors/places';
import type { Entry, History, JobRequest } from '../history/history';
import { historyLimit, type Jobs } from '../history/jobs';
import type { OpenJob } from '../history/open-job';
import type { Attempt, Foreground, Remedies } from '../panel/foreground';
import { withCurrentInputs } from './current-inputs';
import { confirmForeignJob } from './foreign';

/** Who started a job. A caller's failure rejects; a job from the panel leaves the focus there. */
export type Origin = 'user' | 'caller' | 'panel';

/** Runs jobs into the history, and brings jobs and folders into the panel. */
export class Runner {
  private lastFromPanel?: Attempt;

  constructor(
    private readonly history: History,
    private readonly jobs: Jobs,
    private readonly foreground: Foreground,
    private readonly editors: Editors,
  ) {}

  async run(request: JobRequest, origin: Origin): Promise<Report | undefined> {
    const { panel } = this.foreground;
    if (origin !== 'panel') {
      panel.reveal({ focus: false });
      panel.showTab('overview');
    }
    const attempt = this.foreground.begin(request.title, { clearsJob: origin !== 'panel' });
    if (origin === 'panel') {
      // A second Run Again means "this instead".
      this.lastFromPanel?.controller.abort();
      this.lastFromPanel = attempt;
    }
    let job: OpenJob;
    try {
      job = await this.sort(origin === 'panel' ? await withCurrentInputs(request) : request, attempt);
    } catch (error) {
      attempt.fail(error, this.remediesFor(toFailure(error), request), { notify: origin !== 'caller' });
      if (origin === 'caller') throw error;
      return undefined;
    }
    if (attempt.isCurrent) panel.showJob(job.view);
    attempt.succeed();
    // The job has succeeded, whatever becomes of these.
    await this.editors.showResult(job, request.open, { focus: origin !== 'panel' }).catch(showFailure);
    await this.trimHistory().catch(showFailure);
    return job.report;
  }

  async runAgain(job: OpenJob, changes: Changes): Promise<void> {
    const request = job.entry.folder ? await confirmForeignJob(job) : await this.history.request(job.entry.id);
    const options = request && (await withScript(parseOptions({ ...request.options, ...changes })));
    if (options) await this.run({ ...request, options }, 'panel');
  }

  /** Shows a job of the history. */
  async show(entry: Entry): Promise<OpenJob | undefined> {
    const { panel } = this.foreground;
    const attempt = this.foreground.begin(entry.title);
    const onProgress = (fraction: number): void => attempt.report({ phase: 'survey', fraction });
    const watch = { signal: attempt.controller.signal, onProgress };
    try {
      // A folder of the user's may have changed since it was last shown.
      const job = await (entry.folder ? this.jobs.open(entry, watch) : this.jobs.get(entry.id));
      if (attempt.isCurrent) panel.showJob(job.view);
      attempt.succeed();
      return job;
    } catch (error) {
      if (attempt.isCurrent) panel.showJob(undefined);
      attempt.fail(error, { choices: [] }, { notify: true });
      return undefined;
    }
  }

  /** Shows a folder of parts, and adds it to the history. */
  async openFolder(folder: string): Promise<void> {
    const { history } = this;
    const known = (await history.list()).find((entry) => entry.folder === folder);
    const about = { title: path.basename(folder), detail: folder, folder };
    const entry = await history.finish(known?.id ?? (await history.begin()), about);
    if (!(await this.show(entry))) await history.remove(entry.id);
    await this.trimHistory();
  }

  /** Tells the panel what is in the history, and takes what has left it off the screen. */
  async refreshHistory(): Promise<void> {
    const { panel } = this.foreground;
    const entries = await this.history.list();
    const items = entries.map((entry) => ({ ...entry, canRun: entry.folder === undefined }));
    panel.showHistory(items, historyLimit());
    const shown = panel.job?.id;
    if (shown && !(await this.history.entry(shown)) && panel.job?.id === shown) panel.showJob(undefined);
    await this.editors.closeThose(async (id) => !(await this.history.entry(id)));
  }

  private async trimHistory(): Promise<void> {
    await this.history.trim(historyLimit(), this.foreground.panel.job?.id);
    await this.refreshHistory();
  }

  private async sort(request: JobRequest, attempt: Attempt): Promise<OpenJob> {
    const { title, inputs, options } = request;
    const onEvent = (event: JobEvent): void => {
      if (event.kind === 'reading') attempt.report({ phase: 'map', summary: event.summary });
      if (event.kind === 'progress') attempt.report({ phase: event.phase, fraction: event.fraction });
    };
    const id = await this.history.begin();
    try {
      const job = { inputs, options, output: { kind: 'parts', dir: this.history.outputOf({ id }) } } as const;
      const report = await runWithProgress(job, {
        title: `Sorting ${title}`,
        signal: attempt.controller.signal,
        onEvent,
      });
      const entry = await this.history.finish(id, { title, detail: describe(report) }, request);
      return await this.jobs.open(entry, undefined, report);
    } catch (error) {
      await this.history.remove(id);
      throw error;
    }
  }

  private remediesFor(failure: Failure, request: JobRequest): Remedies {
    const retry = (label: string, changes?: JobOptions): Remedies['choices'][number] => ({
      label,
      retry: () => this.run({ ...request, options: parseOptions({ ...request.options, ...changes }) }, 'panel'),
    });
    const { place, option } = failure;
    const offers = offersFor(failure).map(({ title, options }) => retry(title, options));
    // With an option at fault, the same job would only fail again. A script, though, may have been edited.
    const otherwise =
      option && failure.code !== 'script'
        ? { label: 'Open Setting', retry: () => openSetting(option) }
        : retry('Run Again');
    const canReveal = place && locate(place, request);
    return {
      choices: [...offers, otherwise],
      reveal: canReveal && (() => revealPlace(this.editors, place, request)),
    };
  }
}

function describe({ records, parts, options, boundaries }: Report): string {
  const at = options.partitioner === 'range' ? ` at ${boundaries.slice(0, 8).join(', ').slice(0, 200)}` : '';
  return `${counted(records.written, 'record')} · ${counted(parts.length, 'part')} · ${options.partitioner}${at}`;
}
