import * as vscode from 'vscode';
import SAMPLE_OPTIONS from '../../../media/samples/numbers.options.json';
import WORD_COUNT_OPTIONS from '../../../media/samples/words.options.json';
import { type Input, parseOptions, type Report, SortError } from '../../engine';
import { isWeb } from '../environment';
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
export async function runSample(
  results: Results,
  context: vscode.ExtensionContext,
  { argument, interactive }: Invocation,
  name: keyof typeof JOBS = 'numbers',
): Promise<Report | undefined> {
  const { title, file, options } = JOBS[name];
  return results.run({
    title,
    inputs: [await sampleInput(context, file)],
    sources: [],
    options: parseOptions({ ...options, ...argument }),
    open: 'whole',
    interactive,
  });
}

async function sampleInput({ extensionUri }: vscode.ExtensionContext, name: string): Promise<Input> {
  const uri = sampleUri(extensionUri, name);
  if (!isWeb) return { kind: 'file', path: uri.fsPath };
  return { kind: 'text', name, text: new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)) };
}

/** Makes a fresh copy, which the user is free to change. */
export async function copySample(context: vscode.ExtensionContext, name: unknown): Promise<vscode.Uri> {
  const sample = SAMPLES.find((candidate) => candidate === name);
  if (!sample) throw new SortError('bad-option', `Name one of the samples: ${SAMPLES.join(', ')}.`);
  const storage = isWeb ? context.globalStorageUri : vscode.Uri.file(context.globalStorageUri.fsPath);
  const copy = vscode.Uri.joinPath(storage, 'samples', sample);
  const content = await vscode.workspace.fs.readFile(sampleUri(context.extensionUri, sample));
  await vscode.workspace.fs.writeFile(copy, content);
  return copy;
}

export async function openSample(context: vscode.ExtensionContext, name: unknown): Promise<void> {
  await vscode.window.showTextDocument(await copySample(context, name), { viewColumn: vscode.ViewColumn.Beside });
}
