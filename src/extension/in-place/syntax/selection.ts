// What a selection means in a syntax tree: the outermost siblings of which it touches several.
import type { SyntaxNode } from '@lezer/common';
import { type List, plural, Refusal, type Span } from '../list';
import { inlineList, nothingToSort, proseAt } from '../plain/reader';
import { isOneLine, trim } from '../text';
import { uncertain } from './checks';
import { isComment } from './entries';
import { ancestors, type Document, type Found, positionalIn, within } from './found';
import { listOf } from './lists';

/** The smallest node that holds a span. */
function coverOf({ tree }: Document, [start, end]: Span): SyntaxNode {
  return ancestors(tree.resolveInner(start, 1)).find(({ to }) => to >= end) ?? tree.topNode;
}

/** Undefined for a selection that holds more than a list, such as a whole call. */
export function selectedList(document: Document, selection: Span): List | undefined {
  const span = trim(document.source, selection);
  const found = within(coverOf(document, span), document, span).at(0);
  return found && span[0] >= found.node.from ? listOf(found, document) : undefined;
}

/** Why a list is not sorted just because it lies inside what is selected. */
function reasonToAsk(found: Found, source: string): string | undefined {
  const { rule, node } = found;
  if (!rule.statements) return positionalIn(found, source);
  return node.type.isTop ? undefined : `these ${plural(rule.noun)} lie inside the one item that is selected`;
}

export function inSelection(document: Document, selection: Span, allLevels = false): List {
  const { source } = document;
  const span = trim(source, selection);
  const cover = coverOf(document, span);
  const lists = within(cover, document, span);
  const free = lists.filter((found) => !reasonToAsk(found, source));
  const meant = free.length > 0 ? free : lists;
  if (meant.length === 0) return withoutList(document, span, cover);

  if (meant.length > 1) {
    if (allLevels) return { noun: 'item', items: meant.flatMap((found) => listOf(found, document).items) };
    throw new Refusal(`The selection holds ${meant.length} lists. Select one, or put the caret in it.`, span[0]);
  }
  const [found] = meant;
  const list = listOf(found, document);
  // The comments above a list's first item may lie outside its node.
  const isInside = span[0] >= Math.min(found.node.from, list.items[0].lead);
  const ask = isInside ? undefined : reasonToAsk(found, source);
  return ask ? listOf(found, document, ask) : list;
}

/** Where the tree knows no list, a selection may still be words in a string, or plain values between commas. */
function withoutList({ source, language, errors }: Document, span: Span, cover: SyntaxNode): List {
  const prose = ancestors(cover).find((node) => isComment(node) || language.prose?.test(node.name));
  // In a program, a selection that takes the quote along is of the whole string.
  if (prose && (language.holds !== undefined || span[0] > prose.from)) {
    const list = proseAt(source, span, [prose.from, prose.to]);
    if (list) return list;
  }
  if (!isOneLine(source, span)) {
    const error = errors.find((at) => span[0] <= at && at <= span[1]);
    if (error !== undefined) throw uncertain(error);
    throw new Refusal('The selected lines are not the items of one list.', span[0], 'lines');
  }
  const list = inlineList(source, span, true);
  if (!list) throw nothingToSort(span[0]);
  const areValues = list.items.every(({ key }) => /^[-\w$. ]+$/.test(key)) && !source.slice(...span).includes('||');
  const ask = 'these are parts of an expression, and no list';
  return areValues ? list : { ...list, items: list.items.map((item) => ({ ...item, ask })) };
}
