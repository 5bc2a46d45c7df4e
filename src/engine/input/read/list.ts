import fs from 'node:fs';
import path from 'node:path';
import { onDisk } from '../../disk-io';
import { SortError } from '../../errors';
import type { Input } from '../../job';
import { isPassedOver } from '../../output/names';
import { statusOf } from '../../output/places';
import type { InputFile } from '../input-set';

export const STDIN = 0;

/** How a file looked at some time. */
export type Version = Pick<fs.Stats, 'size' | 'mtimeMs' | 'ino'>;

/** One input, with folders expanded. `version` is how a file looked when the job began. */
export type Listed = InputFile &
  (
    | { kind: 'file'; version: Version; encoding?: string }
    | { kind: 'pipe'; encoding?: string }
    | { kind: 'stdin' }
    | { kind: 'text'; text: string; firstLine?: number }
  );

/** Looks at every input without reading any, so that a missing one is reported before the work starts. */
export function listInputs(inputs: readonly Input[]): Listed[] {
  return inputs.flatMap((input): Listed[] => {
    if (input.kind === 'stdin') return [{ kind: 'stdin', name: 'standard input', bytes: 0 }];
    if (input.kind === 'text') return [{ ...input, bytes: Buffer.byteLength(input.text) }];
    const name = path.resolve(input.path);
    const stats = statInput(name);
    return stats.isDirectory() ? listFolder(name, input.encoding) : [listFile(name, stats, input.encoding)];
  });
}

/** The size of the inputs as stored. Undefined if one is a stream. */
export function bytesOf(listed: readonly Listed[]): number | undefined {
  if (listed.some(({ kind }) => kind === 'stdin' || kind === 'pipe')) return undefined;
  return listed.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Whether a second reading would find the same bytes, as it would not in a pipe. */
export function canReadAgain(input: Input): boolean {
  if (input.kind === 'text') return true;
  const status = statusOf(input.kind === 'file' ? input.path : STDIN);
  return status !== undefined && (status.isFile() || status.isDirectory());
}

export function statInput(name: string): fs.Stats {
  return onDisk({ name, role: 'input' }, () => fs.statSync(name));
}

function listFile(name: string, stats: fs.Stats, encoding?: string): Listed {
  const { size, mtimeMs, ino } = stats;
  return stats.isFile()
    ? { kind: 'file', name, bytes: size, version: { size, mtimeMs, ino }, encoding }
    : { kind: 'pipe', name, bytes: 0, encoding };
}

function listFolder(folder: string, encoding?: string): Listed[] {
  const prefix = path.join(folder, path.sep);
  return onDisk({ name: folder, role: 'input' }, () => fs.readdirSync(folder))
    .filter((entry) => !isPassedOver(entry))
    .sort()
    .map((entry) => {
      const name = prefix + entry;
      const stats = statInput(name);
      if (stats.isFile()) return listFile(name, stats, encoding);
      throw new SortError('bad-input', `${folder} holds ${entry}, which is not a file. Name the files to sort.`);
    });
}
