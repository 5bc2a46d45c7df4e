import * as vscode from 'vscode';
import type { OptionsArgument } from './settings';

/** What a command was called with. */
export interface Invocation {
  /** The files and folders that a menu or a caller named. */
  uris: vscode.Uri[];
  argument?: OptionsArgument;
  /** False when there is an `argument`. Nobody may be watching then, so a failure rejects and offers no choices. */
  interactive: boolean;
}

const isUri = (value: unknown): value is vscode.Uri => value instanceof vscode.Uri;

/**
 * A key binding passes `(options)`, and another extension that or `(uri or uris, options)`. The Explorer passes
 * `(clicked, selected[])`, an editor `(uri)`, and a tab `(uri, { groupId, … })`.
 */
export function readInvocation(args: unknown[]): Invocation {
  const list = args.find((arg): arg is vscode.Uri[] => Array.isArray(arg) && arg.length > 0 && arg.every(isUri));
  const argument = args.find(
    (arg): arg is OptionsArgument =>
      typeof arg === 'object' && arg !== null && !isUri(arg) && !Array.isArray(arg) && !('groupId' in arg),
  );
  return { uris: list ?? args.filter(isUri), argument, interactive: argument === undefined };
}
