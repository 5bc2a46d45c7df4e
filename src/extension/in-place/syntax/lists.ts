// Turns the entries of a tree into a list of items.
import type { Item, List } from '../list';
import { refuseErrors, survives } from './checks';
import { placesOf } from './comments';
import { factsOf, fieldsOf } from './facts';
import type { Document, Found } from './found';
import type { Facts } from './language';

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

/** With `ask`, the items move only if the user insists. */
export function listOf(found: Found, document: Document, ask?: string): List {
  const { rule, entries, from, to } = found;
  const places = placesOf(document.tree, rule, entries, from, to);
  refuseErrors(found, document);
  const all = places.map((_, at) => factsOf(found, from + at));
  const usesOf = withCalls(all);
  const items = places.map((place, at): Item => {
    const facts = all[at];
    const { key, fixed, kind, defines, closed } = facts;
    let known: Map<string, string> | undefined;
    const fields = (): Map<string, string> => (known ??= fieldsOf(entries[from + at], facts, rule, document));
    return Object.assign(place, {
      key,
      fixed,
      kind,
      defines,
      closed,
      fields,
      uses: usesOf(facts),
      ask: facts.ask ?? ask,
    });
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
