import { SortError } from '../errors';
import type { Job } from '../job';
import { canReadAgain } from './read/list';

/**
 * Runs a job, and starts it again whenever it fails with `retry`: the options that replace a guess which the input has
 * contradicted. Such a failure comes from the map, before any output is written. Where an input can be read only once, the
 * failure stands, so it must also say what the user can set.
 */
export async function withRestarts<Result>(job: Job, run: (job: Job) => Promise<Result>): Promise<Result> {
  const tried = new Set<string>();
  for (let { options } = job; ;) {
    tried.add(JSON.stringify(options));
    try {
      return await run({ ...job, options });
    } catch (error) {
      if (!(error instanceof SortError) || !error.failure.retry) throw error;
      options = { ...options, ...error.failure.retry };
      if (tried.has(JSON.stringify(options)) || !job.inputs.every(canReadAgain)) throw error;
    }
  }
}
