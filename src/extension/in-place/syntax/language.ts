// A language is a table of the nodes that are lists. All else is the same for every language.
import type { SyntaxNode } from '@lezer/common';
import type { Item, Span } from '../list';
import type { GrammarName } from './grammars';

/** An item as the tree shows it, without its comments and separator. */
export interface Entry {
  start: number;
  end: number;
  /** Its nodes, less the decorators in front. */
  nodes: SyntaxNode[];
  /** The first of them. */
  node: SyntaxNode;
  text: string;
  /** The text of the whole document. */
  source: string;
  /** The list's node. */
  parent: SyntaxNode;
}

/** What a language knows of an item. Its key is otherwise the text of its `name` node, or all of its text. */
export interface Facts extends Partial<Pick<Item, 'key' | 'fixed' | 'ask' | 'kind' | 'defines' | 'uses' | 'closed'>> {
  noun?: string;
  /** The names that it uses only once it is called. */
  usesLater?: string[];
  /** Its value as a field of its parent, if that is not what follows its name. */
  value?: string;
  fields?: [name: string, value: string][];
}

export interface ListRule {
  /** Names of nodes, parted by blanks. */
  node: string;
  noun: string;
  when?: (node: SyntaxNode, source: string) => boolean;

  /** What stands between two items, which may then be several nodes each. Without it each node is an item. */
  separator?: string;
  /** The characters that may end an item, and belong to its place. */
  terminators?: string;
  /** The list starts after the first token with this text, or ends before such a token or node. */
  after?: string;
  before?: string;
  /** The nodes that are items. Any other, between two of them, stays where it is. */
  only?: RegExp;
  /** An item is such a node with all that follows, up to the next one. */
  heads?: RegExp;
  /** A node that ends the item of a head. */
  stops?: RegExp;
  /** An item's first node is a bullet or a number, which belongs to its place. */
  bullet?: boolean;

  /** The node that names an item: the first such one in it. */
  name?: RegExp;
  /** Items are names with values: fields of whatever holds them, and sorted by Sort All Levels. */
  pairs?: boolean;
  /** Sorted by Sort All Levels, though not pairs. */
  outline?: boolean;
  /** Why the user is asked unless the selection starts inside the list. */
  positional?: string | ((node: SyntaxNode, source: string) => string | undefined);
  /** The items move only when they are selected. */
  statements?: boolean;
  facts?: (entry: Entry, index: number, all: Entry[]) => Facts | undefined;
}

export interface Language {
  /** Each is tried until one finds no error. */
  grammars: GrammarName[];
  /** Rewrites what the grammar cannot read into something of the same length that it can. */
  mask?: (text: string) => string;
  lists: ListRule[];
  /** Nodes that belong to the item after them. */
  decorators?: RegExp;
  /** Nodes whose inside is plain text. */
  prose?: RegExp;
  /** What a document is, if not a program. In data, a caret outside any list means the outermost. */
  holds?: 'data' | 'text';
  /** The stretch of another language that a node holds. */
  embedded?: (node: SyntaxNode, source: string) => Embedded | undefined;
}

export interface Embedded {
  language: string;
  span: Span;
}

export const textOf = (node: SyntaxNode | null | undefined, source: string): string =>
  node ? source.slice(node.from, node.to) : '';

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** The outermost nodes of a kind, in the order of the text, other than those inside a `skipped` one. */
export function findAll(nodes: SyntaxNode[], kind: RegExp, skipped?: RegExp, most = Infinity): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (const root of nodes) {
    if (!root.firstChild) {
      if (found.length < most && kind.test(root.name)) found.push(root);
      continue;
    }
    root.cursor().iterate(({ name, node }) => {
      if (found.length >= most) return false;
      if (kind.test(name)) found.push(node);
      return !kind.test(name) && !skipped?.test(name);
    });
  }
  return found;
}

export function find(nodes: SyntaxNode[], kind: RegExp, skipped?: RegExp): SyntaxNode | undefined {
  return findAll(nodes, kind, skipped, 1).at(0);
}

/** The distinct texts of an entry's nodes of a kind. */
export function namesIn({ nodes, source }: Entry, kind: RegExp, skipped?: RegExp): string[] {
  return [...new Set(findAll(nodes, kind, skipped).map((node) => textOf(node, source)))];
}
