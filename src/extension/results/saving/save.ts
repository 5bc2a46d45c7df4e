import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import * as vscode from 'vscode';
import { LOG_FILE, type Output, REPORT_FILE, SKIPPED_FILE, SortError } from '../../../engine';
import { type BoundaryFileKind, exportBoundaries as encodeBoundaries } from '../../../engine/boundaries';
import { joinedText } from '../../../engine/browse';
import { diskError, nodeDisk } from '../../../node/disk';
import { stageOutput } from '../../../node/staging/stage';
import { COMPRESSED } from '../../inputs';
import { withoutLinks } from '../../plain-text';
import { folderOf } from '../../settings';
import type { History, JobRequest } from '../history/history';
import type { OpenJob } from '../history/open-job';
import { isOneTextAlready, sortToOneText } from './one-text';

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const BOUNDARY_FILES: (vscode.QuickPickItem & { format: BoundaryFileKind; file: string })[] = [
  { label: 'JSON', detail: 'For totalSort.boundaries and --boundaries-file', format: 'json', file: 'boundaries.json' },
  {
    label: 'Hadoop partition file',
    detail: 'For TotalOrderPartitioner: Text keys, or whole numbers as IntWritable if they all fit',
    format: 'hadoop',
    file: '_partition.lst',
  },
  { label: 'Hadoop partition file, LongWritable keys', format: 'hadoop-long', file: '_partition.lst' },
];

/** `prices.csv` gives `sorted-prices.csv`, whose ending gives the editor its language. */
export function sortedName({ report, entry }: OpenJob): string {
  const name = path.win32.basename(report?.inputs[0]?.name ?? entry.title).replace(COMPRESSED, '');
  return `sorted-${name.replace(/[:*?"<>|]/g, '_')}`;
}

/** The Save commands. What they write is synced to disk, and no more readable than what the job read. */
export class Saver {
  constructor(private readonly history: History) {}

  async saveAsOneFile(job: OpenJob, destination?: vscode.Uri): Promise<void> {
    const target = destination ?? (await vscode.window.showSaveDialog({ defaultUri: suggest(sortedName(job)) }));
    if (!target) return;
    const file = pathOnDisk(target);
    const output = { kind: 'file', path: file } as const;
    if (isOneTextAlready(job)) await this.publish(job, output, [[file, joinedText(job.folder)]]);
    else await this.withOneText(job, (sorted) => this.publish(job, output, [[file, chunksOf(sorted)]]));
    announce(`Saved the result of ${job.entry.title} as ${file}.`);
  }

  /** Sorts parts that overlap into a file in the job's storage, which lasts until `use` is done with it. */
  async withOneText(job: OpenJob, use: (file: string) => Promise<void>): Promise<void> {
    const file = this.history.pathOf(job.entry.id, `one-text-${crypto.randomUUID()}`);
    try {
      await sortToOneText(job, await this.requestOf(job), file);
      await use(file);
    } finally {
      await fs.promises.rm(file, { force: true });
    }
  }

  /** Copies the output folder. A chosen folder that already holds something gets a new one inside it. */
  async saveParts(job: OpenJob, destination?: vscode.Uri): Promise<void> {
    const dialog = {
      canSelectFiles: false,
      canSelectFolders: true,
      openLabel: 'Save Parts Here',
      defaultUri: suggest(''),
    };
    const target = destination ?? (await vscode.window.showOpenDialog(dialog))?.[0];
    if (!target) return;
    const { folder, view } = job;
    const chosen = pathOnDisk(target);
    let dir = chosen;
    for (let attempt = 1; fs.existsSync(dir) && (dir !== chosen || fs.readdirSync(dir).length > 0); attempt++) {
      dir = path.join(chosen, path.parse(sortedName(job)).name + (attempt > 1 ? `-${attempt}` : ''));
    }
    const extras = [SKIPPED_FILE, LOG_FILE, REPORT_FILE].filter((name) => folder.contents.files.has(name));
    const names = [...view.parts.map(({ name }) => name), ...extras];
    const files = names.map((name): [string, Chunks] => [name, folder.read(name)]);
    await this.publish(job, { kind: 'parts', dir, overwrite: fs.existsSync(dir) }, files);
    announce(`Saved the parts of ${job.entry.title} to ${dir}.`);
  }

