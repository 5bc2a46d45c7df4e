import { type Platform, toFailure } from '../../engine';
import type { Plan } from '../plan';
import { failureLine } from '../wire';
import { mapper } from './map';
import { reduce } from './reduce';
import { sampler } from './sample';
import { BlockScanner } from './scanner';

export type TaskKind = 'sample' | 'map' | 'reduce';

/** Runs one task on Spark's lines. A failure is its last line, since Spark tells the driver nothing of standard error. */
export async function runTask(
  kind: TaskKind,
  plan: Plan,
  platform: Platform,
  input: AsyncIterable<Buffer>,
  write: (lines: Buffer | string) => void,
): Promise<void> {
  let scanner: BlockScanner | undefined;
  try {
    if (kind === 'reduce') return await reduce(plan, platform, input, write);
    scanner = new BlockScanner(plan, platform);
    await scanner.run(
      input,
      kind === 'map' ? await mapper(plan, platform, scanner.encoder, write) : sampler(plan, write),
    );
  } catch (error) {
    write(failureLine({ failure: toFailure(error), block: scanner?.note?.block }));
  }
}
