import fs from 'node:fs';
import path from 'node:path';
import { onDisk } from '../../disk-io';
import { SortError } from '../../errors';
import type { Report } from '../../report';
import { countsAgree } from '../build-report';
import { SKIPPED_FILE, SUCCESS_FILE } from '../names';
import { statusOf } from '../places';
import { Fault } from './fault';

/** The files of an output folder, ours or Hadoop's or Spark's, as paths. */
export interface Listing {
  dir: string;
  /** By part number. */
  parts: string[];
  skipped?: string;
  finished: boolean;
}

export function listFolder(dir: string): Listing {
  if (statusOf(dir)?.isDirectory() === false) {
    throw new SortError('bad-input', `${dir} is not a folder. Name the folder that holds the parts.`);
  }
  const names = onDisk({ name: dir, role: 'input' }, () => fs.readdirSync(dir)).sort();
  const numberOf = (name: string): number => Number(/\d+/.exec(name));
  const parts = names
    .filter((name) => /^part-(?:[mr]-)?\d/.test(name))
    .sort((a, b) => numberOf(a) - numberOf(b))
    .map((name) => path.join(dir, name));
  const skipped = names.includes(SKIPPED_FILE) ? path.join(dir, SKIPPED_FILE) : undefined;
  // A link could lead a check to any file of the user's, and a pipe would stall it.
  const isPlain = (name: string): boolean => onDisk({ name, role: 'input' }, () => fs.lstatSync(name).isFile());
  const odd = [...parts, skipped].find((name) => name !== undefined && !isPlain(name));
  if (odd) throw new Fault(`${odd} is not a regular file.`);
  return { dir, parts, skipped, finished: names.includes(SUCCESS_FILE) };
}

/** Checks that the folder has the files that its report speaks of, and no other parts. */
export function checkListing({ dir, parts, skipped, finished }: Listing, report: Report): void {
  const expected = report.parts.map(({ name }) => path.join(dir, name));
  const missing =
    expected.find((part) => !parts.includes(part)) ??
    (finished ? undefined : path.join(dir, SUCCESS_FILE)) ??
    (skipped || report.records.skipped === 0 ? undefined : path.join(dir, SKIPPED_FILE));
  if (missing) throw new Fault(`${missing} is missing.`);
  const extra = parts.find((part) => !expected.includes(part));
  if (extra) throw new Fault(`${extra} is not in the report.`);

  const { records } = report;
  const inParts = report.parts.reduce((sum, part) => sum + part.records, 0);
  if (!countsAgree(records) || records.written !== inParts) {
    throw new Fault(`The counts in the report of ${dir} do not add up.`);
  }
}
