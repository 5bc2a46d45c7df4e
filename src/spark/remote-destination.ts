import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isJobFile, type Output, quote, SortError } from '../engine';
import { nodeDisk } from '../node/disk';
import { stageOutput } from '../node/staging/stage';
import type { Destination } from './destination';
import type { Driver } from './driver';
import type { SourceFile } from './sources';
import { hadoopPath } from './uri';

/** A folder that only Spark can reach. The small files are written to the new local folder `copy`, and uploaded. */
export async function remoteDestination(
  { dir, overwrite }: Output & { kind: 'parts' },
  sources: readonly SourceFile[],
  driver: Driver,
  copy: string,
): Promise<Destination> {
  const { name: target } = await driver.call('qualify', dir);
  const inside = sources.find((file) => file.path === target || file.path.startsWith(`${target}/`));
  if (inside)
    throw new SortError('bad-option', `The input ${inside.name} lies in ${dir}. Choose another output folder.`);

  async function mustReplace(): Promise<boolean> {
    if (!(await driver.call('qualify', target)).exists) return false;
    if (!overwrite) {
      throw new SortError('output-exists', `The output folder ${dir} already exists. Choose another, or remove it.`);
    }
    const entries = await driver.call('list', target, false);
    const foreign = entries.find(({ name, isFile }) => !isFile || !isJobFile(name.slice(target.length + 1)));
    if (!foreign) return true;
    const problem = `No job wrote ${quote(path.posix.basename(foreign.name))}, so ${dir} is not replaced.`;
    throw new SortError('output-exists', `${problem} Move that away, or choose another folder.`);
  }

  async function rename(old: string, name: string): Promise<void> {
    if (await driver.call('rename', old, name)) return;
    throw new SortError('spark', `Spark could not rename ${old} to ${name}. Check that you may write there.`);
  }

  await mustReplace();
  const scratch = `${target.slice(0, target.lastIndexOf('/'))}/.total-sort-spark-${randomUUID()}`;
  const [fresh, retired] = [`${scratch}/new`, `${scratch}.old`];
  const files = stageOutput({ kind: 'parts', dir: copy }, [], nodeDisk);
  return {
    scratch,
    files,
    adopt: (file, name) => rename(file.name, `${fresh}/${name}`),
    async commit() {
      files.commit();
      for (const name of fs.readdirSync(copy)) {
        await driver.call('upload', hadoopPath(path.join(copy, name)), `${fresh}/${name}`);
      }
      // Asked again, since the job may have run for hours. The earlier output enters `scratch`, which is removed on
      // every way out, only once the new one is in place.
      if (!(await mustReplace())) return rename(fresh, target);
      await rename(target, retired);
      await rename(fresh, target).catch(async (error: unknown) => {
        await rename(retired, target);
        throw error;
      });
      await rename(retired, `${scratch}/old`);
    },
    discard: () => files.discard(),
  };
}
