import fs from 'node:fs';
import path from 'node:path';
import type { Input } from '../../job';
import type { JobOptions } from '../../options';
import { isPartName, REPORT_FILE } from '../../output/names';

/** Part files have no ending to go by, and each repeats the header. So for an output folder, its report says. */
export async function withEarlierLayout(inputs: readonly Input[], options: JobOptions): Promise<JobOptions> {
  const first = inputs.at(0);
  if (first?.kind !== 'file' || (options.format ?? 'auto') !== 'auto') return options;
  const dir = isPartName(path.basename(first.path)) ? path.dirname(first.path) : first.path;
  if (!fs.existsSync(path.join(dir, REPORT_FILE))) return options;
  const { readReport } = await import('../../output/read-report');
  const reading = readReport(dir)?.reading;
  if (!reading || (reading.format === 'lines' && !reading.header) || reading.format === 'numbers') return options;
  const { format, delimiter, header } = reading;
  return { ...options, format, delimiter: options.delimiter ?? delimiter, header: options.header ?? header };
}
