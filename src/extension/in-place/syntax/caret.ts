// What a caret means in a syntax tree: the innermost list around it, but never statements.
import { type List, plural, Refusal } from '../list';
import { lineEnd, lineStart, trim } from '../text';
import { uncertain } from './checks';
import { ancestors, type Document, type Found, isLevel, isSortable, positionalIn, readings, within } from './found';
import { listOf } from './lists';

/** With `outermost`, it is the list that Sort All Levels starts from. */
export function atCaret(document: Document, at: number, outermost = false): List {
  const { source, language, errors } = document;
  // In the indentation, or past the end of the line, the caret means what is on the line.
  const [start, end] = trim(source, [lineStart(source, at), lineEnd(source, at)]);
  const caret = start < end ? Math.min(Math.max(at, start), end) : at;
  const side = start < end && caret === end ? -1 : 1;

  const near = listsAt(document, caret, side);
  const statements = near.find((found) => found.rule.statements && holds(found, caret, source));
  const inner = near.slice(0, statements && near.indexOf(statements)).filter(({ rule }) => !rule.statements);
  const around = inner.filter((found) => holds(found, caret, source));
  const beside = [inner.at(0), listsAt(document, caret, -1).at(0)].find((found) => found && !found.rule.statements);

  const root = language.holds ? around.at(-1) : (around.findLast(isLevel) ?? around.at(-1));
  const found = (outermost ? root : around.at(0)) ?? beside ?? onlyList(document);
  if (found) return listOf(found, document, positionalIn(found, source));

  const imports = statements && importsAround(statements, document, caret);
  if (imports) return imports;
  if (language.holds === 'data' && errors.length > 0) throw uncertain(errors[0]);
  const advice =
    statements && !language.holds
      ? `, and ${plural(statements.rule.noun)} move only when they are selected`
      : '. Put it in one, or select what to sort';
  throw new Refusal(
    `There is no list around the caret${advice}.`,
    caret,
    language.holds === 'text' ? 'lines' : undefined,
  );
}

/** From the inside out. A list of one item is passed over, unless it is statements, which end the search. */
function listsAt(document: Document, caret: number, side: 1 | -1): Found[] {
  return ancestors(document.tree.resolveInner(caret, side))
    .flatMap((node) => readings(node, document))
    .filter((found) => isSortable(found) || found.rule.statements);
}

/** A caret before an opening bracket, or after a closing one, is outside. */
function holds({ node, entries }: Found, caret: number, source: string): boolean {
  const [from, to] = trim(source, [node.from, node.to]);
  return node.type.isTop || entries.at(0)?.start === from || (caret > from && caret < to);
}

/** The list that a document is. In data it may lie under a single root. */
function onlyList(document: Document): Found | undefined {
  const { tree, source, language } = document;
  if (!language.holds) return undefined;
  const lists = within(tree.topNode, document, [0, source.length]).filter(({ rule }) => !rule.statements);
  if (lists.length !== 1) return undefined;
  const { from, to } = lists[0].node;
  return language.holds === 'data' || (source.slice(0, from) + source.slice(to)).trim() === '' ? lists[0] : undefined;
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
