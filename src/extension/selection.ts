import type * as vscode from 'vscode';
import type { Input, JobOptions } from '../engine';
import { headOf, passagesOf } from './document';
import { cutInlineList } from './in-place/inline-list';
import { type Passage, readTable, withHeader } from './in-place/table';
import { inputName, inputsOf, itemsName } from './inputs';

/** A longer line is data, not a list that someone typed, and cutting it would hold up the extension host. */
const MAX_LIST_CHARACTERS = 200_000;

interface Gathered {
  inputs: Input[];
  options: JobOptions;
}

/** The selected ranges of a document as a job's inputs. With none, all of the document. */
export async function gatherSelection(
  document: vscode.TextDocument,
  selected: readonly vscode.Range[],
  options: JobOptions,
): Promise<Gathered> {
  const isOneLine = document.lineCount === 1 || (document.lineCount === 2 && document.lineAt(1).text === '');
  const ranges = selected.length > 0 ? selected : isOneLine ? [document.lineAt(0).range] : [];
  if (ranges.length === 0) return { inputs: await inputsOf([document.uri]), options };
  return gather(document, await passagesOf(document, ranges), options);
}

async function gather(document: vscode.TextDocument, passages: Passage[], options: JobOptions): Promise<Gathered> {
  const name = inputName(document.uri);
  const table = await readTable(name, headOf(document), options);
  const areRows = table?.isCertain && passages.every(({ wholeLines }) => wholeLines);
  const areInline = passages.every(({ text }) => text.length <= MAX_LIST_CHARACTERS && !text.trimEnd().includes('\n'));
  const { format = 'auto' } = options;

  if (areInline && !areRows && (format === 'auto' || format === 'lines' || format === 'numbers')) {
    const lists = passages.map(({ text }) => cutInlineList(text.trimEnd()));
    const items = passages.flatMap(({ text }, index) => {
      const list = lists[index];
      const isFragment = !list || (list.kind !== 'marks' && passages.length > 1);
      return isFragment ? text.trimEnd() : list.items.map(([start, end]) => text.slice(start, end));
    });
    const text = items.join('\n');
    // Single words are left to the guess, which may make them numbers. Any other item must stay whole.
    const pinned = format === 'auto' && /[^\S\n]|[,;|]/.test(text) ? ({ format: 'lines' } as const) : {};
    return { inputs: [{ kind: 'text', name: itemsName(document.uri), text }], options: { ...options, ...pinned } };
  }

  const texts = passages.map((passage) => withHeader(passage, table));
  return {
    inputs: texts.map(({ text, firstLine }) => ({ kind: 'text', name, text, firstLine })),
    options: { ...options, ...texts.at(-1)?.pinned },
  };
}
