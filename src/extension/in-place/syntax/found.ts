// Finds the nodes of a tree that are lists, by a language's table.
import type { SyntaxNode } from '@lezer/common';
import type { Span } from '../list';
import { type Cut, entriesOf } from './entries';
import { childrenOf, type Language, type ListRule } from './language';
import type { Parsed } from './parse';

export interface Document extends Parsed {
  language: Language;
  source: string;
}

/** A list's node, and the entries of it that are meant: `entries[from..to)`. */
export interface Found {
  node: SyntaxNode;
  rule: ListRule;
  entries: Cut[];
  from: number;
  to: number;
}

const rulesByNode = new WeakMap<Language, Map<string, ListRule[]>>();

function rulesFor(node: SyntaxNode, { language, source }: Document): ListRule[] {
  let rules = rulesByNode.get(language);
  if (!rules) {
    rulesByNode.set(language, (rules = new Map<string, ListRule[]>()));
    for (const rule of language.lists) {
      for (const name of rule.node.split(' ')) rules.set(name, [...(rules.get(name) ?? []), rule]);
    }
  }
  return rules.get(node.name)?.filter(({ when }) => when?.(node, source) ?? true) ?? [];
}

/** Each way to read a node as a list, with the entries that a span touches. */
export function readings(node: SyntaxNode, document: Document, [start, end]: Span = [0, Infinity]): Found[] {
  return rulesFor(node, document).map((rule) => {
    const entries = entriesOf(node, rule, document.language, document.source);
    const isTouched = (entry: Cut): boolean => !entry.isObstacle && entry.start < end && entry.end > start;
    return {
      node,
      rule,
      entries,
      from: Math.max(0, entries.findIndex(isTouched)),
      to: entries.findLastIndex(isTouched) + 1,
    };
  });
}

export const isSortable = ({ from, to }: Found): boolean => to - from > 1;

/** Whether Sort All Levels sorts it. */
export const isLevel = ({ rule }: Found): boolean => rule.pairs === true || rule.outline === true;

export function ancestors(node: SyntaxNode): SyntaxNode[] {
  const all: SyntaxNode[] = [];
  for (let next: SyntaxNode | null = node; next; next = next.parent) all.push(next);
  return all;
}

/** The outermost lists in a node of which a span touches several items. */
export function within(node: SyntaxNode, document: Document, span: Span): Found[] {
  if (node.to <= span[0] || node.from >= span[1]) return [];
  const found = readings(node, document, span).find(isSortable);
  return found ? [found] : childrenOf(node).flatMap((child) => within(child, document, span));
}

/** Why the list's items go by their position, if they do. */
export function positionalIn({ rule, node }: Found, source: string): string | undefined {
  return typeof rule.positional === 'function' ? rule.positional(node, source) : rule.positional;
}
