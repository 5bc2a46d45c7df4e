import path from 'node:path';
import * as vscode from 'vscode';
import { LOG_FILE, type Output, REPORT_FILE, SKIPPED_FILE, SortError } from '../../../engine';
import { type BoundaryFileKind, exportBoundaries as encodeBoundaries } from '../../../engine/boundaries';
import { joinedText } from '../../../engine/browse';
import { isOnDisk } from '../../environment';
import { COMPRESSED } from '../../inputs';
import { withoutLinks } from '../../plain-text';
import { chunksOf, remove } from '../../storage';
import type { History } from '../history/history';
import type { OpenJob } from '../history/open-job';
import { type Chunks, folderFor, nameOf, placeOf, suggest, writeOutput } from './destination';
import { isOneTextAlready, sortToOneText } from './one-text';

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

/** `prices.csv` gives `sorted-prices.csv`, whose ending gives the editor its language. Several files give `sorted-api-and-2-more.log`. */
export function sortedName({ report, entry }: OpenJob): string {
  const [first = entry.title, ...others] = new Set(report?.inputs.map(({ name }) => name));
  const { name, ext } = path.parse(
    path.win32
      .basename(first)
      .replace(COMPRESSED, '')
      .replace(/[:*?"<>|]/g, '_'),
  );
  return `sorted-${name}${others.length > 0 ? `-and-${others.length}-more` : ''}${ext}`;
}

/** The Save commands. */
export class Saver {
  constructor(private readonly history: History) {}

  async saveAsOneFile(job: OpenJob, destination?: vscode.Uri): Promise<void> {
    const target = destination ?? (await vscode.window.showSaveDialog({ defaultUri: suggest(sortedName(job)) }));
    if (!target) return;
    const file = placeOf(target);
    const output = { kind: 'file', path: file } as const;
    if (isOneTextAlready(job)) await this.publish(job, output, [[file, joinedText(job.folder)]]);
    else await this.withOneText(job, (sorted) => this.publish(job, output, [[file, chunksOf(sorted)]]));
    announce(`Saved the result of ${job.entry.title} as ${nameOf(file)}.`);
  }

  /** Sorts parts that overlap into a file in the job's storage, which lasts until `use` is done with it. */
  async withOneText(job: OpenJob, use: (file: string) => Promise<void>): Promise<void> {
    const file = this.history.pathOf(job.entry.id, `one-text-${crypto.randomUUID()}`);
    try {
      await sortToOneText(job, job.request, file);
      await use(file);
    } finally {
      await remove(file);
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
    const output = await folderFor(placeOf(target), path.parse(sortedName(job)).name);
    const extras = [SKIPPED_FILE, LOG_FILE, REPORT_FILE].filter((name) => folder.contents.files.has(name));
    const names = [...view.parts.map(({ name }) => name), ...extras];
    const files = names.map((name): [string, Chunks] => [name, folder.read(name)]);
    await this.publish(job, output, files);
    announce(`Saved the parts of ${job.entry.title} to ${nameOf(output.dir)}.`);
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
    if (!isOnDisk(target)) await vscode.workspace.fs.writeFile(target, bytes);
    else await this.publish(job, { kind: 'file', path: target.fsPath }, [[target.fsPath, [bytes]]]);
    announce(`Exported the boundaries to ${target.fsPath}.`);
  }

  /** Writes files with progress and Cancel, which leaves nothing at the destination. */
  private async publish(
    job: OpenJob,
    output: Exclude<Output, { kind: 'stdout' }>,
    files: [name: string, chunks: Chunks][],
  ): Promise<void> {
    const totalBytes = job.view.parts.reduce((sum, { bytes }) => sum + bytes, 1);
    const options = { location: vscode.ProgressLocation.Notification, title: 'Saving the result', cancellable: true };
    const sources = job.request?.sources.map((source) => vscode.Uri.parse(source)) ?? [];
    await vscode.window.withProgress(options, (progress, token) => {
      async function* watched(chunks: Chunks): AsyncGenerator<Uint8Array> {
        for await (const chunk of chunks) {
          if (token.isCancellationRequested) throw new SortError('cancelled', 'Cancelled.');
          yield chunk;
          progress.report({ increment: (100 * chunk.length) / totalBytes });
        }
      }
      const contents = files.map(([name, chunks]): [string, Chunks] => [name, watched(chunks)]);
      return writeOutput(output, contents, { dir: job.folder.dir, sources });
    });
  }
}

function announce(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}
