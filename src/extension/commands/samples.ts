import * as vscode from 'vscode';
import SAMPLE_OPTIONS from '../../../media/samples/numbers.options.json';
import WORD_COUNT_OPTIONS from '../../../media/samples/words.options.json';
import { parseOptions, type Report, SortError } from '../../engine';
import { sampleUri } from '../inputs';
import type { Invocation } from '../invocation';
import type { Results } from '../results/results';

const SAMPLES = ['numbers.txt', 'orders.csv', 'words.txt'];

/** The reference job, and Hadoop's first example. */
const JOBS = {
  numbers: { title: 'The sample', file: 'numbers.txt', options: SAMPLE_OPTIONS },
  words: { title: 'The word count', file: 'words.txt', options: WORD_COUNT_OPTIONS },
};

/** A sample ignores the settings, so that it shows the same spills and passes to everyone. */
export function runSample(
  results: Results,
  context: vscode.ExtensionContext,
  { argument, interactive }: Invocation,
  name: keyof typeof JOBS = 'numbers',
): Promise<Report | undefined> {
  const { title, file, options } = JOBS[name];
  return results.run({
    title,
    inputs: [{ kind: 'file', path: sampleUri(context.extensionUri, file).fsPath }],
    sources: [],
    options: parseOptions({ ...options, ...argument }),
    open: 'whole',
    interactive,
  });
}

/** Makes a fresh copy, which the user is free to change. */
export async function copySample(context: vscode.ExtensionContext, name: unknown): Promise<vscode.Uri> {
  const sample = SAMPLES.find((candidate) => candidate === name);
  if (!sample) throw new SortError('bad-option', `Name one of the samples: ${SAMPLES.join(', ')}.`);
  const copy = vscode.Uri.joinPath(vscode.Uri.file(context.globalStorageUri.fsPath), 'samples', sample);
  const content = await vscode.workspace.fs.readFile(sampleUri(context.extensionUri, sample));
  await vscode.workspace.fs.writeFile(copy, content);
  return copy;
}

export async function openSample(context: vscode.ExtensionContext, name: unknown): Promise<void> {
  await vscode.window.showTextDocument(await copySample(context, name), { viewColumn: vscode.ViewColumn.Beside });
}
