import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Input } from '../../../engine';
import { documentOf, inputsOf, itemsName, untitledIdsOf } from '../../inputs';
import { gatherSelection } from '../../selection';
import type { JobRequest } from '../history/history';

/**
 * An earlier job with its files and documents as the user sees them now. The stored text serves only where there is
 * nothing to look at again: for a selection, and for an untitled document that has been closed.
 */
export async function withCurrentInputs(request: JobRequest): Promise<JobRequest> {
  const uris = request.sources.map((source) => vscode.Uri.parse(source));
  const isGone = !isDeepStrictEqual(untitledIdsOf(uris), request.untitledIds ?? []);
  if (uris.length === 0 || request.isSelection || isGone) return request;

  // A document of one line was sorted as the items of that line, so it must be cut up again even if it is closed.
  const wasItems = request.inputs.some((input) => input.kind === 'text' && input.name === itemsName(uris[0]));
  const document = wasItems ? await vscode.workspace.openTextDocument(uris[0]) : documentOf(uris[0]);
  if (document && request.open === 'whole') {
    return { ...request, ...(await gatherSelection(document, [], request.options)) };
  }
  return { ...request, inputs: withEarlierEncodings(await inputsOf(uris), request.inputs) };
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
