import { useEffect, useState } from 'preact/hooks';
import type { PlacedKey } from '../engine/browse';
import type { JobView } from '../protocol';
import { host } from './host';
import { idOf, type Ranked, type Ranks } from './model/boundaries';

/** So that a thousand boundaries that have been replaced meanwhile are not all looked up. */
const KEYS_AT_ONCE = 16;

/** The exact ranks known so far. It asks the host for those of `wanted`, one query at a time. */
export function useRanks(job: JobView, wanted: readonly PlacedKey[], needsThrough: boolean): Ranks {
  const [known, setKnown] = useState(() => ranksAsRun(job));
  const [state, setState] = useState<'idle' | 'asking' | 'failed'>('idle');
  const usable = needsThrough ? new Map([...known].filter(([, { through }]) => !Number.isNaN(through))) : known;
  const missing = wanted.filter((placed) => !usable.has(idOf(placed))).slice(0, KEYS_AT_ONCE);
  useEffect(() => {
    if (state !== 'idle' || missing.length === 0) return;
    setState('asking');
    host
      .ranks(
        job.id,
        missing.map(({ key }) => key),
      )
      .then(
        (ranks) => {
          const found = missing.map(
            (placed, i) => [idOf(placed), { placed, before: ranks[i][0], through: ranks[i][1] }] as const,
          );
          setKnown((old) => new Map([...old, ...found]));
          setState('idle');
        },
        // Parts that cannot be read, such as those on a cluster, leave the estimates.
        () => setState('failed'),
      );
  });
  return usable;
}

/** The parts' counts tell how many records come before each of the job's own boundaries. */
function ranksAsRun({ chart, parts, report }: JobView): Ranks {
  const ranks = new Map<string, Ranked>();
  let before = 0;
  for (const [index, placed] of (report?.options.spreadHotKeys ? [] : (chart?.boundaries ?? [])).entries()) {
    before += parts[index]?.records ?? 0;
    ranks.set(idOf(placed), { placed, before, through: NaN });
  }
  return ranks;
}
