// The searches that come before a merge into parts, as tasks for any thread.
import { range } from 'd3-array';
import type { Partitioning } from '../base/partitioning';
import { evenRank } from '../partition/balanced';
import type { KeySpace } from '../partition/key-space';
import type { Survey } from '../partition/survey';
import { Pipeline, type ThreadPool } from './thread-pool';

/** Surveys the keys. Meanwhile the space learns of those at the even ranks, which are most of what `balanced` will ask for. */
export async function searchKeys(threads: ThreadPool, space: KeySpace, partitioning: Partitioning): Promise<Survey> {
  const { partitions, partitioner } = partitioning;
  const pipeline = new Pipeline(threads);
  const { runs, count, findings } = space;
  const shared = { runs, count, findings };
  let survey!: Survey;
  pipeline.add('survey', { space: shared, partitions }, (result) => void (survey = result));
  if (partitioner === 'balanced' && count > partitions) {
    const ranks = range(1, partitions).map((number) => evenRank(number, count, partitions));
    const share = Math.ceil(ranks.length / threads.threads);
    for (let from = 0; from < ranks.length; from += share)
      pipeline.add('find', { space: shared, ranks: ranks.slice(from, from + share) }, (found) => space.learn(found));
  }
  await pipeline.drain();
  return survey;
}
