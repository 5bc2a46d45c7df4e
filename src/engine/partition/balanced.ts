import { sum } from 'd3-array';

/** Records that are neighbours in sort order, by their ranks. */
export interface Ranks {
  from: number;
  to: number;
}

/** The records that share their key with the one at a rank. */
export type GroupAt = (rank: number) => Ranks | Promise<Ranks>;

/** The records between two keys that have parts of their own. */
interface Gap extends Ranks {
  parts: number;
}

export const sizeOf = ({ from, to }: Ranks): number => to - from;

/** The rank at which part `number` starts when all parts are equal. */
export function evenRank(number: number, records: number, partitions: number): number {
  return Math.floor((number * records) / partitions);
}

/**
 * The rank at which each part but the first starts. A part starts with the key at its even rank. A key that holds more
 * than an even share gets a part of its own, and the gaps around it share the other parts, until no such key is left.
 */
export async function balance(records: number, partitions: number, groupAt: GroupAt): Promise<number[]> {
  const hot: Ranks[] = [];
  for (;;) {
    const gaps = shareParts(gapsAround(hot, records), partitions - hot.length);
    const probes: { gap: Gap; rank: number; group: Ranks }[] = [];
    for (const gap of gaps) {
      for (const number of middleFirst(1, gap.parts)) {
        const rank = gap.from + evenRank(number, sizeOf(gap), gap.parts);
        probes.push({ gap, rank, group: await groupAt(rank) });
      }
    }
    const isHot = ({ gap, group }: (typeof probes)[number]): boolean => sizeOf(group) > sizeOf(gap) / gap.parts;
    const known = hot.length;
    for (const { group } of probes.filter(isHot).sort((a, b) => sizeOf(b.group) - sizeOf(a.group))) {
      const isNew = hot.every(({ from }) => from !== group.from);
      if (isNew && hot.length + 1 + gapsAround([...hot, group], records).length <= partitions) hot.push(group);
    }
    if (hot.length > known) continue;

    // A hot key that is left lacks the parts to stand alone, and joins its smaller neighbour.
    const starts = probes.map((probe) => {
      const { rank, group } = probe;
      return isHot(probe) && group.to - rank < rank - group.from ? group.to : group.from;
    });
    return [...starts, ...[...hot, ...gaps].map(({ from }) => from)].sort((a, b) => a - b).slice(1);
  }
}

function gapsAround(hot: readonly Ranks[], records: number): Gap[] {
  const sorted = [...hot, { from: records, to: records }].sort((a, b) => a.from - b.from);
  return sorted.map(({ from }, i) => ({ from: sorted[i - 1]?.to ?? 0, to: from, parts: 1 })).filter(sizeOf);
}

/** Gives each spare part to the gap whose parts are then the largest. */
function shareParts(gaps: Gap[], parts: number): Gap[] {
  const share = (gap: Gap): number => sizeOf(gap) / gap.parts;
  for (let spare = Math.min(parts, sum(gaps, sizeOf)) - gaps.length; spare > 0; spare--) {
    gaps.reduce((fullest, gap) => (share(gap) > share(fullest) ? gap : fullest)).parts++;
  }
  return gaps;
}

/** The numbers from `from` up to `to`, each before those on both sides of it, whose search it narrows. */
export function middleFirst(from: number, to: number): number[] {
  const middle = (from + to) >> 1;
  return from < to ? [middle, ...middleFirst(from, middle), ...middleFirst(middle + 1, to)] : [];
}
