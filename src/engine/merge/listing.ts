import type { MergeReport } from '../report';
import { sum } from './run';

/** A large job has thousands of memory segments in each of its parts. Past this many, the report groups them. */
const MAX_LISTED = 48;

/** Lists the memory segments that share their fate as one, where there are too many to show. */
export function listSegments(merge: MergeReport): MergeReport {
  const inMemory = merge.segments.filter(({ id }) => id.startsWith('m'));
  if (inMemory.length <= MAX_LISTED || merge.steps.some(({ trace }) => trace)) return merge;
  const evicted = inMemory.length - merge.steps.find(({ op }) => op === 'memory')!.count;
  const groups = [inMemory.slice(0, evicted), inMemory.slice(evicted)]
    .filter((group) => group.length > 0)
    .map((group) => ({
      id: group[0].id,
      bytes: sum(group, ({ bytes }) => bytes),
      records: sum(group, ({ records }) => records),
      stands: group.length,
    }));
  const segments = [...groups, ...merge.segments.slice(inMemory.length)];
  const listed = new Set(segments.map(({ id }) => id));
  const steps = merge.steps.map((step) => ({ ...step, members: step.members.filter((id) => listed.has(id)) }));
  return { ...merge, segments, steps };
}
