import * as vscode from 'vscode';
import { documentOf, uriOf } from '../inputs';
import type { Invocation } from '../invocation';
import type { Results } from '../results/results';

/**
 * A job's result opens on top of its input. A command that is given there or in the panel, with no file named and
 * nothing selected, means that input again.
 */
export async function backToInput(results: Results, invocation: Invocation): Promise<Invocation> {
  const hasSelection = vscode.window.activeTextEditor?.selections.some(({ isEmpty }) => !isEmpty);
  if (invocation.uris.length > 0 || hasSelection) return invocation;
  // An untitled document that has been closed is gone.
  const uris = (await results.sourcesOfActiveTab()).filter((uri) => uri.scheme !== 'untitled' || documentOf(uri));
  return { ...invocation, uris };
}

/** The same for a command that reads the selection, which only a visible editor tells. */
export async function backToSelection(results: Results, invocation: Invocation): Promise<Invocation> {
  const repeated = await backToInput(results, invocation);
  const document = invocation.uris.length === 0 && repeated.uris.length === 1 && documentOf(repeated.uris[0]);
  if (!document) return repeated;
  const isItsTab = (tab: vscode.Tab): boolean => uriOf(tab)?.toString() === document.uri.toString();
  const tab = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).find(isItsTab);
  if (tab) await vscode.window.showTextDocument(document, { viewColumn: tab.group.viewColumn, preview: tab.isPreview });
  return repeated;
}
