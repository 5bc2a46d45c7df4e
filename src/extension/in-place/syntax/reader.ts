// Finds the list that a selection or a caret means in a syntax tree.
import type { SyntaxNode } from '@lezer/common';
import { type List, plural, Refusal, type Span } from '../list';
import { inlineList, nothingToSort, proseAt } from '../plain/reader';
import type { RearrangeRequest } from '../request';
import type { Syntax, Target } from '../reader';
import { isOneLine, lineEnd, lineStart, trim } from '../text';
import { isComment } from './entries';
import { childrenOf, type Language } from './language';
import { type Document, type Found, isSortable, listOf, readings } from './lists';
import { parse } from './parse';

export async function syntaxReader(language: Language, request: RearrangeRequest): Promise<Syntax> {
  const { text } = request;
  const document: Document = { ...(await parse(language, text)), language, source: text };
  const reparse = async (source: string): Promise<Document> => ({
    ...(await parse(language, source, document.grammar)),
    language,
    source,
  });

  return {
    targetAt: ([start, end]) =>
      start === end
        ? atCaret(document, start, request.allLevels)
        : inSelection(document, [start, end], request.allLevels),

    listAt(selection) {
      const span = trim(text, selection);
      const found = around(document, span) ?? within(coverOf(document, span), document, span).at(0);
      // A selection that holds more than the list, such as a whole call, is a value.
      const isList = found && (span[0] >= found.node.from || span[0] >= found.entries[found.from].start);
      return isList ? listOf(found, document) : undefined;
    },

    async levels(source, spans) {
      const current = await reparse(source);
      const levels: List[][] = [[]];
      for (const span of spans) {
        const add = (node: SyntaxNode, depth: number): void => {
          if (node.to <= span[0] || node.from >= span[1]) return;
          const found = readings(node, current, span).find((its) => isLevel(its) && isSortable(its));
          if (found) (levels[depth] ??= []).push(listOf(found, current));
          for (const child of childrenOf(node)) add(child, found ? depth + 1 : depth);
        };
        add(current.tree.topNode, 0);
      }
      return levels;
    },

    checks: async (before, after) => (await reparse(before)).errors.length < (await reparse(after)).errors.length,
  };
}

/** The stretch of another language that holds all the selections, such as a page's script. */
export async function embeddedAt(
  language: Language,
  { text, selections }: RearrangeRequest,
): Promise<ReturnType<NonNullable<Language['embedded']>>> {
  if (!language.embedded) return undefined;
  const { tree } = await parse(language, text);
  const [start, end] = trim(text, [selections[0][0], selections[selections.length - 1][1]]);
  for (const node of ancestors(tree.resolveInner(start, 1))) {
    const inner = language.embedded(node, text);
    if (inner && inner.span[0] <= start && end <= inner.span[1]) return inner;
  }
  return undefined;
}

const isLevel = ({ rule }: Found): boolean => rule.pairs === true || rule.outline === true;

function* ancestors(node: SyntaxNode | null): Generator<SyntaxNode> {
  for (; node; node = node.parent) yield node;
}

/** The smallest node that holds a span. */
function coverOf({ tree }: Document, [start, end]: Span): SyntaxNode {
  let node = tree.resolveInner(start, 1);
  while (node.to < end && node.parent) node = node.parent;
  return node;
}

/** The list whose items a span runs across. An item of several nodes may be the span's cover. */
function around(document: Document, span: Span): Found | undefined {
  return readings(coverOf(document, span), document, span).find(isSortable);
}

/** The outermost lists in a node of which a span touches several items. */
function within(node: SyntaxNode, document: Document, span: Span): Found[] {
  if (node.to <= span[0] || node.from >= span[1]) return [];
  const found = readings(node, document, span).find(isSortable);
  return found ? [found] : childrenOf(node).flatMap((child) => within(child, document, span));
}

function positionalIn({ rule, node }: Found, source: string): string | undefined {
  return typeof rule.positional === 'function' ? rule.positional(node, source) : rule.positional;
}

