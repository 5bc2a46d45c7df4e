import { Worker } from 'node:worker_threads';
import type { JobContext } from '../../engine';
import { type ScriptTrial, type TrialResult, tryScript } from '../../engine/browse';
import { importScript } from '../../node/import-script';

/** The host ends a preview long before this. If the host has gone, only another thread can end an endless loop. */
const WATCHDOG = "setTimeout(() => process.kill(process.pid, 'SIGKILL'), 20000)";

/** Tries a script in the job process. `text` is its editor's, if that is not saved. */
export function previewScript(
  { text, ...trial }: ScriptTrial & { text?: string },
  { platform }: JobContext,
): Promise<TrialResult> {
  new Worker(WATCHDOG, { eval: true }).unref();
  return tryScript(trial, { ...platform, importScript: (script) => importScript(script, text) });
}