  /** A destination that ends in `.lst` gets Hadoop's format, and any other JSON. */
  async exportBoundaries(job: OpenJob, destination?: vscode.Uri): Promise<void> {
    if (!job.report) throw new SortError('bad-input', 'This folder has no report, so its boundaries are not known.');
    const choice = destination
      ? BOUNDARY_FILES[destination.path.endsWith('.lst') ? 1 : 0]
      : await vscode.window.showQuickPick(BOUNDARY_FILES, { title: 'Export Boundaries' });
    if (!choice) return;
    const bytes = encodeBoundaries(job.report, choice.format);
    const target = destination ?? (await vscode.window.showSaveDialog({ defaultUri: suggest(choice.file) }));
    if (!target) return;
    if (target.scheme !== 'file') await vscode.workspace.fs.writeFile(target, bytes);
    else await this.publish(job, { kind: 'file', path: target.fsPath }, [[target.fsPath, [bytes]]]);
    announce(`Exported the boundaries to ${target.fsPath}.`);
  }

  /** Writes files with progress and Cancel. They appear at the destination complete, or not at all. */
  private async publish(job: OpenJob, output: Output, files: [name: string, chunks: Chunks][]): Promise<void> {
    const totalBytes = job.view.parts.reduce((sum, { bytes }) => sum + bytes, 1);
    const options = { location: vscode.ProgressLocation.Notification, title: 'Saving the result', cancellable: true };
    const sources = await sourceFilesOf(await this.requestOf(job));
    await vscode.window.withProgress(options, async (progress, token) => {
      const staged = stageOutput(output, [job.folder.dir, ...sources], nodeDisk, { durable: true });
      try {
        for (const [name, chunks] of files) {
          const file = staged.create(name);
          const failed = (cause: unknown): Promise<never> => Promise.reject(diskError(cause, file));
          for await (const chunk of chunks) {
            if (token.isCancellationRequested) throw new SortError('cancelled', 'Cancelled.');
            await promisify(fs.writeFile)(file.fd, 'gzip' in file ? await promisify(zlib.gzip)(chunk) : chunk).catch(
              failed,
            );
            progress.report({ increment: (100 * chunk.length) / totalBytes });
          }
          // Closing syncs, and would hold up the extension host if there were anything left to flush.
          await promisify(fs.fsync)(file.fd).catch(failed);
          staged.close(file);
        }
        staged.commit();
      } finally {
        staged.discard();
      }
    });
  }

  private async requestOf({ entry }: OpenJob): Promise<JobRequest | undefined> {
    return entry.folder ? undefined : this.history.request(entry.id);
  }
}

/** The files that a job's text came from, where they are still there. A selection's parts do not carry their modes. */
async function sourceFilesOf(request: JobRequest | undefined): Promise<string[]> {
  const uris = request?.sources.map((source) => vscode.Uri.parse(source)) ?? [];
  const paths = uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
  const stats = await Promise.all(paths.map((file) => fs.promises.stat(file).catch(() => undefined)));
  return paths.filter((_, index) => stats[index]?.isFile());
}

/** Opens the file only once it is read from. */
async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  yield* fs.createReadStream(file, { highWaterMark: 2 ** 20 });
}

export function pathOnDisk(uri: vscode.Uri): string {
  if (uri.scheme === 'file') return uri.fsPath;
  throw new SortError(
    'bad-input',
    `${uri.toString(true)} is not on a disk that Total Sort can reach. Choose a place that is.`,
  );
}

function suggest(name: string): vscode.Uri {
  const workspace = folderOf()?.uri;
  return vscode.Uri.joinPath(workspace?.scheme === 'file' ? workspace : vscode.Uri.file(os.homedir()), name);
}

function announce(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}
