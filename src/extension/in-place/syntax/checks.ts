// Whether the tree can be trusted before a sort, and shows the same items after it.
import type { SyntaxNode } from '@lezer/common';
import { Refusal, type Span } from '../list';
import { placesOf } from './comments';
import { ancestors, type Document, type Found, readings } from './found';
import { parse } from './parse';

export function uncertain(at: number): Refusal {
  const message = 'The syntax here has an error, or is new to Total Sort, so the items are not certain.';
  return new Refusal(message, at, 'lines');
}

/** An error leaves the ends of the items in doubt, unless it is shut in by a pair of brackets inside one of them. */
export function refuseErrors({ node, entries, from, to }: Found, { tree, errors, source }: Document): void {
  const start = from === 0 ? node.from : entries[from - 1].start;
  const end = to === entries.length ? node.to : entries[to].start;
  const shutsIn = (inner: SyntaxNode): boolean =>
    inner.to - inner.from < node.to - node.from &&
    !inner.lastChild?.type.isError &&
    isBracketed(source.slice(inner.from, inner.to));
  const doubt = errors.find((at) => at >= start && at <= end && !ancestors(tree.resolveInner(at, 0)).some(shutsIn));
  if (doubt !== undefined) throw uncertain(doubt);
}

function isBracketed(code: string): boolean {
  const pairs = ['()', '[]', '{}'];
  const count = (bracket: string): number => code.split(bracket).length;
  return pairs.includes(code[0] + code.slice(-1)) && pairs.every(([opener, closer]) => count(opener) === count(closer));
}

/** Whether the new text has a list of the same kind whose entries are the bodies that were placed. */
export async function survives({ rule }: Found, before: Document, source: string, placed: Span[]): Promise<boolean> {
  const document = { ...before, ...(await parse(before.language, source, before.grammar)), source };
  // An entry's bullet lies before its body.
  const span: Span = [placed[0][0] - (rule.bullet ? 1 : 0), placed[placed.length - 1][1]];
  const isSame = ({ entries, from, to }: Found): boolean =>
    to - from === placed.length &&
    placesOf(document.tree, rule, entries, from, to).every(({ start }, at) => {
      const [bodyStart, bodyEnd] = placed[at];
      const { end } = entries[from + at];
      // A comment before a separator is the body's, but not the entry's.
      const endsAlike = end <= bodyEnd && /^\s*(?:\/\*[^]*\*\/)?$/.test(source.slice(end, bodyEnd));
      return endsAlike && source.slice(start, bodyStart).trim() === '' && start <= bodyStart;
    });
  return ancestors(document.tree.resolveInner(span[0], 1)).some((node) =>
    readings(node, document, span).some((found) => found.rule === rule && isSame(found)),
  );
}
