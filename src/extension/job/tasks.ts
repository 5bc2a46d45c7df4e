import {
  type Failure,
  type Input,
  type Job,
  type JobContext,
  type JobEvent,
  type JobOptions,
  SortError,
} from '../../engine';
import type { RearrangeRequest } from '../in-place/request';
import { NODE_TASKS } from './node-tasks';

/**
 * The work that may take long, and so may run in the job process. Requests and results are plain data. Each task loads
 * its code when first run, which keeps the engine out of the extension's activation.
 */
const TASKS = {
  sort: async (job: Job, context: JobContext) => (await import('../../engine/run-job')).runJob(job, context),

  recut: async (job: Job, context: JobContext) => (await import('../../engine/recut')).recutEarlierJob(job, context),

  ...NODE_TASKS,

  rearrange: async (request: RearrangeRequest) => (await import('../in-place/tasks')).rearrange(request),

  survey: async (request: RearrangeRequest) => (await import('../in-place/tasks')).survey(request),

  report: async ({ dir }: { dir: string }, { platform }: JobContext) => {
    const report = (await import('../../engine/report')).readReport(dir, platform.files);
    if (!report) throw new SortError('bad-input', `The report in ${dir} has just gone. Open the folder again.`);
    return report;
  },

  verify: async (request: { dir: string; inputs: Input[]; options: JobOptions }, context: JobContext) =>
    (await import('../../engine/verify')).verifyOutput(request.dir, request.inputs, request.options, context),
};

export type TaskName = keyof typeof TASKS;
export type RequestOf<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

/** What the host can ask of a job process, which performs one task at a time. */
export interface JobProcessApi {
  perform(name: TaskName, request: RequestOf<TaskName>): Promise<Outcome>;
  cancel(): void;
}

/** What a job process can tell the host. */
export interface JobListener {
  onEvent(event: JobEvent): void;
}

export interface JobProcessListener extends JobListener {
  /** The next merge of the report that is about to come. */
  onMerge(json: string): void;
}

/** An error would lose its code and its place on the way between processes. */
export type Outcome = { result: unknown } | { failure: Failure };

/** How long a job has to stop by itself before it is killed. Cancel must take under a second in all. */
export const GRACE_MS = 500;

export function performTask<Name extends TaskName>(
  name: Name,
  request: RequestOf<Name>,
  context: JobContext,
): Promise<ResultOf<Name>> {
  const task = TASKS[name] as (request: RequestOf<Name>, context: JobContext) => Promise<ResultOf<Name>>;
  return task(request, context);
}
