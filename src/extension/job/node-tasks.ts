import type { Job, JobContext } from '../../engine';
import type { ScriptTrial } from '../../engine/browse';
import type { SparkRun } from '../../spark/submit';

/** The tasks that need Node. */
export const NODE_TASKS = {
  preview: async (trial: ScriptTrial & { text?: string }, context: JobContext) =>
    (await import('./preview')).previewScript(trial, context),

  spark: async ({ spark, ...job }: Job & { spark: SparkRun }, context: JobContext) =>
    (await import('../../spark/submit')).runOnSpark(job, spark, context),
};
