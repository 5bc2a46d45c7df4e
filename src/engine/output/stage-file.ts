import fs from 'node:fs';
import path from 'node:path';
import type { Disk, OpenFile } from '../disk';
import { onDisk } from '../disk-io';
import { SortError } from '../errors';
import { OpenFiles } from './open-files';
import { isAmong, realLocation, refuseOverlap } from './places';
import type { StagedOutput } from './staged-output';
import { StagingArea, sweepStaging } from './staging-area';

/** One regular file, written beside its destination and renamed onto it. A symbolic link to it stays a link. */
export function stageFile(name: string, inputNames: readonly string[], disk: Disk): StagedOutput {
  if (/\.gz$/i.test(name)) {
    throw new SortError('bad-option', `${name} is named as a gzip file, but output is plain. Choose another name.`);
  }
  const target = realLocation(name);
  refuseOverlap(name, target, inputNames);
  const earlier = fs.statSync(target, { throwIfNoEntry: false });
  // A rename asks only the folder's permission, and would replace a file that its owner made read-only.
  if (earlier) fs.accessSync(target, fs.constants.W_OK);
  const isInput = isAmong(target, inputNames);

  sweepStaging(path.dirname(target));
  const area = StagingArea.create(path.dirname(target));
  const files = new OpenFiles(disk, earlier !== undefined);
  let file: OpenFile | undefined;
  const create = (): OpenFile => (file ??= files.open(area.fresh, 'wx', name));

  return {
    create,
    close: (open) => files.close(open),
    commit: () =>
      onDisk(create(), () => {
        files.closeAll();
        if (earlier) copyAccess(earlier, area.fresh);
        if (earlier && isInput) refuseIfChanged(name, target, earlier);
        disk.rename(area.fresh, target);
        area.remove();
      }),
    discard() {
      files.abandon();
      area.remove();
    },
  };
}

function copyAccess({ uid, gid, mode }: fs.Stats, location: string): void {
  const keep = -1;
  for (const [user, group] of [
    [keep, gid],
    [uid, keep],
  ]) {
    try {
      fs.chownSync(location, user, group);
    } catch {
      // Only a member may choose the group, and only root the user.
    }
  }
  const now = fs.statSync(location);
  // Another group must not inherit the rights of the old one: it gets what everyone else has.
  const wanted = now.gid === gid ? mode : (mode & ~0o070) | ((mode & 0o007) << 3);
  // A file system without modes, such as FAT, refuses to change them.
  if (now.mode !== wanted) fs.chmodSync(location, wanted & 0o7777);
}

/** What another program wrote to the input since the job began would be lost by replacing it. */
function refuseIfChanged(name: string, target: string, earlier: fs.Stats): void {
  const now = fs.statSync(target, { throwIfNoEntry: false });
  if (now?.ino === earlier.ino && now.size === earlier.size && now.mtimeMs === earlier.mtimeMs) return;
  throw new SortError(
    'bad-input',
    `${name} changed while it was being sorted, so it was not replaced. Run the job again once nothing writes to it.`,
  );
}
