// Bends a wanted order to the ties among the items.
import TinyQueue from 'tinyqueue';
import { quote } from '../../engine';
import type { Item } from './list';

export interface Kept {
  order: number[];
  /** Why it is not the order that was wanted. */
  why?: { reason: string; item: Item };
}

/** Numbers the stretches of items that may mix. */
function runsOf(items: Item[]): number[] {
  let run = 0;
  return items.map((item, index) => {
    const before = items[index - 1] as Item | undefined;
    return before && (item.fixed || before.fixed || item.kind !== before.kind) ? ++run : run;
  });
}

/** Calls `tie` for enough pairs that all the others which must keep their order follow from them. */
function eachTie(items: Item[], among: number[], tie: (earlier: number, later: number, name: string) => void): void {
  const names = new Map<string, { definer?: number; users: number[] }>();
  for (const index of among) {
    const { defines = [], uses = [] } = items[index];
    for (const name of [...defines, ...uses]) {
      const { definer, users } = names.get(name) ?? { users: [] };
      const isDefined = defines.includes(name);
      for (const earlier of isDefined ? [definer, ...users] : [definer]) {
        if (earlier !== undefined && earlier !== index) tie(earlier, index, name);
      }
      if (!isDefined) users.push(index);
      names.set(name, isDefined ? { definer: index, users: [] } : { definer, users });
    }
  }
}

/** The order nearest to `wanted` that breaks no tie: each place takes the first item that is free to come. */
export function keepTies(items: Item[], wanted: number[]): Kept {
  if (!items.some(({ fixed, kind, defines }) => fixed ?? kind ?? defines)) return { order: wanted };
  const runs = runsOf(items);
  const rank: number[] = [];
  wanted.forEach((item, place) => (rank[item] = place));

  let why: Kept['why'];
  const waits = items.map(() => 0);
  const followers = items.map((): number[] => []);
  const present = wanted.toSorted((a, b) => a - b);
  eachTie(items, present, (earlier, later, name) => {
    waits[later]++;
    followers[earlier].push(later);
    if (rank[later] > rank[earlier] || why) return;
    const [first, second] = [earlier, later].map((index) => quote(items[index].key));
    why = { reason: `${second} must stay after ${first}, since both involve ${name}`, item: items[later] };
  });

  const free = new TinyQueue(
    present.filter((index) => waits[index] === 0),
    (a, b) => runs[a] - runs[b] || rank[a] - rank[b],
  );
  const order: number[] = [];
  for (let next = free.pop(); next !== undefined; next = free.pop()) {
    order.push(next);
    for (const follower of followers[next]) if (--waits[follower] === 0) free.push(follower);
  }
  if (order.every((item, place) => item === wanted[place])) return { order };
  return { order, why: why ?? betweenRuns(items) };
}

function betweenRuns(items: Item[]): Kept['why'] {
  const fixed = items.find((item) => item.fixed);
  if (fixed?.fixed) return { reason: fixed.fixed, item: fixed };
  const item = items.find(({ kind }) => kind !== items[0].kind) ?? items[0];
  return { reason: `${item.kind ?? items[0].kind} move only among themselves`, item };
}

/** Those of the repeats that change nothing by going: no tie lies between each and the item that it repeats. */
export function idleRepeats(items: Item[], originalOf: Map<number, number>): Set<number> {
  const runs = runsOf(items);
  const idle = new Set<number>();
  for (const [repeat, original] of originalOf) {
    const { defines = [], uses = [] } = items[repeat];
    const [first, last] = [Math.min(repeat, original), Math.max(repeat, original)];
    const isTied = (other: Item, offset: number): boolean =>
      originalOf.get(first + 1 + offset) !== original &&
      [...(other.defines ?? []).filter((name) => uses.includes(name)), ...defines].some(
        (name) => other.defines?.includes(name) === true || other.uses?.includes(name),
      );
    const hasNames = defines.length + uses.length > 0;
    if (runs[repeat] === runs[original] && !(hasNames && items.slice(first + 1, last).some(isTied))) {
      idle.add(repeat);
    }
  }
  return idle;
}
