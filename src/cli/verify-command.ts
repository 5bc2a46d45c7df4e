import { verifyOutput } from '../engine/verify';
import { nodePlatform } from '../node/platform';
import { type Flags, inputsOf, jobOptions } from './flags';
import { ProgressBar } from './progress-bar';
import { say } from './terminal';

const FOUND_A_FAULT = 1;

export async function verifyCommand(dir: string, inputNames: string[], flags: Flags): Promise<void> {
  const bar = new ProgressBar();
  const { summary, fault, notes } = await verifyOutput(dir, inputsOf(inputNames), jobOptions(flags), {
    platform: nodePlatform(),
    onEvent: (event) => event.kind === 'progress' && !flags.quiet && bar.update(event, 'verify'),
  }).finally(() => bar.close());
  if (!flags.quiet) say(...notes);
  if (fault || !flags.quiet) say(summary);
  if (fault) process.exitCode = FOUND_A_FAULT;
}
