import { SKIPPED_FILE, SUCCESS_FILE } from '../../base/file-names';
import { countsAgree } from '../../output/build-report';
import type { Listing } from '../folder';
import { Fault } from './fault';

/** Checks that records lie in regular files, and that the folder has what its report speaks of and no other parts. */
export function checkListing({ dir, names, parts, files, report, platform }: Listing): void {
  const refuse = (name: string | undefined, problem: string): void => {
    if (name !== undefined) throw new Fault(`${platform.files.paths.join(dir, name)} ${problem}.`);
  };
  const present = new Set(names);
  const odd = [...parts, SKIPPED_FILE].find((name) => present.has(name) && !files.has(name));
  refuse(odd, 'is not a regular file');
  if (!report) return;

  const { records } = report;
  const reported = new Set(report.parts.map(({ name }) => name));
  const needed = [...reported, SUCCESS_FILE, ...(records.skipped > 0 ? [SKIPPED_FILE] : [])];
  const missing = needed.find((name) => !present.has(name));
  refuse(missing, 'is missing');
  const extra = parts.find((name) => !reported.has(name));
  refuse(extra, 'is not in the report');

  const inParts = report.parts.reduce((sum, part) => sum + part.records, 0);
  if (!countsAgree(records) || records.written !== inParts) {
    throw new Fault(`The counts in the report of ${dir} do not add up.`);
  }
}
