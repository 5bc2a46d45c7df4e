import type { Parser, PartialParse, Tree } from '@lezer/common';
import { sharedEnds } from '../text';
import type { GrammarName } from './grammars';
import type { Language } from './language';
import { loadGrammars } from './load-grammars';

export interface Parsed {
  tree: Tree;
  /** Where its syntax errors start. */
  errors: number[];
  grammar: GrammarName;
}

/** The parser lets other work run this often, so that the extension host keeps answering. */
const SLICE_MS = 25;
/** The trees of so many texts are kept. The next one is parsed only where it differs from one of them. */
const REMEMBERED = 4;
const MISMATCHED = /^(?:MismatchedCloseTag|MissingCloseTag)$/;

const parsers = new Map<GrammarName, Promise<Parser>>();
let recent: (Parsed & { text: string })[] = [];

/** Parses with `grammar`, or else with the first of the language's that finds the fewest errors. */
export async function parse(language: Language, text: string, grammar?: GrammarName): Promise<Parsed> {
  const masked = language.mask?.(text) ?? text;
  let best: Parsed | undefined;
  for (const name of grammar ? [grammar] : language.grammars) {
    const parsed = await parseWith(name, masked);
    if (!best || parsed.errors.length < best.errors.length) best = parsed;
    if (best.errors.length === 0) break;
  }
  return best as Parsed;
}

async function parseWith(grammar: GrammarName, text: string): Promise<Parsed> {
  const known = recent.filter((parsed) => parsed.grammar === grammar);
  const same = known.find((parsed) => parsed.text === text);
  if (same) return same;

  const { GRAMMARS, TreeFragment } = await loadGrammars();
  const parser = parsers.get(grammar) ?? GRAMMARS[grammar]();
  parsers.set(grammar, parser);

  const nearest = known
    .map((parsed) => ({ ...parsed, shared: sharedEnds(parsed.text, text) }))
    .sort((a, b) => b.shared[0] + b.shared[1] - a.shared[0] - a.shared[1])
    .at(0);
  let tree: Tree | undefined;
  let errors: number[] = [];
  if (nearest) {
    const [head, tail] = nearest.shared;
    const change = { fromA: head, toA: nearest.text.length - tail, fromB: head, toB: text.length - tail };
    const fragments = TreeFragment.applyChanges(TreeFragment.addTree(nearest.tree), [change]);
    tree = await finish((await parser).startParse(text, fragments));
    errors = errorsIn(tree, grammar);
  }
  // Where a line end can end a statement, a node that is used again may bring an error that the text does not have.
  if (!tree || errors.length > (nearest?.errors.length ?? 0)) {
    tree = await finish((await parser).startParse(text));
    errors = errorsIn(tree, grammar);
  }
  const parsed = { tree, errors, grammar, text };
  recent = [parsed, ...recent].slice(0, REMEMBERED);
  return parsed;
}

async function finish(parsing: PartialParse): Promise<Tree> {
  for (let steps = 1, since = performance.now(); ; steps++) {
    const tree = parsing.advance();
    if (tree) return tree;
    if (steps % 256 > 0 || performance.now() - since < SLICE_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  }
}

function errorsIn(tree: Tree, grammar: GrammarName): number[] {
  const errors: number[] = [];
  const cursor = tree.cursor();
  do {
    if (cursor.type.isError || (grammar === 'xml' && MISMATCHED.test(cursor.name))) errors.push(cursor.from);
  } while (cursor.next());
  return errors;
}
