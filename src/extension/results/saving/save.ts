import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { joinedText } from '../../../engine/browse/joined-text';
import { nodeDisk } from '../../../engine/disk';
import { diskError } from '../../../engine/disk-io';
import { SortError } from '../../../engine/errors';
import { readingOptions } from '../../../engine/input/describe';
import type { Output } from '../../../engine/job';
import { parseOptions } from '../../../engine/options';
import { LOG_FILE, REPORT_FILE, SKIPPED_FILE } from '../../../engine/output/names';
import { stageOutput } from '../../../engine/output/stage';
import { type BoundaryFileKind, exportBoundaries as encodeBoundaries } from '../../../engine/partition/partition-file';
import { runWithProgress } from '../../job/run';
import { withoutLinks } from '../../plain-text';
import { folderOf } from '../../settings';
import type { OpenJob } from '../history/open-job';

type Pieces = AsyncIterable<Uint8Array>;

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

/** Whether the parts, one after another, are known to be the whole result in order. */
export function isOneTextAlready(job: OpenJob): boolean {
  return job.report?.totallyOrdered === true;
}

/** `prices.csv` gives `sorted-prices.csv`, whose ending gives the editor its language. */
export function sortedName({ report, entry }: OpenJob): string {
  const name = path.win32.basename(report?.inputs[0]?.name ?? entry.title).replace(/\.gz$/i, '');
  return `sorted-${name.replace(/[:*?"<>|]/g, '_')}`;
}

/** Sorts parts that overlap, as a hash partitioner's do, into one order. */
export async function sortToFile({ folder, report, entry }: OpenJob, file: string): Promise<void> {
  const inputs = folder.recordFiles().map((name) => ({ kind: 'file', path: folder.pathOf(name) }) as const);
  const options = parseOptions({ ...readingOptions(folder.reading), hashField: null, locale: report?.options.locale });
  await runWithProgress({ inputs, options, output: { kind: 'file', path: file } }, { title: `Merging ${entry.title}` });
}

export async function saveAsOneFile(job: OpenJob, destination?: vscode.Uri): Promise<void> {
  const target = destination ?? (await vscode.window.showSaveDialog({ defaultUri: suggest(sortedName(job)) }));
  if (!target) return;
  const file = pathOnDisk(target);
  if (isOneTextAlready(job)) await publish(job, { kind: 'file', path: file }, [[file, joinedText(job.folder)]]);
  else await sortToFile(job, file);
  announce(`Saved ${file}.`);
}

/** Copies the output folder. A chosen folder that already holds something gets a new one inside it. */
export async function saveParts(job: OpenJob, destination?: vscode.Uri): Promise<void> {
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
  const files = names.map((name): [string, Pieces] => [name, folder.read(name)]);
  await publish(job, { kind: 'parts', dir, overwrite: fs.existsSync(dir) }, files);
  announce(`Saved the parts to ${dir}.`);
}

/** A destination that ends in `.lst` gets Hadoop's format, and any other JSON. */
export async function exportBoundaries(job: OpenJob, destination?: vscode.Uri): Promise<void> {
  if (!job.report) throw new SortError('bad-input', 'This folder has no report, so its boundaries are not known.');
  const choice = destination
    ? BOUNDARY_FILES[destination.path.endsWith('.lst') ? 1 : 0]
    : await vscode.window.showQuickPick(BOUNDARY_FILES, { title: 'Export Boundaries' });
  if (!choice) return;
  const bytes = encodeBoundaries(job.report, choice.format);
  const target = destination ?? (await vscode.window.showSaveDialog({ defaultUri: suggest(choice.file) }));
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, bytes);
  announce(`Exported the boundaries to ${target.fsPath}.`);
}

/** Writes files with progress and Cancel. They appear at the destination complete, or not at all. */
async function publish(job: OpenJob, output: Output, files: [name: string, pieces: Pieces][]): Promise<void> {
  const totalBytes = job.view.parts.reduce((sum, { bytes }) => sum + bytes, 1);
  const options = { location: vscode.ProgressLocation.Notification, title: 'Saving the result', cancellable: true };
  await vscode.window.withProgress(options, async (progress, token) => {
    const staged = stageOutput(output, [job.folder.dir], nodeDisk);
    try {
      for (const [name, pieces] of files) {
        const file = staged.create(name);
        const failed = (cause: unknown): Promise<never> => Promise.reject(diskError(cause, file));
        for await (const piece of pieces) {
          if (token.isCancellationRequested) throw new SortError('cancelled', 'Cancelled.');
          await promisify(fs.writeFile)(file.fd, piece).catch(failed);
          progress.report({ increment: (100 * piece.length) / totalBytes });
        }
        // Closing may sync, and would hold up the extension host if there were anything left to flush.
        await promisify(fs.fsync)(file.fd).catch(failed);
        staged.close(file);
      }
      staged.commit();
    } finally {
      staged.discard();
    }
  });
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
