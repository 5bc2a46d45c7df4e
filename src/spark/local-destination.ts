import path from 'node:path';
import { type Disk, nodeDisk } from '../engine/disk';
import { onDisk } from '../engine/disk-io';
import type { Output } from '../engine/job';
import { nearestFolder, realLocation } from '../engine/output/places';
import { stageOutput } from '../engine/output/stage';
import { StagingArea } from '../engine/output/staging-area';
import type { Destination } from './destination';
import { hadoopPath } from './uri';

/** A folder on this machine, under the same rules as any job's. */
export function localDestination(output: Output & { kind: 'parts' }, inputNames: readonly string[]): Destination {
  let adopted: string | undefined;
  // Only the staged output knows where its files lie, and it tells when it opens one.
  const disk: Disk = {
    ...nodeDisk,
    open(file, flags, ...rest) {
      if (adopted === undefined) return nodeDisk.open(file, flags, ...rest);
      nodeDisk.rename(adopted, file);
      return nodeDisk.open(file, 'r+');
    },
  };
  const files = stageOutput(output, inputNames, disk);
  const area = onDisk({ name: output.dir, role: 'output' }, () =>
    StagingArea.create(nearestFolder(path.dirname(realLocation(output.dir)))),
  );
  return {
    scratch: hadoopPath(path.dirname(area.fresh)),
    files,
    adopt(file, name) {
      adopted = file.name.slice(hadoopPath('').length);
      try {
        files.close(files.create(name));
      } finally {
        adopted = undefined;
      }
      return Promise.resolve();
    },
    commit: () => Promise.resolve(files.commit()),
    discard() {
      files.discard();
      area.remove();
    },
  };
}
