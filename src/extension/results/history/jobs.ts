import path from 'node:path';
import * as vscode from 'vscode';
import {
  type JobOptions,
  OPTIONS,
  PARTITION_OPTIONS,
  type Report,
  REPORT_FILE,
  sizeInBytes,
  SortError,
} from '../../../engine';
import { openFolder, type OpenFolderOptions } from '../../../engine/browse';
import { runTask } from '../../job/run';
import { platform } from '../../platform';
import { jobOptions } from '../../settings';
import { hold, release, sizeOfFile } from '../../storage';
import { guardedSetting } from '../../trust';
import type { Entry, History, JobRequest } from './history';
import { OpenJob } from './open-job';

/** An open job holds its report and its parts' indexes. */
const MAX_OPEN_JOBS = 4;
/** The host reads and checks this much in about 20 ms. */
const HOST_REPORT_BYTES = 2 ** 19;

/** How the settings would read parts that have no report. Saved keys apply; what shapes or drops records does not. */
export function readingSettings(): JobOptions {
  return jobOptions(undefined, {}, [
    ...PARTITION_OPTIONS,
    'unique',
    'keep',
    'count',
    'top',
    'shuffle',
    'seed',
    'tempDir',
  ]);
}

export function historyLimit(): number {
  const settings = vscode.workspace.getConfiguration('totalSort');
  const { data: limit } = OPTIONS.memory.schema.safeParse(guardedSetting('historyLimit'));
  return sizeInBytes(limit ?? String(settings.inspect('historyLimit')?.defaultValue));
}

/** Opens the jobs of the history, and keeps the last few open. */
export class Jobs {
  private readonly recent = new Map<string, OpenJob>();

  constructor(private readonly history: History) {}

  async get(id: string, watch?: Omit<OpenFolderOptions, 'options'>): Promise<OpenJob> {
    const entry = await this.history.entry(id);
    if (!entry) throw new SortError('bad-input', 'This job is no longer in the history. Run it again from its input.');
    return this.keep(this.recent.get(id) ?? (await this.open(entry, watch)));
  }

  /** Reads the job's folder afresh. What is `known` of a job that has just run is not read back. */
  async open(
    entry: Entry,
    watch?: Omit<OpenFolderOptions, 'options'>,
    known?: { report: Report; request: JobRequest },
  ): Promise<OpenJob> {
    const survey = { ...watch, options: readingSettings };
    const dir = this.history.outputOf(entry);
    const request = known?.request ?? (entry.folder ? undefined : await this.history.request(entry.id));
    await hold(dir);
    const folder = await openFolder(
      dir,
      platform,
      survey,
      known?.report ?? (await readLargeReport(dir, watch?.signal)),
    );
    return this.keep(new OpenJob(entry, folder, request));
  }

  /** Ends the reading of parts for charts that are no longer on show. */
  stopCounting(exceptId?: string): void {
    for (const [id, job] of this.recent) if (id !== exceptId) job.stopCounting();
  }

  private keep(job: OpenJob): OpenJob {
    this.recent.delete(job.entry.id);
    this.recent.set(job.entry.id, job);
    for (const { entry, folder } of [...this.recent.values()].slice(0, -MAX_OPEN_JOBS)) {
      this.recent.delete(entry.id);
      release(folder.dir);
    }
    return job;
  }
}

/** Reads a folder's report in the job process. Undefined if it has none, or one that the host can read itself. */
async function readLargeReport(dir: string, signal?: AbortSignal): Promise<Report | undefined> {
  if (((await sizeOfFile(path.join(dir, REPORT_FILE))) ?? 0) <= HOST_REPORT_BYTES) return undefined;
  return runTask('report', { dir }, { title: 'Reading the report', signal });
}
