import fs from 'node:fs';
import path from 'node:path';
import { SortError } from '../../errors';
import type { Input } from '../../job';
import type { JobOptions } from '../../options';
import { isPartName, REPORT_FILE, SKIPPED_FILE } from '../../output/names';
import { statusOf } from '../../output/places';
import type { Report } from '../../report';
import { givenFormat } from './layout';

/** Part files have no ending to go by, and each repeats the header. So for an output folder, its report says. */
export async function withEarlierLayout(inputs: readonly Input[], options: JobOptions): Promise<JobOptions> {
  const first = inputs.at(0);
  if (first?.kind !== 'file' || givenFormat(options)) return options;
  const dir = isPartName(path.basename(first.path)) ? path.dirname(first.path) : first.path;
  const reading = (await reportIn(dir))?.reading;
  if (!reading || (reading.format === 'lines' && !reading.header) || reading.format === 'numbers') return options;
  const { format, delimiter, header } = reading;
  return { ...options, format, delimiter: options.delimiter ?? delimiter, header: options.header ?? header };
}

/** Refuses an earlier job's output folder if reading its parts would not give all of that job's records. */
export async function checkEarlierOutputs(inputs: readonly Input[]): Promise<void> {
  const given = new Set(inputs.flatMap((input) => (input.kind === 'file' ? [path.resolve(input.path)] : [])));
  for (const dir of given) {
    const report = await reportIn(dir);
    if (!report) continue;
    for (const { name, bytes } of report.parts) {
      const part = path.join(dir, name);
      const size = statusOf(part)?.size;
      if (size !== undefined && size >= bytes) continue;
      const fault = size === undefined ? 'is missing' : `has ${size} bytes, but its job wrote ${bytes}`;
      throw new SortError(
        'bad-input',
        `${part} ${fault}. Restore it, or name the files to sort instead of their folder.`,
      );
    }
    const skipped = path.join(dir, SKIPPED_FILE);
    if (report.records.skipped === 0 || given.has(skipped)) continue;
    throw new SortError(
      'bad-input',
      `The job that wrote ${dir} set some records aside in ${SKIPPED_FILE}. ` +
        `Add ${skipped} as an input to keep them, or name the parts instead of their folder to leave them out.`,
    );
  }
}

async function reportIn(dir: string): Promise<Report | undefined> {
  if (!fs.existsSync(path.join(dir, REPORT_FILE))) return undefined;
  return (await import('../../output/read-report')).readReport(dir);
}