function inSelection(document: Document, selection: Span, allLevels = false): Target {
  const { source, language } = document;
  const span = trim(source, selection);
  const cover = coverOf(document, span);
  const lists = within(cover, document, span);
  const free = lists.filter((found) => !found.rule.statements && !positionalIn(found, source));
  const meant = free.length > 0 ? free : lists;

  if (meant.length === 1) {
    const [found] = meant;
    // The blanks and comments before a list's first item are as good as inside it.
    const isInside = span[0] >= found.node.from || span[0] >= listOf(found, document).items[0].lead;
    const ask = found.rule.statements
      ? `these ${plural(found.rule.noun)} lie inside the one item that is selected`
      : positionalIn(found, source);
    return listOf(found, document, isInside || found.node.type.isTop ? undefined : ask);
  }
  if (meant.length > 1) {
    if (allLevels) return { noun: 'item', items: meant.flatMap((found) => listOf(found, document).items) };
    throw new Refusal(`The selection holds ${meant.length} lists. Select one, or put the caret in it.`, span[0]);
  }

  const prose = [...ancestors(cover)].find((node) => isComment(node) || language.prose?.test(node.name));
  const isInProse = prose && (language.isData === true || span[0] > prose.from);
  const target = isInProse
    ? proseAt(source, span, [prose.from, prose.to])
    : isOneLine(source, span)
      ? inlineList(source, span, true)
      : undefined;
  if (target) return target;
  if (isOneLine(source, span)) throw nothingToSort(span[0]);
  throw new Refusal('The selected lines are not the items of one list.', span[0], 'lines');
}

function atCaret(document: Document, at: number, outermost = false): List {
  const { source, tree, language } = document;
  // In the indentation, or past the end of the line, the caret means what is on the line.
  const [start, end] = trim(source, [lineStart(source, at), lineEnd(source, at)]);
  const caret = start < end ? Math.min(Math.max(at, start), end) : at;
  const lists = [...ancestors(tree.resolveInner(caret, caret === end && start < end ? -1 : 1))].flatMap((node) =>
    readings(node, document),
  );
  const holdsCaret = ({ node, entries }: Found): boolean => {
    const [from, to] = trim(source, [node.from, node.to]);
    const isBare = entries.length > 0 && entries[0].start === from;
    return node.type.isTop || isBare || (caret > from && caret < to);
  };
  const stops = (found: Found): boolean => isSortable(found) || found.rule.statements === true;
  const inside = lists.filter((found) => stops(found) && holdsCaret(found));
  const reach = inside.findIndex(({ rule }) => rule.statements);
  const candidates = inside.slice(0, reach < 0 ? undefined : reach);
  const beside = [-1, 1] as const;
  const touching = beside
    .map((side) =>
      [...ancestors(tree.resolveInner(caret, side))].flatMap((node) => readings(node, document)).find(stops),
    )
    .find((found) => found && !found.rule.statements);

  const found =
    (outermost ? (candidates.findLast(isLevel) ?? candidates.at(-1)) : candidates.at(0)) ??
    touching ??
    (language.isData
      ? only(within(tree.topNode, document, [0, source.length]).filter(({ rule }) => !rule.statements))
      : undefined);
  if (found)
    return listOf(
      outermost && language.isData ? (rootAround(found, document) ?? found) : found,
      document,
      positionalIn(found, source),
    );

  const statements = inside.at(reach);
  const imports = statements && importsAround(statements, document, caret);
  if (imports) return imports;
  if (document.errors.length > 0 && language.isData) {
    throw new Refusal('The syntax here has an error, so the items are not certain.', document.errors[0], 'lines');
  }
  const message =
    statements && !language.isData
      ? `There is no list around the caret, and ${plural(statements.rule.noun)} move only when they are selected.`
      : 'There is no list around the caret. Put it in one, or select what to sort.';
  throw new Refusal(message, caret, language.isData ? 'lines' : undefined);
}

const only = (lists: Found[]): Found | undefined => (lists.length === 1 ? lists[0] : undefined);

/** The outermost list of a data file that holds another. */
function rootAround(found: Found, document: Document): Found | undefined {
  const lists = [...ancestors(found.node)].flatMap((node) => readings(node, document));
  return lists.findLast((its) => isSortable(its) && !its.rule.statements);
}

/** The imports next to the caret, which the user is asked about. */
function importsAround(found: Found, document: Document, caret: number): List | undefined {
  const { rule, entries } = found;
  const isImport = (index: number): boolean =>
    index >= 0 && index < entries.length && rule.facts?.(entries[index], index, entries)?.noun === 'import';
  let from = entries.findIndex(({ start, end }) => start <= caret && caret <= end);
  if (!isImport(from)) return undefined;
  let to = from + 1;
  while (isImport(from - 1)) from--;
  while (isImport(to)) to++;
  const ask = `these ${to - from} imports are statements, which move only when they are selected`;
  return to - from > 1 ? listOf({ ...found, from, to }, document, ask) : undefined;
}
