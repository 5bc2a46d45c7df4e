// An entry's key, ties and fields.
import type { SyntaxNode } from '@lezer/common';
import { unquote } from '../text';
import { type Document, type Found, readings } from './found';
import { childrenOf, type Entry, type Facts, find, type ListRule, textOf } from './language';

export type KnownFacts = Facts & { key: string; name?: SyntaxNode };

/** So much of a long item is its key. */
const KEY_CHARACTERS = 1000;
const FIELD_DEPTH = 4;
/** A whole number in a spelling that only code has. */
const CODED_NUMBER = /^(?:0x[\da-f]+(?:_[\da-f]+)*|0b[01]+(?:_[01]+)*|0o[0-7]+|\d+(?:_\d+)+)$/i;

export function factsOf({ rule, entries }: Found, index: number): KnownFacts {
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
  // Decorators and a YAML dash are no part of it.
  const from = /\w/.test(source[start]) ? start : (nodes.at(0)?.from ?? start);
  const written = source.slice(from, Math.min(end, from + KEY_CHARACTERS));
  if (CODED_NUMBER.test(written)) return BigInt(written.replaceAll('_', '')).toString();
  const text = unquote(written);
  return /^[[{(]|^["'].*:/.test(text) ? text.replace(/["'`[\]{}()]/g, '').trim() : text;
}

/** The list that an entry is, or that is its value. */
function innerList(nodes: SyntaxNode[], document: Document): Found | undefined {
  for (let level = nodes; level.length > 0; level = childrenOf(level[level.length - 1])) {
    const found = level.flatMap((node) => readings(node, document)).find(({ rule, to }) => to > 0 && !rule.statements);
    if (found) return found;
  }
  return undefined;
}

function valueOf({ source, end }: Entry, { name, value }: KnownFacts): string {
  return value ?? unquote(source.slice(name?.to ?? end, end).replace(/^\s*(?:=>|[:=])/, ''));
}

export function fieldsOf(entry: Entry, facts: KnownFacts, rule: ListRule, document: Document): Map<string, string> {
  const fields = new Map(facts.fields);
  const add = (nodes: SyntaxNode[], path: string, depth: number): boolean => {
    let found = depth < FIELD_DEPTH ? innerList(nodes, document) : undefined;
    // `new Point({ x: 1 })` has the fields of its one argument.
    if (found?.entries.length === 1 && !found.rule.pairs) found = innerList(found.entries[0].nodes, document) ?? found;
    if (!found) return false;
    for (const [index, inner] of found.entries.entries()) {
      const its = factsOf(found, index);
      // An item's own fields count from 1, as columns do, and a path's steps from 0.
      const name = path + (found.rule.pairs ? its.key : path ? index : index + 1);
      if (add(inner.nodes, `${name}.`, depth + 1)) continue;
      fields.set(name, found.rule.pairs ? valueOf(inner, its) : its.key);
    }
    return true;
  };
  if (!facts.fields && !add(entry.nodes, '', 0) && rule.pairs) fields.set('value', valueOf(entry, facts));
  return fields;
}
