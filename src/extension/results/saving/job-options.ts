// A job's options, on their way to the settings or to a command line.
import * as vscode from 'vscode';
import { type JobOptions, parseOptions, RESOURCE_OPTIONS, SortError } from '../../../engine';
import type { Changes } from '../../../protocol';
import { withoutLinks } from '../../plain-text';
import { askTarget, saveChoice } from '../../save-choice';
import { withScript } from '../../script';
import { describePlace, folderOf, without } from '../../settings';
import type { OpenJob } from '../history/open-job';
import { commandLine, shellOf } from './command-line';

/** The reading, the keys and the partitioner, with every guess pinned that another file of the kind would share. */
export function wholeJob({ report, request }: OpenJob, changes: Changes = {}): JobOptions {
  const ran = without(report?.options ?? {}, RESOURCE_OPTIONS);
  const options = parseOptions({ ...ran, ...changes, encoding: request?.options.encoding });
  const isIdle = ([name, value]: [string, unknown]): boolean =>
    (value === false && name !== 'header') || (name === 'partitions' && options.partitioner === 'range');
  return Object.fromEntries(Object.entries(options).filter((entry) => !isIdle(entry)));
}

export function sourceOf({ request }: OpenJob): vscode.Uri | undefined {
  return request?.sources.slice(0, 1).map((source) => vscode.Uri.parse(source))[0];
}

export async function saveToSettings(job: OpenJob, changes: Changes): Promise<void> {
  // A script that a foreign report names must not reach the settings, from where it would run unasked.
  const options = await withScript({ ...wholeJob(job, changes), script: job.request?.options.script });
  const target = options && (await askTarget('Save to Settings', sourceOf(job)));
  if (!target) return;
  const where = await saveChoice(target, options);
  const what = where.files === undefined ? 'the partitioner' : `the job for ${where.files}`;
  void vscode.window.showInformationMessage(withoutLinks(`Saved ${what} to ${describePlace({ scope: where.scope })}.`));
}

/** Puts the job on the clipboard, quoted for the terminal's default shell, and returns it. */
export async function copyCommandLine(job: OpenJob, changes: Changes = {}): Promise<string> {
  const { report, request } = job;
  if (!report) throw new SortError('bad-input', 'This folder has no report, so its job is not known.');
  const sources = request?.sources.map((source) => vscode.Uri.parse(source)) ?? [];
  const isPiped = request?.isSelection || sources.some(({ scheme }) => scheme !== 'file');
  const files = sources.length > 0 ? sources.map(({ fsPath }) => fsPath) : report.inputs.map(({ name }) => name);
  const tuning = Object.fromEntries(RESOURCE_OPTIONS.map((name) => [name, request?.options[name]]));
  const options = await withScript({ ...wholeJob(job, changes), encoding: report.reading.encoding, ...tuning });
  if (!options) throw new SortError('cancelled', 'Cancelled.');

  const folder = folderOf(sources[0])?.uri;
  const parts = folder?.scheme === 'file' ? vscode.Uri.joinPath(folder, 'sorted').fsPath : 'sorted';
  const line = commandLine(isPiped ? ['-'] : files, parts, options, shellOf(vscode.env.shell));
  await vscode.env.clipboard.writeText(line);
  const isUnsaved = request?.inputs.some(({ kind }) => kind === 'text');
  const note = isPiped
    ? ' The job sorted text from an editor, so pipe that in.'
    : isUnsaved
      ? ' It reads the file as it is saved.'
      : '';
  void vscode.window.showInformationMessage(`Copied the command line.${note}`);
  return line;
}
