import fs from 'node:fs';
import path from 'node:path';
import { isPassedOver, SortError } from '../../engine';
import { errnoOf } from '../disk';

/** The path of a file or folder that a job reads, or an open descriptor. */
export type InputName = string | number;

/** Where `location` leads once every symbolic link is followed. Its end need not exist yet. */
export function realLocation(location: string): string {
  try {
    return fs.realpathSync.native(location);
  } catch (cause) {
    // Windows cannot answer for RAM disks and some network drives. Node's own walk can.
    if (errnoOf(cause) !== 'ENOENT' && fs.existsSync(location)) return fs.realpathSync(location);
    if (errnoOf(cause) !== 'ENOENT' || path.dirname(location) === location) throw cause;
  }
  const parent = realLocation(path.dirname(location));
  const end = path.join(parent, path.basename(location));
  const isDanglingLink = fs.lstatSync(end, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDanglingLink ? realLocation(path.resolve(parent, fs.readlinkSync(end))) : end;
}

/** The closest of the folders above `location` that exists. */
export function nearestFolder(location: string): string {
  const parent = path.dirname(location);
  return parent === location || fs.existsSync(parent) ? parent : nearestFolder(parent);
}

/** The status of a path or a descriptor. Undefined for whatever has none, such as the name of an editor's text. */
export function statusOf(source: InputName): fs.BigIntStats | undefined {
  try {
    return typeof source === 'number' ? fs.fstatSync(source, { bigint: true }) : fs.statSync(source, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Whether one of `sources`, each a path or a descriptor, is the regular file at `location`. */
export function isAmong(location: string, sources: readonly InputName[]): boolean {
  const file = statusOf(location);
  if (!file?.isFile()) return false;
  return sources.map(statusOf).some((other) => other?.ino === file.ino && other.dev === file.dev);
}

/** The names that lead from `outer` down to `inner`, or undefined if it lies elsewhere. */
function stepsDown(outer: string, inner: string): string[] | undefined {
  const relative = path.relative(outer, inner);
  const steps = relative.split(path.sep);
  return steps[0] === '..' || path.isAbsolute(relative) ? undefined : steps;
}

export function isWithin(inner: string, outer: string): boolean {
  return stepsDown(outer, inner) !== undefined;
}

/** Refuses an output at the real location `target` that would swallow an input, or be read as one by the next run. */
export function refuseOverlap(name: string, target: string, inputNames: readonly InputName[]): void {
  const isFolder = statusOf(target)?.isDirectory();
  for (const input of inputNames) {
    const status = statusOf(input);
    if (typeof input === 'number' || !status || !(isFolder || status.isDirectory())) continue;
    const source = realLocation(input);
    if (isFolder && isWithin(source, target)) {
      throw new SortError('bad-option', `The output folder ${name} holds the input ${input}. Choose another folder.`);
    }
    if (stepsDown(source, target)?.every((step) => !isPassedOver(step))) {
      throw new SortError(
        'bad-option',
        `${name} lies inside the input folder ${input}, so a job would read its own output. ` +
          'Write it elsewhere, or start its name with "_".',
      );
    }
  }
}
