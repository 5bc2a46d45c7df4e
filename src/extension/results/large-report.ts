import fs from 'node:fs/promises';
import path from 'node:path';
import { REPORT_FILE } from '../../engine/output/names';
import type { Report } from '../../engine/report';
import { runTask } from '../job/run';

/** The host reads and checks this much in about 20 ms. */
const HOST_REPORT_BYTES = 2 ** 19;
const MAX_STEPS_AS_JSON = 10_000;

/** Reads a folder's report in the job process. Undefined if it has none, or one that the host can read itself. */
export async function readLargeReport(dir: string, signal?: AbortSignal): Promise<Report | undefined> {
  const stats = await fs.stat(path.join(dir, REPORT_FILE)).catch(() => undefined);
  if (!stats || stats.size <= HOST_REPORT_BYTES) return undefined;
  return runTask('report', { dir }, { title: 'Reading the report', signal });
}

/** VS Code turns a command's result into JSON for the palette and for key bindings, which then ignore it. */
export function asCommandResult(report: Report): Report {
  if (report.merges.reduce((sum, { steps }) => sum + steps.length, 0) <= MAX_STEPS_AS_JSON) return report;
  return Object.defineProperty({ ...report }, 'toJSON', { value: () => ({ ...report, merges: [] }) });
}
