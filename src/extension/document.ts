import * as vscode from 'vscode';
import { SortError } from '../engine';
import type { Passage } from './in-place/table';

/** Enough rows to guess a table from, and few enough to do so in the extension host. */
const HEAD_CHARACTERS = 8 * 1024;
const HEAD_MIN_LINES = 3;
const LINES_AT_ONCE = 50_000;

/** The editor of `uri`, or with none the active one. Undefined for a file whose text is hidden from extensions. */
export function editorOf(uri: vscode.Uri | undefined): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  if (!uri) return activeTextEditor;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document.uri.toString() === uri.toString());
}

/** The document's first lines. */
export function headOf(document: vscode.TextDocument): string {
  // `positionAt` would first measure every line of the document.
  let lines = 0;
  for (let size = 0; lines < document.lineCount && (size < HEAD_CHARACTERS || lines < HEAD_MIN_LINES); lines++) {
    size += document.lineAt(lines).text.length + 1;
  }
  return document.getText(new vscode.Range(0, 0, lines, 0));
}

/** The text of a range. A long one is read a little at a time, so that the extension host keeps answering. */
export async function textOf(
  document: vscode.TextDocument,
  range = document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)),
): Promise<string> {
  const { version } = document;
  let text = '';
  let from = range.start;
  while (range.end.line - from.line > LINES_AT_ONCE) {
    const to = new vscode.Position(from.line + LINES_AT_ONCE, 0);
    text += document.getText(new vscode.Range(from, to));
    from = to;
    await new Promise((resolve) => setTimeout(resolve));
    if (document.version !== version) throw changedMeanwhile(document);
  }
  return text + document.getText(range.with({ start: from }));
}

export function changedMeanwhile({ uri }: vscode.TextDocument): SortError {
  const name = vscode.workspace.asRelativePath(uri);
  return new SortError('bad-input', `${name} changed during the sort, so it was left as it is. Sort again.`);
}

export function passagesOf(document: vscode.TextDocument, ranges: readonly vscode.Range[]): Promise<Passage[]> {
  return Promise.all(ranges.map((range) => passageOf(document, range)));
}

async function passageOf(document: vscode.TextDocument, range: vscode.Range): Promise<Passage> {
  const endsLine = range.end.character === 0 || range.end.isEqual(document.lineAt(range.end).range.end);
  return {
    text: await textOf(document, range),
    firstLine: range.start.line + 1,
    wholeLines: range.start.character === 0 && endsLine,
  };
}
