import { SortError } from '../../engine';
import type { ScriptTrial, TrialResult } from '../../engine/browse';

/** A browser runs neither scripts nor Spark. */
export const NODE_TASKS = {
  preview: ({ script }: ScriptTrial & { text?: string }): Promise<TrialResult> =>
    Promise.reject(new SortError('script', `${script} does not run in the browser.`)),
};
