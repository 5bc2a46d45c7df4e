import type * as vscode from 'vscode';
import type { Input } from '../engine';
import { headOf } from './document';
import { documentOf, inputName, inputsOf } from './inputs';

/** Enough of a file or folder to guess its columns and keys from, at little cost to the extension host. */
export async function sampleOf(uri: vscode.Uri): Promise<Input[]> {
  const document = documentOf(uri);
  return document ? [{ kind: 'text', name: inputName(uri), text: headOf(document) }] : inputsOf([uri]);
}
