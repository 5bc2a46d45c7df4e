// Reads a document by its syntax tree.
import type { SyntaxNode } from '@lezer/common';
import type { List, Span } from '../list';
import type { Syntax } from '../reader';
import type { Action, Subject } from '../request';
import { trim } from '../text';
import { atCaret } from './caret';
import { ancestors, type Document, isLevel, isSortable, readings } from './found';
import { childrenOf, type Embedded, type Language } from './language';
import { listOf } from './lists';
import { parse } from './parse';
import { inSelection, selectedList } from './selection';

export async function syntaxReader(language: Language, { text, allLevels }: Subject & Action): Promise<Syntax> {
  const document: Document = { ...(await parse(language, text)), language, source: text };
  const reparse = async (source: string): Promise<Document> => ({
    ...(await parse(language, source, document.grammar)),
    language,
    source,
  });

  return {
    targetAt: ([start, end]) =>
      start === end ? atCaret(document, start, allLevels) : inSelection(document, [start, end], allLevels),
    listAt: (selection) => selectedList(document, selection),
    levels: async (source, spans) => levelsIn(await reparse(source), spans),
    breaks: async (before, after) => (await reparse(before)).errors.length < (await reparse(after)).errors.length,
  };
}

function levelsIn(document: Document, spans: Span[]): List[][] {
  const levels: List[][] = [];
  const add = (node: SyntaxNode, span: Span, depth: number): void => {
    if (node.to <= span[0] || node.from >= span[1]) return;
    // One node may be several levels, as a document is of its sections.
    for (const found of readings(node, document, span)) {
      if (isLevel(found) && isSortable(found)) (levels[depth++] ??= []).push(listOf(found, document));
    }
    for (const child of childrenOf(node)) add(child, span, depth);
  };
  for (const span of spans) add(document.tree.topNode, span, 0);
  return levels;
}

/** The stretch of another language that holds all the selections, such as a page's script. */
export async function embeddedAt(language: Language, { text, selections }: Subject): Promise<Embedded | undefined> {
  if (!language.embedded) return undefined;
  const { tree } = await parse(language, text);
  const [start, end] = trim(text, [selections[0][0], selections[selections.length - 1][1]]);
  return ancestors(tree.resolveInner(start, 1))
    .map((node) => language.embedded?.(node, text))
    .find((inner) => inner && inner.span[0] <= start && end <= inner.span[1]);
}
