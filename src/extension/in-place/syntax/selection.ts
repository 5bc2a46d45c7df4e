// What a selection means in a syntax tree: the outermost siblings of which it touches several.
import type { SyntaxNode } from '@lezer/common';
import { type Item, type List, plural, Refusal, type Span } from '../list';
import { inlineList, nothingToSort, proseAt } from '../plain/reader';
import { isOneLine, lineEnd, lineStart, trim } from '../text';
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
function withoutList(document: Document, span: Span, cover: SyntaxNode): List {
  const { source, errors } = document;
  const errorIn = (from: number, to: number): number | undefined => errors.find((at) => from <= at && at <= to);
  // A comment or a string that is not closed may have swallowed code.
  const isSound = errorIn(cover.from, cover.to) === undefined;
  const list = (isSound ? inProse(document, span, cover) : undefined) ?? inExpression(document, span);
  if (list) return list;
  if (isOneLine(source, span)) throw nothingToSort(span[0]);
  const error = errorIn(...span);
  if (error !== undefined) throw uncertain(error);
  throw new Refusal('The selected lines are not the items of one list.', span[0], 'lines');
}

function inProse({ source, language }: Document, span: Span, cover: SyntaxNode): List | undefined {
  const prose = ancestors(cover).find((node) => isComment(node) || language.prose?.test(node.name));
  if (!prose) return undefined;
  const marks = /^(?:\w{0,2}["'`]+|\/[/*]+|#+|<!--)/.exec(source.slice(prose.from, prose.to));
  if (!marks || !/String|Comment|Quoted|Value|TextBlock/.test(prose.name))
    return proseAt(source, span, [prose.from, prose.to]);
  // The marks that open and close a string or a comment stay, and so do their lines.
  if (isOneLine(source, span)) return span[0] >= prose.from + marks[0].length ? proseAt(source, span, span) : undefined;
  const inside: Span = [source.indexOf('\n', prose.from) + 1, lineEnd(source, lineStart(source, prose.to) - 1)];
  return proseAt(source, span, inside);
}

/** Each value must be a node of its own. */
function inExpression({ source, tree }: Document, span: Span): List | undefined {
  const isNode = ({ start, end }: Item): boolean =>
    ancestors(tree.resolveInner(start, 1)).some(({ from, to }) => from === start && to === end);
  const list = isOneLine(source, span) ? inlineList(source, span, true) : undefined;
  if (!list?.items.every(isNode)) return undefined;
  if (!source.slice(...span).includes('||')) return list;
  return { ...list, items: list.items.map((item) => ({ ...item, ask: 'the first operand that holds is taken' })) };
}
