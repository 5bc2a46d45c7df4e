import path from 'node:path';
import type * as vscode from 'vscode';
import {
  counted,
  type Job,
  type JobEvent,
  type JobOptions,
  type OptionName,
  parseOptions,
  PARTITION_OPTIONS,
  type Report,
  toFailure,
} from '../../../engine';
import { MIN_RECUT_BYTES } from '../../../engine/recut';
import type { Changes } from '../../../protocol';
import { showFailure } from '../../failure';
import { runTask, runWithProgress } from '../../job/run';
import { withScript } from '../../script';
import type { Origins } from '../../settings';
import type { Editors } from '../editors/editors';
import type { Entry, History, JobRequest } from '../history/history';
import { historyLimit, type Jobs } from '../history/jobs';
import type { OpenJob } from '../history/open-job';
import type { Attempt, Foreground } from '../panel/foreground';
import { areUnchanged, versionsOf, withCurrentInputs } from './current-inputs';
import { confirmForeignJob } from './foreign';
import { remediesFor } from './remedies';

/** Who started a job. A caller's failure rejects; a job from the panel leaves the focus there. */
export type Origin = 'user' | 'caller' | 'panel';

/** Runs jobs into the history, and brings jobs and folders into the panel. */
export class Runner {
  /** The URI of what the latest job read, also if it failed. */
  lastSource?: string;
  private lastFromPanel?: Attempt;

  constructor(
    private readonly history: History,
    private readonly jobs: Jobs,
    private readonly foreground: Foreground,
    private readonly editors: Editors,
    private readonly extensionUri: vscode.Uri,
  ) {}

  /** `earlier` is the job that this one repeats. With `mayCopy`, its parts are cut anew if that is all there is to do. */
  async run(request: JobRequest, origin: Origin, earlier?: OpenJob, mayCopy = false): Promise<Report | undefined> {
    const { panel } = this.foreground;
    this.lastSource = request.sources.at(0);
    if (origin !== 'panel') {
      panel.reveal({ focus: false });
      panel.showTab('overview');
    }
    const attempt = this.foreground.begin(request.title, { clearsJob: panel.job?.id !== earlier?.entry.id });
    if (origin === 'panel') {
      // A second Run Again means "this instead".
      this.lastFromPanel?.controller.abort();
      this.lastFromPanel = attempt;
    }
    let job: OpenJob;
    try {
      const checked = { ...request, options: parseOptions(request.options) };
      const current = origin === 'panel' ? await withCurrentInputs(checked, this.extensionUri) : checked;
      job = await this.sort(current, attempt, mayCopy ? earlier : undefined);
    } catch (error) {
      const retry = (changes: JobOptions = {}): Promise<unknown> =>
        this.run(changed(request, changes), 'panel', earlier);
      attempt.fail(error, remediesFor(toFailure(error), request, this.editors, retry), { notify: origin !== 'caller' });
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

  async runAgain(job: OpenJob, changes: Changes | JobOptions): Promise<void> {
    const before = job.request ?? (await confirmForeignJob(job));
    const request = before && changed(before, changes);
    const options = request && (await withScript(request.options));
    if (!options) return;
    const names = Object.keys(changes) as OptionName[];
    const areNewBoundaries = changes.partitioner === 'range' && names.every((name) => PARTITION_OPTIONS.includes(name));
    const isLarge = job.view.parts.reduce((sum, { bytes }) => sum + bytes, 0) >= MIN_RECUT_BYTES;
    await this.run({ ...request, options }, 'panel', job, areNewBoundaries && isLarge && !job.entry.folder);
  }

  /** Shows a job of the history, and its result in place of the one that was beside the panel. */
  async reopen(entry: Entry): Promise<OpenJob | undefined> {
    const job = await this.show(entry);
    if (job?.request) await this.editors.showResult(job, job.request.open, { focus: false });
    else await this.editors.closeResult();
    return job;
  }

  /** Shows a job of the history in the panel alone. */
  async show(entry: Entry): Promise<OpenJob | undefined> {
    const { panel } = this.foreground;
    const attempt = this.foreground.begin(entry.title, { clearsJob: panel.job?.id !== entry.id });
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
    if (!(await this.reopen(entry))) await history.remove(entry.id);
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

  private async sort(request: JobRequest, attempt: Attempt, earlier?: OpenJob): Promise<OpenJob> {
    const { title, inputs, options } = request;
    const onEvent = (event: JobEvent): void => {
      if (event.kind === 'reading') attempt.report({ phase: 'map', summary: event.summary });
      if (event.kind === 'progress') attempt.report({ phase: event.phase, fraction: event.fraction });
    };
    const id = await this.history.begin();
    try {
      const job = { inputs, options, output: { kind: 'parts', dir: this.history.outputOf({ id }) } } as const;
      const settings = { title: `Sorting ${title}`, signal: attempt.controller.signal, onEvent };
      const stamped = { ...request, versions: await versionsOf(inputs) };
      const isSame = earlier?.request && areUnchanged(stamped, earlier.request);
      const copied = isSame ? await runTask('recut', onPartsOf(earlier, job), settings) : undefined;
      const report = copied ?? (await runWithProgress(job, settings));
      const entry = await this.history.finish(id, { title, detail: describe(report, options) }, stamped);
      return await this.jobs.open(entry, undefined, { report, request: stamped });
    } catch (error) {
      await this.history.remove(id);
      throw error;
    }
  }
}

/** The options are checked only when the job runs, so that a bad one is that job's failure. */
function changed(request: JobRequest, changes: Changes | JobOptions): JobRequest {
  const origins: Origins = { ...request.origins };
  const options: Record<string, unknown> = { ...request.options };
  for (const [name, value] of Object.entries(changes)) {
    if (JSON.stringify(value ?? undefined) !== JSON.stringify(options[name])) origins[name as OptionName] = 'panel';
    options[name] = value ?? undefined;
  }
  return { ...request, options, origins };
}

function onPartsOf({ folder }: OpenJob, job: Job): Job {
  return { ...job, inputs: [{ kind: 'file', path: folder.dir }] };
}

/** What tells one run of a file from another. */
function describe({ records, parts, options, boundaries }: Report, given: JobOptions): string {
  const at = options.partitioner === 'range' ? ` at ${boundaries.slice(0, 8).join(', ').slice(0, 200)}` : '';
  const { keys, hashField, spreadHotKeys, unique, mergeFactor, memory, reduceBufferPercent } = given;
  return [
    counted(records.written, 'record'),
    counted(parts.length, 'part'),
    `${options.partitioner}${at}`,
    options.partitioner === 'hash' && hashField !== undefined && `of ${hashField}`,
    spreadHotKeys && 'hot keys spread',
    keys?.length && `by ${keys.join(', ')}`,
    unique && 'unique',
    given.count && 'counted',
    given.top && `top ${given.top}`,
    given.shuffle && `shuffled with seed ${options.seed}`,
    mergeFactor !== undefined && `merge factor ${mergeFactor}`,
    memory !== undefined && `memory ${memory}`,
    reduceBufferPercent !== undefined && `reduce buffer ${reduceBufferPercent}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
