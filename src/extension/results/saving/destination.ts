// Where the Save commands write. A place is a path here, and a URI in destination.web.ts.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import * as vscode from 'vscode';
import { type Output, SortError } from '../../../engine';
import { diskError, nodeDisk } from '../../../node/disk';
import { stageOutput } from '../../../node/staging/stage';
import { folderOf } from '../../settings';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export function placeOf(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return uri.fsPath;
  throw new SortError(
    'bad-input',
    `${uri.toString(true)} is not on a disk that Total Sort can reach. Choose a place that is.`,
  );
}

/** What a message calls a place. */
export function nameOf(place: string): string {
  return place;
}

export function suggest(name: string): vscode.Uri {
  const workspace = folderOf()?.uri;
  return vscode.Uri.joinPath(workspace?.scheme === 'file' ? workspace : vscode.Uri.file(os.homedir()), name);
}

/** The chosen folder or, if that holds something, a new one inside it. */
export function folderFor(chosen: string, name: string): Promise<Output & { kind: 'parts' }> {
  let dir = chosen;
  for (let attempt = 1; fs.existsSync(dir) && (dir !== chosen || fs.readdirSync(dir).length > 0); attempt++) {
    dir = path.join(chosen, name + (attempt > 1 ? `-${attempt}` : ''));
  }
  return Promise.resolve({ kind: 'parts', dir, overwrite: fs.existsSync(dir) });
}

/** The files are synced to disk, and no more readable than the job's folder and its sources. */
export async function writeOutput(
  output: Output,
  files: [name: string, chunks: Chunks][],
  job: { dir: string; sources: vscode.Uri[] },
): Promise<void> {
  const staged = stageOutput(output, [job.dir, ...(await filesAmong(job.sources))], nodeDisk, { durable: true });
  try {
    for (const [name, chunks] of files) {
      const file = staged.create(name);
      const failed = (cause: unknown): Promise<never> => Promise.reject(diskError(cause, file));
      for await (const chunk of chunks) {
        await promisify(fs.writeFile)(file.fd, 'gzip' in file ? await promisify(zlib.gzip)(chunk) : chunk).catch(
          failed,
        );
      }
      // Closing syncs, and would hold up the extension host if there were anything left to flush.
      await promisify(fs.fsync)(file.fd).catch(failed);
      staged.close(file);
    }
    staged.commit();
  } finally {
    staged.discard();
  }
}

/** The files that a job's text came from, where they are still there. A selection's parts do not carry their modes. */
async function filesAmong(sources: vscode.Uri[]): Promise<string[]> {
  const paths = sources.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
  const stats = await Promise.all(paths.map((file) => fs.promises.stat(file).catch(() => undefined)));
  return paths.filter((_, index) => stats[index]?.isFile());
}
