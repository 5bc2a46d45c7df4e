import * as vscode from 'vscode';
import type { Input } from '../../../engine';
import { baseName, documentOf, inputsOf, itemsName, sampleUri, untitledIdsOf } from '../../inputs';
import { platform } from '../../platform';
import { gatherSelection } from '../../selection';
import type { JobRequest } from '../history/history';

/** Between so many, the extension host gets to answer others. */
const STATS_AT_ONCE = 500;

/**
 * An earlier job with its files and documents as the user sees them now. The stored text serves only where there is
 * nothing to look at again: for a selection, and for an untitled document that has been closed.
 */
export async function withCurrentInputs(request: JobRequest, extensionUri: vscode.Uri): Promise<JobRequest> {
  // Only the samples have no source. Each version of the extension keeps them in a folder of its own.
  if (request.sources.length === 0) {
    const moved = (file: string): string => sampleUri(extensionUri, baseName(vscode.Uri.file(file))).fsPath;
    const inputs = request.inputs.map((input) =>
      input.kind === 'file' ? { ...input, path: moved(input.path) } : input,
    );
    return { ...request, inputs };
  }
  const uris = request.sources.map((source) => vscode.Uri.parse(source));
  const isGone = untitledIdsOf(uris).join() !== (request.untitledIds ?? []).join();
  if (request.isSelection || isGone) return request;

  // A document of one line was sorted as the items of that line, so it must be cut up again even if it is closed.
  const wasItems = request.inputs.some((input) => input.kind === 'text' && input.name === itemsName(uris[0]));
  const document = wasItems ? await vscode.workspace.openTextDocument(uris[0]) : documentOf(uris[0]);
  if (document && request.open === 'whole') {
    return { ...request, ...(await gatherSelection(document, [], request.options)) };
  }
  return { ...request, inputs: withEarlierEncodings(await inputsOf(uris), request.inputs) };
}

/** What differs once an input file, or a file in an input folder, has been written to. */
export async function versionsOf(inputs: readonly Input[]): Promise<string[]> {
  const { files } = platform;
  const versions: string[] = [];
  for (const input of inputs) {
    if (input.kind !== 'file') continue;
    const names = files.lookUp(input.path)?.kind === 'folder' ? files.list(input.path).sort() : [];
    for (const file of [input.path, ...names.map((name) => files.paths.join(input.path, name))]) {
      if (versions.push(files.lookUp(file)?.version ?? '') % STATS_AT_ONCE === 0) await platform.pause();
    }
  }
  return versions;
}

export function areUnchanged(now: JobRequest, before: JobRequest): boolean {
  return JSON.stringify([now.inputs, now.versions]) === JSON.stringify([before.inputs, before.versions]);
}

/** VS Code forgets the encoding that the user chose for a file when it closes the file. */
function withEarlierEncodings(inputs: Input[], earlier: Input[]): Input[] {
  const encodings = new Map(earlier.flatMap((input) => (input.kind === 'file' ? [[input.path, input.encoding]] : [])));
  return inputs.map((input) => {
    if (input.kind !== 'file') return input;
    const encoding = encodings.get(input.path);
    return encoding && !documentOf(vscode.Uri.file(input.path)) ? { ...input, encoding } : input;
  });
}
