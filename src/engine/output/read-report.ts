import path from 'node:path';
import { type Disk, nodeDisk } from '../disk';
import { onDisk, readFully } from '../disk-io';
import { SortError } from '../errors';
import { migrateReport, type Report, reportSchema } from '../report';
import { partName, REPORT_FILE } from './names';

const MAX_REPORT_BYTES = 256 * 2 ** 20;

/** The report in an output folder, if it has one. It may come from anywhere, so it can name no file outside the folder. */
export function readReport(dir: string, disk: Disk = nodeDisk): Report | undefined {
  const name = path.join(dir, REPORT_FILE);
  const broken = (problem: string): SortError =>
    new SortError('bad-input', `${name} is not a usable report: ${problem}. Run the job again, or remove this file.`);

  const file = { name, role: 'input' } as const;
  const status = onDisk(file, () => disk.status(name));
  if (!status) return undefined;
  if (!status.isFile()) throw broken('it is not a regular file');
  if (status.size > MAX_REPORT_BYTES) throw broken(`it is larger than ${MAX_REPORT_BYTES / 2 ** 20} MiB`);
  const bytes = new Uint8Array(status.size);
  const fd = onDisk(file, () => disk.open(name, 'r'));
  try {
    readFully(disk, { ...file, fd }, bytes, 0, bytes.length, 0);
  } finally {
    onDisk(file, () => disk.close(fd));
  }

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
