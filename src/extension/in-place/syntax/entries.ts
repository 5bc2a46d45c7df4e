// Cuts a list's node into entries, by its rule.
import type { SyntaxNode } from '@lezer/common';
import type { Span } from '../list';
import { trim } from '../text';
import { childrenOf, type Entry, type Language, type ListRule } from './language';

/** A child, or a token that the grammar gives no node. */
interface Piece {
  start: number;
  end: number;
  node?: SyntaxNode;
  /** Its text, if it is a short token. */
  token: string;
}

/** An entry that is no item, but lies among them, is an obstacle. */
export type Cut = Entry & { isObstacle?: boolean };

export const isComment = (node: SyntaxNode): boolean => node.name.endsWith('Comment');
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const LONGEST_TOKEN = 12;

/** Less the blanks and comments at its end, which some grammars count to a node. */
function extentOf(node: SyntaxNode, source: string): Span {
  let [start, end] = trim(source, [node.from, node.to]);
  for (let last = node.lastChild; last;) {
    const isTrailing = isComment(last) && last.to >= end;
    if (isTrailing) [start, end] = trim(source, [start, last.from]);
    if (last.to < end) break;
    last = isTrailing || last.from >= end ? last.prevSibling : last.lastChild;
  }
  return [start, end];
}

function piecesOf(list: SyntaxNode, source: string, { separator }: ListRule): Piece[] {
  const pieces: Piece[] = [];
  let at = list.from;
  const addTokens = (to: number): void => {
    if (to <= at) return;
    for (const { 0: token, index } of source.slice(at, to).matchAll(/\w+|[^\s\\]/g)) {
      pieces.push({ start: at + index, end: at + index + token.length, token });
    }
  };
  const add = (node: SyntaxNode): void => {
    // `a | b | c` may be nested two at a time.
    const isChain = separator !== undefined && node.name === list.name && node.from === list.from;
    if (isChain && childrenOf(node).some(({ from, to }) => source.slice(from, to) === separator)) {
      return childrenOf(node).forEach(add);
    }
    addTokens(node.from);
    at = Math.max(at, node.to);
    if (isComment(node) || node.name === 'QuoteMark') return;
    const [start, end] = extentOf(node, source);
    const token = end - start <= LONGEST_TOKEN && !node.firstChild ? source.slice(start, end) : '';
    if (end > start) pieces.push({ start, end, node, token });
  };
  childrenOf(list).forEach(add);
  addTokens(list.to);
  return pieces;
}

/** The pieces between the list's brackets or keywords. */
function insideOf(pieces: Piece[], { after, before, only }: ListRule): Piece[] {
  const from = after === undefined ? 0 : pieces.findIndex(({ token }) => token === after) + 1;
  const to =
    before === undefined ? -1 : pieces.findIndex(({ token, node }) => token === before || node?.name === before);
  const inside = pieces.slice(from, to < 0 ? undefined : to);
  const closer = CLOSERS[inside[0]?.token];
  if (closer === undefined || only) return inside;
  return inside.slice(1, inside[inside.length - 1].token === closer ? -1 : undefined);
}

function group(pieces: Piece[], rule: ListRule, { decorators }: Language, source: string): Piece[][] {
  const { separator, terminators = '', heads, stops } = rule;
  const groups: Piece[][] = [];
  let isOpen = false;
  let onlyHeads = false;
  for (const piece of pieces) {
    const { token, node } = piece;
    const name = node?.name ?? '';
    const last = groups.at(-1);
    if (separator !== undefined) {
      if (token !== separator && isOpen) last?.push(piece);
      else if (token !== separator) groups.push([piece]);
      isOpen = token !== separator;
    } else if (heads) {
      // Labels that follow each other head the same item.
      const isHead = heads.test(name);
      const starts = (isHead && !(onlyHeads && !stops)) || stops?.test(name) === true;
      if (last && !starts) last.push(piece);
      else groups.push([piece]);
      if (token !== ':') onlyHeads = isHead && !/[;}]/.test(source[piece.end - 1]);
    } else if (token.length === 1 && terminators.includes(token)) {
      isOpen = false;
    } else if (last && (isOpen || (token === ';' && !rule.only))) {
      last.push(piece);
      isOpen &&= !node || decorators?.test(name) === true;
    } else {
      groups.push([piece]);
      isOpen = (!node && !rule.only) || decorators?.test(name) === true;
    }
  }
  return groups;
}

/** The entries from the first item to the last. */
export function entriesOf(parent: SyntaxNode, rule: ListRule, language: Language, source: string): Cut[] {
  const isItem = rule.heads ?? rule.only;
  const entries = group(insideOf(piecesOf(parent, source, rule), rule), rule, language, source).map((pieces): Cut => {
    const all = pieces.flatMap(({ node }) => node ?? []);
    const first = all.findIndex(({ name }) => !language.decorators?.test(name));
    const nodes = all.slice(Math.max(0, first));
    const [node = parent] = nodes;
    const { start } = pieces[0];
    let { end } = pieces[pieces.length - 1];
    if (rule.terminators?.includes(source[end - 1])) [, end] = trim(source, [start, end - 1]);
    const isObstacle = isItem && (nodes.length === 0 || !isItem.test(node.name));
    return { start, end, nodes, node, source, parent, isObstacle, text: source.slice(start, end) };
  });
  const isReal = ({ isObstacle }: Cut): boolean => !isObstacle;
  return entries.slice(Math.max(0, entries.findIndex(isReal)), entries.findLastIndex(isReal) + 1);
}
