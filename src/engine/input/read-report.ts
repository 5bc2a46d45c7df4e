import { SortError } from '../base/errors';
import { partName, REPORT_FILE } from '../base/file-names';
import { migrateReport, type Report, reportSchema } from '../base/report';
import type { Files } from '../platform/files';
import { readBytes } from './sources/source';

const MAX_REPORT_BYTES = 256 * 2 ** 20;

/** The report in an output folder, if it has one. It may come from anywhere, so it can name no file outside the folder. */
export function readReport(dir: string, files: Files): Report | undefined {
  const name = files.paths.join(dir, REPORT_FILE);
  const broken = (problem: string): SortError =>
    new SortError('bad-input', `${name} is not a usable report: ${problem}. Run the job again, or remove this file.`);

  const status = files.lookUp(name, true);
  if (!status) return undefined;
  if (status.kind !== 'file') throw broken('it is not a regular file');
  if (status.bytes > MAX_REPORT_BYTES) throw broken(`it is larger than ${MAX_REPORT_BYTES / 2 ** 20} MiB`);
  const bytes = readBytes(files, name, 0, status.bytes).content();

  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw broken('it is cut off, or is not JSON');
  }
  const version = (json as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > 2) {
    throw new SortError('bad-input', `${name} is a report of version ${version}. Update Total Sort to read it.`);
  }
  const { data: report, error } = reportSchema.safeParse(json);
  if (!report) throw broken(`${error.issues[0].path.join('.') || 'its content'} is missing or wrong`);
  if (report.reading.keys.length === 0) throw broken('it names no key');
  const misnamed = report.parts.findIndex((part, index) => part.name !== partName(index));
  if (misnamed >= 0) throw broken(`part ${misnamed} is not named ${partName(misnamed)}`);
  return migrateReport(report);
}
