import * as vscode from 'vscode';
import SAMPLE_OPTIONS from '../../../media/samples/numbers.options.json';
import { parseOptions, type Report, SortError } from '../../engine';
import type { Invocation } from '../invocation';
import type { Results } from '../results/results';

const SAMPLES = ['numbers.txt', 'orders.csv'];

function sampleUri({ extensionUri }: vscode.ExtensionContext, name: string): vscode.Uri {
  return vscode.Uri.joinPath(extensionUri, 'media', 'samples', name);
}

/** The reference job. It ignores the settings, so that it shows the same spills and passes to everyone. */
export function runSample(
  results: Results,
  context: vscode.ExtensionContext,
  { argument, interactive }: Invocation,
): Promise<Report | undefined> {
  return results.run({
    title: 'The sample',
    inputs: [{ kind: 'file', path: sampleUri(context, 'numbers.txt').fsPath }],
    sources: [],
    options: parseOptions({ ...SAMPLE_OPTIONS, ...argument }),
    open: 'whole',
    interactive,
  });
}

/** Opens a fresh copy, which the user is free to change. */
export async function openSample(context: vscode.ExtensionContext, name: unknown): Promise<void> {
  const sample = SAMPLES.find((candidate) => candidate === name);
  if (!sample) throw new SortError('bad-option', `Name one of the samples: ${SAMPLES.join(', ')}.`);
  const copy = vscode.Uri.joinPath(vscode.Uri.file(context.globalStorageUri.fsPath), 'samples', sample);
  await vscode.workspace.fs.writeFile(copy, await vscode.workspace.fs.readFile(sampleUri(context, sample)));
  await vscode.window.showTextDocument(copy, { viewColumn: vscode.ViewColumn.Beside });
}
