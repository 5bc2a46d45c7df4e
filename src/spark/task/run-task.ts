import { type Platform, toFailure } from '../../engine';
import type { Plan } from '../plan';
import { failureLine } from '../wire';
import { BlockInput } from './block-input';
import { readBlockLines } from './block-lines';
import { map } from './map';
import { reduce } from './reduce';
import { sample } from './sample';

export type TaskKind = 'sample' | 'map' | 'reduce';

/** Runs one task on Spark's lines. A failure is its last line, since Spark tells the driver nothing of standard error. */
export async function runTask(
  kind: TaskKind,
  plan: Plan,
  platform: Platform,
  input: AsyncIterable<Buffer>,
  write: (line: string) => void,
): Promise<void> {
  let blocks: BlockInput | undefined;
  try {
    if (kind === 'reduce') return await reduce(plan, platform, input, write);
    blocks = new BlockInput(readBlockLines(input, plan, platform), plan, platform);
    await (kind === 'map' ? map(plan, platform, blocks, write) : sample(plan, blocks, write));
  } catch (error) {
    write(failureLine({ failure: toFailure(error), block: blocks?.text.block }));
  }
}
