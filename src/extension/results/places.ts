import path from 'node:path';
import * as vscode from 'vscode';
import { type Place, SortError } from '../../engine/errors';
import { inputName } from '../inputs';
import type { Editors } from './editors';
import type { JobRequest } from './history';

/** Where to show a place: in a file, or in the document that the job's text came from. */
export function locate(place: Place, request?: JobRequest): { uri: vscode.Uri; selection?: vscode.Range } | undefined {
  const start = new vscode.Position(Math.max(0, place.line - 1), Math.max(0, (place.column ?? 1) - 1));
  const selection = new vscode.Range(start, start);
  const source = request?.source === undefined ? undefined : vscode.Uri.parse(request.source);
  if (source && inputName(source) === place.input) return { uri: source, selection };
  if (path.isAbsolute(place.input)) return { uri: vscode.Uri.file(place.input), selection };
  // The items of an inline list are numbered on their own, so their lines are not the document's.
  return source && { uri: source };
}

export async function revealPlace(editors: Editors, place: Place, request?: JobRequest): Promise<void> {
  const found = locate(place, request);
  if (!found)
    throw new SortError('bad-input', `${place.input} is not a file, so its line ${place.line} cannot be shown.`);
  await editors.openUri(found.uri, { selection: found.selection });
}
