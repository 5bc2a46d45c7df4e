import fs from 'node:fs/promises';
import { hasPattern, type Input, type Job } from '../../engine';
import { COMPRESSED } from '../inputs';

/** The most that the engine sorts in the extension host, where it must never hold the thread for 50 ms. */
export const HOST_BYTES = 32 * 1024;
const HOST_PARTS = 16;
const HOST_INPUTS = 8;

/** Whether a job is over before a process would have started. A user's script or pattern never runs in the host. */
export async function fitsHost({ inputs, output, options }: Job): Promise<boolean> {
  const parts = Math.max(options.partitions ?? 0, options.boundaries?.length ?? 0);
  // Tuned buffers can turn a small input into thousands of spills, and a thread that fails can take its process along.
  const isTuned = [options.memory, options.splitSize, options.threads].some((value) => value !== undefined);
  if (options.script !== undefined || hasPattern(options)) return false;
  if (isTuned || parts > HOST_PARTS || inputs.length > HOST_INPUTS) return false;
  // Replacing a file waits for the disk to sync.
  if (output.kind !== 'parts') return false;
  const sizes = await Promise.all(inputs.map(sizeOf));
  return sizes.reduce((sum, size) => sum + size, 0) <= HOST_BYTES;
}

/** Infinite where the stored size says nothing about the work. */
async function sizeOf(input: Input): Promise<number> {
  if (input.kind === 'text') return input.text.length;
  if (input.kind === 'stdin' || COMPRESSED.test(input.path)) return Infinity;
  const stats = await fs.stat(input.path).catch(() => undefined);
  return stats?.isFile() ? stats.size : Infinity;
}
