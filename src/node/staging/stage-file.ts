import fs from 'node:fs';
import path from 'node:path';
import { compressionNamed, SortError } from '../../engine';
import type { OpenFile, StagedOutput } from '../../engine/port';
import { describeStatus, type Disk, onDisk, renameWhenFree, writeFully } from '../disk';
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
  if (/\.(?:zst|bz2|xz|zip|7z|lz4)$/i.test(name)) {
    const message = `${name} is named as a kind of file that cannot be written. Choose a plain name, or one that ends in .gz.`;
    throw new SortError('bad-option', message);
  }
  const packing = compressionNamed(name) && { gzip: true, sequential: true };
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
  const create = (): OpenFile => (file ??= { ...files.open(area.fresh, 'wx', name), ...packing });
  const close = (open: OpenFile): void => {
    // Even no text takes one gzip member.
    if (packing && onDisk(open, () => fs.statSync(area.fresh)).size === 0)
      writeFully(disk, open, new Uint8Array(0), null);
    files.close(open);
  };

  return {
    create,
    close,
    commit: () =>
      onDisk(create(), () => {
        close(create());
        if (earlier) copyAccess(earlier, area.fresh);
        privacy.protect(area.fresh);
        if (earlier && isInput) refuseIfChanged(name, target, earlier);
        renameWhenFree(disk, area.fresh, target, name);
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
