import fs from 'node:fs';
import path from 'node:path';
import { isDesktopFile, isJobFile, quote, SortError, SUCCESS_FILE } from '../../engine';
import type { StagedOutput } from '../../engine/port';
import { type Disk, errnoOf, onDisk, renameWhenFree } from '../disk';
import { Privacy } from './access';
import { OpenFiles, type StageOptions, syncFolder } from './open-files';
import { type InputName, nearestFolder, realLocation, refuseOverlap } from './places';
import { StagingArea, sweepStaging } from './staging-area';

export interface StagedFolder extends StagedOutput {
  /** Moves in a finished file from elsewhere on the folder's file system. */
  adopt(location: string, name: string): void;
}

/** An output folder, written beside its destination and renamed into place whole. Missing parents appear with it. */
export function stageParts(
  name: string,
  overwrite: boolean,
  inputNames: readonly InputName[],
  disk: Disk,
  { durable }: StageOptions = {},
): StagedFolder {
  const target = realLocation(name);
  const parent = nearestFolder(target);
  // The sweep comes first, because it may put an earlier output back.
  sweepStaging(parent);
  refuseOverlap(name, target, inputNames);
  const mustSync = mustReplace(name, target, overwrite) || Boolean(durable);
  const privacy = new Privacy(inputNames);
  const area = StagingArea.create(parent);
  const files = new OpenFiles(disk, mustSync, area);

  const output: StagedFolder = {
    create: (file) => files.open(path.join(area.fresh, file), 'wx', path.join(name, file)),
    close: files.close,
    adopt(location, file) {
      const [staged, shown] = [path.join(area.fresh, file), path.join(name, file)];
      onDisk({ name: shown, role: 'output' }, () => disk.rename(location, staged));
      // Closing syncs it, where an earlier output is at stake.
      files.close(files.open(staged, 'r+', shown));
    },
    commit: () =>
      onDisk({ name, role: 'output' }, () => {
        files.closeAll();
        files.close(output.create(SUCCESS_FILE));
        // Asked again, since the job may have run for hours.
        const replaces = mustReplace(name, target, overwrite);
        if (replaces) fs.chmodSync(area.fresh, fs.statSync(target).mode & 0o7777);
        for (const file of ['.', ...fs.readdirSync(area.fresh)]) privacy.protect(path.join(area.fresh, file));
        if (durable || replaces) syncFolder(area.fresh);
        if (replaces) {
          fs.mkdirSync(area.retired);
          renameWhenFree(disk, target, path.join(area.retired, path.basename(target)), name);
        }
        fs.mkdirSync(path.dirname(target), { recursive: true });
        try {
          renameWhenFree(disk, area.fresh, target, name);
        } catch (cause) {
          throw errnoOf(cause) === 'ENOTEMPTY' || errnoOf(cause) === 'EEXIST' ? alreadyExists(name) : cause;
        }
        if (durable) syncFolder(path.dirname(target));
        area.remove();
      }),
    discard: files.discard,
  };
  try {
    fs.mkdirSync(area.fresh);
  } catch (cause) {
    area.remove();
    throw cause;
  }
  return output;
}

function alreadyExists(name: string): SortError {
  return new SortError('output-exists', `The output folder ${name} already exists. Choose another, or remove it.`);
}

/** Whether an earlier output stands at `target`. Throws if what stands there may not be replaced. */
function mustReplace(name: string, target: string, overwrite: boolean): boolean {
  const status = fs.statSync(target, { throwIfNoEntry: false });
  if (!status) return false;
  if (!status.isDirectory()) {
    throw new SortError('output-exists', `${name} already exists and is not a folder. Choose another name.`);
  }
  if (!overwrite) throw alreadyExists(name);
  const foreign = fs
    .readdirSync(target, { withFileTypes: true })
    .find((entry) => !entry.isFile() || !(isJobFile(entry.name) || isDesktopFile(entry.name)));
  if (foreign) {
    throw new SortError(
      'output-exists',
      `${name} holds ${quote(foreign.name)}, which no job wrote, so the folder is not replaced. ` +
        'Move that away, or choose another folder.',
    );
  }
  fs.accessSync(target, fs.constants.W_OK);
  return true;
}
