import fs from 'node:fs';
import path from 'node:path';
import { onDisk } from '../disk-io';
import { SortError } from '../errors';
import { migrateReport, type Report, reportSchema } from '../report';
import { partName, REPORT_FILE } from './names';

const MAX_REPORT_BYTES = 256 * 2 ** 20;

/** The report in an output folder, if it has one. It may come from anywhere, so it can name no file outside the folder. */
export function readReport(dir: string): Report | undefined {
  const name = path.join(dir, REPORT_FILE);
  const broken = (problem: string): SortError =>
    new SortError('bad-input', `${name} is not a usable report: ${problem}. Run the job again, or remove this file.`);

  const status = onDisk({ name, role: 'input' }, () => fs.statSync(name, { throwIfNoEntry: false }));
  if (!status) return undefined;
  if (!status.isFile()) throw broken('it is not a file');
  if (status.size > MAX_REPORT_BYTES) throw broken(`it is larger than ${MAX_REPORT_BYTES / 2 ** 20} MiB`);
  const text = new TextDecoder().decode(onDisk({ name, role: 'input' }, () => fs.readFileSync(name)));

  let json: unknown;
  try {
    json = JSON.parse(text);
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
