// Makes lists of items out of a syntax tree, by a language's table.
import type { SyntaxNode } from '@lezer/common';
import { type Item, type List, Refusal, type Span } from '../list';
import { trim, unquote } from '../text';
import { placesOf } from './comments';
import { type Cut, entriesOf } from './entries';
import { childrenOf, type Entry, type Facts, find, type Language, type ListRule, textOf } from './language';
import { parse, type Parsed } from './parse';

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

/** So much of a long item is its key. */
const KEY_CHARACTERS = 1000;
const FIELD_DEPTH = 4;

const rulesByNode = new WeakMap<Language, Map<string, ListRule[]>>();

export function rulesFor(node: SyntaxNode, { language, source }: Document): ListRule[] {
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

function factsOf({ rule, entries }: Found, index: number): Facts & { key: string; name?: SyntaxNode } {
  const entry = entries[index];
  if (entry.isObstacle) return { key: '', fixed: 'what stands between the items stays in place' };
  const name = rule.name && find(entry.nodes, rule.name, /^(?:Decorator|Modifiers|Attributes?|Annotation)$/);
  const facts = rule.facts?.(entry, index, entries);
  const key = facts?.key ?? (name ? unquote(textOf(name, entry.source)) : wholeKey(entry));
  // Of two pairs with one name, the later counts.
  return { ...(rule.pairs && { defines: [key] }), ...facts, key, name };
}

/** An entry with no name goes by its text, less the quotes and brackets that only spell it. */
function wholeKey({ source, nodes, start, end }: Entry): string {
  const from = nodes[0] && !/^\W/.test(source[start]) ? start : (nodes[0]?.from ?? start);
  const text = unquote(source.slice(Math.max(start, from), Math.min(end, from + KEY_CHARACTERS)));
  return /^[[{(]|^["'][^]*:/.test(text) ? text.replace(/["'`[\]{}()]/g, '').trim() : text;
}

/** A function that is called brings along the names that it uses. */
function withCalls(all: Facts[]): (facts: Facts) => string[] | undefined {
  const later = new Map(
    all.flatMap(({ key, defines = [], usesLater }) =>
      usesLater ? [key, ...defines].map((name) => [name, usesLater] as const) : [],
    ),
  );
  return ({ uses }) => {
    if (!uses || later.size === 0) return uses;
    const names = new Set(uses);
    for (const name of names) for (const used of later.get(name) ?? []) names.add(used);
    return [...names];
  };
}

export function listOf(found: Found, document: Document, ask?: string): List {
  const { rule, entries, from, to } = found;
  const places = placesOf(document.tree, rule, entries, from, to);
  refuseErrors(found, document);
  const all = places.map((_, at) => factsOf(found, from + at));
  const usesOf = withCalls(all);
  const items = places.map((place, at): Item => {
    const { key, fixed, kind, defines, closed } = all[at];
    let fields: Map<string, string> | undefined;
    const ties = { fixed, kind, defines, uses: usesOf(all[at]), ask: all[at].ask ?? ask };
    return {
      ...place,
      ...ties,
      key,
      closed,
      fields: () => (fields ??= fieldsOf(entries[from + at], all[at], rule, document)),
    };
  });
  const noun = all.every((facts) => facts.noun === all[0].noun) ? all[0].noun : undefined;
  return {
    noun: noun ?? rule.noun,
    items,
    separator: rule.terminators?.[0],
    hangs: rule.bullet,
    survives: (text, placed) => survives(found, document, text, placed),
  };
}

/** An error leaves the ends of the items in doubt, unless it is shut in by a pair of brackets inside one of them. */
function refuseErrors({ node, entries, from, to }: Found, { tree, errors, source }: Document): void {
  const isClosed = ({ from: start, to: end, lastChild }: SyntaxNode): boolean =>
    /^(?:\(\)|\[\]|\{\})$/.test(source[start] + source[end - 1]) &&
    !lastChild?.type.isError &&
    isBalanced(source.slice(start, end));
  const start = from === 0 ? node.from : entries[from - 1].start;
  const end = to === entries.length ? node.to : entries[to].start;
  for (const at of errors.filter((error) => error >= start && error <= end)) {
    let inner: SyntaxNode | null = tree.resolveInner(at, 0);
    const isInItem = (its: SyntaxNode): boolean => its.from >= node.from && its.to - its.from < node.to - node.from;
    while (inner && isInItem(inner) && !isClosed(inner)) inner = inner.parent;
    if (inner && isInItem(inner)) continue;
    throw new Refusal(
      'The syntax here has an error, or is new to Total Sort, so the items are not certain.',
      at,
      'lines',
    );
  }
}

function isBalanced(code: string): boolean {
  const count = (bracket: string): number => code.split(bracket).length;
  return ['()', '[]', '{}'].every(([opener, closer]) => count(opener) === count(closer));
}

/** Whether the new text has a list of the same kind whose entries are the bodies that were placed. */
async function survives({ rule }: Found, before: Document, source: string, placed: Span[]): Promise<boolean> {
  const document = { ...before, ...(await parse(before.language, source, before.grammar)), source };
  const span: Span = [placed[0][0] - (rule.bullet ? 1 : 0), placed[placed.length - 1][1]];
  const start = trim(source, [0, span[0] + 1])[1];
  for (let node: SyntaxNode | null = document.tree.resolveInner(start, -1); node; node = node.parent) {
    const found = readings(node, document, [start - 1, span[1]]).find((reading) => reading.rule === rule);
    if (!found || found.to - found.from !== placed.length) continue;
    const places = placesOf(document.tree, rule, found.entries, found.from, found.to);
    const isSame = (at: number, other: number): boolean =>
      source.slice(Math.min(at, other), Math.max(at, other)).trim() === '';
    // A comment before a separator is the body's, and with no separator it is the tail.
    const endsAlike = (at: number): boolean =>
      placed[at][1] >= found.entries[found.from + at].end &&
      (placed[at][1] <= places[at].tailEnd ||
        /\*\/$/.test(source.slice(...placed[at])) ||
        isSame(placed[at][1], places[at].end));
    if (places.every((place, at) => isSame(place.start, placed[at][0]) && endsAlike(at))) return true;
  }
  return false;
}

/** The list that an entry is, or that is its value. */
function innerList(nodes: SyntaxNode[], document: Document): Found | undefined {
  for (let level = nodes; level.length > 0; level = childrenOf(level[level.length - 1])) {
    const found = level.flatMap((node) => readings(node, document)).find(({ rule, to }) => to > 0 && !rule.statements);
    if (found) return found;
  }
  return undefined;
}

function valueOf({ source, end }: Entry, { name, value }: ReturnType<typeof factsOf>): string {
  return value ?? unquote(source.slice(name?.to ?? end, end).replace(/^\s*(?:=>|[:=])/, ''));
}

function fieldsOf(
  entry: Entry,
  facts: ReturnType<typeof factsOf>,
  rule: ListRule,
  document: Document,
): Map<string, string> {
  const fields = new Map(facts.fields);
  const add = (nodes: SyntaxNode[], path: string, depth: number): boolean => {
    let found = depth < FIELD_DEPTH ? innerList(nodes, document) : undefined;
    // `new Point({ x: 1 })` has the fields of its one argument.
    if (found?.entries.length === 1 && !found.rule.pairs) found = innerList(found.entries[0].nodes, document) ?? found;
    if (!found) return false;
    for (const [index, inner] of found.entries.entries()) {
      const its = factsOf(found, index);
      const name = path + (found.rule.pairs ? its.key : index + 1);
      if (add(inner.nodes, `${name}.`, depth + 1)) continue;
      fields.set(name, found.rule.pairs ? valueOf(inner, its) : its.key);
    }
    return true;
  };
  if (!facts.fields && !add(entry.nodes, '', 0) && rule.pairs) fields.set('value', valueOf(entry, facts));
  return fields;
}
