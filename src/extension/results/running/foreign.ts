import path from 'node:path';
import * as vscode from 'vscode';
import { parseOptions, SortError } from '../../../engine';
import type { JobRequest } from '../history/history';
import type { OpenJob } from '../history/open-job';

// A report in a folder that the user opened may come from anywhere. No path in it is used without their say.

const MAX_LISTED_INPUTS = 10;

/** The job that a foreign report describes, if the user agrees to everything that it would read and run. */
export async function confirmForeignJob({ report, entry }: OpenJob): Promise<JobRequest | undefined> {
  const paths = inputPathsOf(report);
  if (!report || !paths) {
    throw new SortError(
      'bad-input',
      'This folder names no input files, so its job cannot run again. Sort the input itself.',
    );
  }
  // Spills go where this machine's settings put them, and it chooses its own number of threads.
  const options = parseOptions({ ...report.options, tempDir: null, threads: null });
  const detail = [
    ...(options.script === undefined ? [] : [`It runs the script ${oneLine(options.script)}`]),
    'It reads:',
    ...listed(paths),
  ];
  if (!(await confirm('Run the job that this report describes?', detail.join('\n'), 'Run'))) return undefined;
  const inputs = paths.map((input) => ({ kind: 'file', path: input }) as const);
  const sources = paths.map((input) => vscode.Uri.file(input).toString());
  return { title: entry.title, inputs, sources, options, open: 'first' };
}

/** The inputs that a foreign report names, if it names files and the user agrees that they are read. */
export async function confirmForeignInputs({
  report,
}: OpenJob): Promise<Pick<JobRequest, 'inputs' | 'options'> | undefined> {
  const paths = inputPathsOf(report);
  if (!report || !paths) return undefined;
  const detail = ['Equal keys lie in several parts, and only the input shows their order:', ...listed(paths)];
  if (!(await confirm('Read the files that this report names?', detail.join('\n'), 'Read'))) {
    throw new SortError('cancelled', 'Cancelled.');
  }
  return { inputs: paths.map((input) => ({ kind: 'file', path: input })), options: report.options };
}

export function confirmForeignPath(file: string): Promise<boolean> {
  return confirm('Open the file that this report names?', oneLine(file), 'Open');
}

function inputPathsOf(report: OpenJob['report']): string[] | undefined {
  const paths = report?.inputs.map(({ name }) => name) ?? [];
  return paths.length > 0 && paths.every((input) => path.isAbsolute(input)) ? paths : undefined;
}

function listed(paths: string[]): string[] {
  const more = paths.length - MAX_LISTED_INPUTS;
  const lines = paths.slice(0, MAX_LISTED_INPUTS).map(oneLine);
  return more > 0 ? [...lines, `and ${more} more, listed in _report.json`] : lines;
}

async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, action)) === action;
}

/** A path must not be able to pass for more of the dialog's own text. */
function oneLine(text: string): string {
  return text.replace(/\p{C}/gu, '�');
}
