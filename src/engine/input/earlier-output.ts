import { SortError } from '../base/errors';
import { isPartName, REPORT_FILE, SKIPPED_FILE } from '../base/file-names';
import type { Input } from '../base/job';
import type { JobOptions } from '../base/options';
import type { Report } from '../base/report';
import type { Files } from '../platform/files';
import { readingOptions } from './describe';
import { FORMAT_OPTIONS, givenFormat } from './detect/detector';
import { hasPreamble } from './preamble';

/** Part files have no ending to go by, and each repeats the header. So for an output folder, its report says. */
export async function withEarlierLayout(
  inputs: readonly Input[],
  options: JobOptions,
  files: Files,
): Promise<JobOptions> {
  const first = inputs.at(0);
  if (first?.kind !== 'file' || givenFormat(options)) return options;
  const dir = isPartName(files.paths.basename(first.path)) ? files.paths.dirname(first.path) : first.path;
  const reading = (await reportIn(dir, files))?.reading;
  if (!reading || (reading.format === 'lines' && !hasPreamble(reading)) || /^(?:numbers|words)$/.test(reading.format))
    return options;
  const earlier = readingOptions(reading);
  const layout = ([...FORMAT_OPTIONS, 'header'] as const).map(
    (name) => [name, options[name] ?? earlier[name]] as const,
  );
  return { ...options, format: earlier.format, ...Object.fromEntries(layout) };
}

/** Refuses an earlier job's output folder if reading its parts would not give all of that job's records. */
export async function checkEarlierOutputs(inputs: readonly Input[], files: Files): Promise<void> {
  const given = new Set(inputs.flatMap((input) => (input.kind === 'file' ? [files.paths.resolve(input.path)] : [])));
  for (const dir of given) {
    const report = await reportIn(dir, files);
    if (!report) continue;
    for (const { name, bytes } of report.parts) {
      const part = files.paths.join(dir, name);
      const size = files.lookUp(part)?.bytes;
      if (size !== undefined && size >= bytes) continue;
      const fault = size === undefined ? 'is missing' : `has ${size} bytes, but its job wrote ${bytes}`;
      throw new SortError(
        'bad-input',
        `${part} ${fault}. Restore it, or name the files to sort instead of their folder.`,
      );
    }
    const skipped = files.paths.join(dir, SKIPPED_FILE);
    if (report.records.skipped === 0 || given.has(skipped)) continue;
    throw new SortError(
      'bad-input',
      `The job that wrote ${dir} set some records aside in ${SKIPPED_FILE}. ` +
        `Add ${skipped} as an input to keep them, or name the parts instead of their folder to leave them out.`,
    );
  }
}

async function reportIn(dir: string, files: Files): Promise<Report | undefined> {
  if (!files.lookUp(files.paths.join(dir, REPORT_FILE))) return undefined;
  return (await import('./read-report')).readReport(dir, files);
}
