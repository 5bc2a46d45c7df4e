import * as vscode from 'vscode';
import type { JobOptions } from '../engine/options';
import type { Passage } from './in-place/table';

/** Enough rows to guess a table from, and few enough to do so in the extension host. */
const HEAD_CHARACTERS = 8 * 1024;
const HEAD_MIN_LINES = 3;

/** The languages whose documents may hold records of more than a line, or a header. */
const DATA_LANGUAGE = /^(plaintext|log|jsonl)$|[ct]sv/;

/** The editor of `uri`, or with none the active one. Undefined for a file whose text is hidden from extensions. */
export function editorOf(uri: vscode.Uri | undefined): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  if (!uri) return activeTextEditor;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document.uri.toString() === uri.toString());
}

/** The document's first lines. */
export function headOf(document: vscode.TextDocument): string {
  const lines = Math.max(HEAD_MIN_LINES, document.positionAt(HEAD_CHARACTERS).line + 1);
  return document.getText(new vscode.Range(0, 0, lines, 0));
}

export function passageOf(document: vscode.TextDocument, range: vscode.Range): Passage {
  const endsLine = range.end.character === 0 || range.end.isEqual(document.lineAt(range.end).range.end);
  return {
    text: document.getText(range),
    firstLine: range.start.line + 1,
    wholeLines: range.start.character === 0 && endsLine,
  };
}

/** Source code can look like a table or a log by chance. Unless the options say otherwise, it is lines. */
export function withLanguageFormat(document: vscode.TextDocument, options: JobOptions): JobOptions {
  const { format = 'auto', delimiter, header, keys = [] } = options;
  const namesField = keys.some((key) => !/^0(:|$)/.test(key));
  const isOpen = format === 'auto' && delimiter === undefined && header === undefined && !namesField;
  return isOpen && !DATA_LANGUAGE.test(document.languageId) ? { ...options, format: 'lines' } : options;
}
