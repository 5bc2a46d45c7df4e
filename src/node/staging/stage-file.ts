import fs from 'node:fs';
import path from 'node:path';
import { SortError } from '../../engine';
import type { OpenFile, StagedOutput } from '../../engine/port';
import { describeStatus, type Disk, onDisk } from '../disk';
import { copyAccess, Privacy } from './access';
import { OpenFiles, type StageOptions, syncFolder } from './open-files';
import { type InputName, isAmong, realLocation, refuseOverlap } from './places';
import { StagingArea, sweepStaging } from './staging-area';

/** One regular file, written beside its destination and renamed onto it. A symbolic link to it stays a link. */
export function stageFile(
  name: string,
  inputNames: readonly InputName[],
  disk: Disk,
  { durable }: StageOptions,
): StagedOutput {
  if (/\.gz$/i.test(name)) {
    throw new SortError('bad-option', `${name} is named as a gzip file, but output is plain. Choose another name.`);
  }
  const target = realLocation(name);
  refuseOverlap(name, target, inputNames);
  const earlier = fs.statSync(target, { throwIfNoEntry: false });
  // A rename asks only the folder's permission, and would replace a file that its owner made read-only.
  if (earlier) fs.accessSync(target, fs.constants.W_OK);
  const isInput = isAmong(target, inputNames);
  const privacy = new Privacy(inputNames);

  sweepStaging(path.dirname(target));
  const area = StagingArea.create(path.dirname(target));
  const files = new OpenFiles(disk, durable || earlier !== undefined, area);
  let file: OpenFile | undefined;
  const create = (): OpenFile => (file ??= files.open(area.fresh, 'wx', name));

  return {
    create,
    close: files.close,
    commit: () =>
      onDisk(create(), () => {
        files.closeAll();
        if (earlier) copyAccess(earlier, area.fresh);
        privacy.protect(area.fresh);
        if (earlier && isInput) refuseIfChanged(name, target, earlier);
        disk.rename(area.fresh, target);
        if (durable) syncFolder(path.dirname(target));
        area.remove();
      }),
    discard: files.discard,
  };
}

/** What another program wrote to the input since the job began would be lost by replacing it. */
function refuseIfChanged(name: string, target: string, earlier: fs.Stats): void {
  const now = fs.statSync(target, { throwIfNoEntry: false });
  if (now && describeStatus(now).version === describeStatus(earlier).version) return;
  throw new SortError(
    'bad-input',
    `${name} changed while it was being sorted, so it was not replaced. Run the job again once nothing writes to it.`,
  );
}
