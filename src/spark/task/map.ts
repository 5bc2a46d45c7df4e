import type { Platform } from '../../engine';
import { MapTask } from '../../engine/stages';
import type { BlockNote } from '../notes';
import type { Plan } from '../plan';
import { fromBase64, rowWriter } from '../wire';
import type { BlockInput } from './block-input';

/** Sorts each block, and hands Spark its sorted segments. */
export async function map(
  plan: Plan,
  platform: Platform,
  input: BlockInput,
  write: (text: string) => void,
): Promise<void> {
  const task = new MapTask(plan, plan.options, platform);
  const boundaries = plan.boundaries.map(fromBase64);
  try {
    while (await input.nextBlock()) {
      const emit = rowWriter(input.text.block, write);
      const counts = await task.map(input, boundaries, (part, shape, bytes) => emit({ part, shape, bytes }));
      for (const bytes of input.titles) emit({ part: plan.parts, bytes });
      const note: BlockNote = { ...input.text, ...counts };
      emit({ part: plan.parts + 1, bytes: Buffer.from(JSON.stringify(note)) });
    }
  } finally {
    task.close();
  }
}
