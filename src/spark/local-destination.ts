import path from 'node:path';
import type { Output } from '../engine';
import { nodeDisk, onDisk } from '../node/disk';
import { nearestFolder, realLocation } from '../node/staging/places';
import { stageParts } from '../node/staging/stage-parts';
import { StagingArea } from '../node/staging/staging-area';
import type { Destination } from './destination';
import { hadoopPath } from './uri';

/** A folder on this machine, under the same rules as any job's. */
export function localDestination(output: Output & { kind: 'parts' }, inputNames: readonly string[]): Destination {
  const named = { name: output.dir, role: 'output' } as const;
  const files = onDisk(named, () => stageParts(output.dir, output.overwrite ?? false, inputNames, nodeDisk));
  const area = onDisk(named, () => StagingArea.create(nearestFolder(path.dirname(realLocation(output.dir)))));
  return {
    scratch: hadoopPath(path.dirname(area.fresh)),
    files,
    adopt: (file, name) => Promise.resolve(files.adopt(file.name.slice(hadoopPath('').length), name)),
    commit: () => Promise.resolve(files.commit()),
    discard() {
      files.discard();
      area.remove();
    },
  };
}
