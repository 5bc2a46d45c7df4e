import path from 'node:path';
import * as vscode from 'vscode';
import { type Place, SortError } from '../../../engine';
import { inputName, itemsName } from '../../inputs';
import type { JobRequest } from '../history/history';
import type { Editors } from './editors';

/** Where to show a place: in a file, or in the document that the job's text came from. */
export function locate(place: Place, request?: JobRequest): { uri: vscode.Uri; selection?: vscode.Range } | undefined {
  const start = new vscode.Position(Math.max(0, place.line - 1), Math.max(0, (place.column ?? 1) - 1));
  const selection = new vscode.Range(start, start);
  const sources = request?.sources.map((source) => vscode.Uri.parse(source)) ?? [];
  const source = sources.find((uri) => inputName(uri) === place.input);
  if (source) return { uri: source, selection };
  // The items of an inline list are numbered on their own, so their lines are not the document's.
  if (sources.length === 1 && place.input === itemsName(sources[0])) return { uri: sources[0] };
  return path.isAbsolute(place.input) ? { uri: vscode.Uri.file(place.input), selection } : undefined;
}

export async function revealPlace(editors: Editors, place: Place, request?: JobRequest): Promise<void> {
  const found = locate(place, request);
  if (!found)
    throw new SortError('bad-input', `${place.input} is not a file, so its line ${place.line} cannot be shown.`);
  await editors.openUri(found.uri, { selection: found.selection });
}
