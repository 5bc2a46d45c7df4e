import { quote } from '../engine';
import { nodePlatform } from '../node/platform';
import { type Flags, inputsOf, jobOptions } from './flags';
import { ProgressBar } from './progress-bar';
import { say } from './terminal';

const FOUND_A_FAULT = 1;

export async function verifyCommand(dir: string, inputNames: string[], flags: Flags): Promise<void> {
  const { verifyOutput } = await import('../engine/verify');
  const bar = new ProgressBar();
  const { summary, fault, notes } = await verifyOutput(dir, inputsOf(inputNames), jobOptions(flags), {
    platform: nodePlatform(),
    onEvent: (event) => event.kind === 'progress' && !flags.quiet && bar.update(event, 'verify'),
  }).finally(() => bar.close());
  if (!flags.quiet) say(...notes);
  if (fault || !flags.quiet) say(summary);
  if (fault) process.exitCode = FOUND_A_FAULT;
}

/** `--check`: whether the inputs, one after another, are in order. */
export async function checkCommand(inputNames: string[], flags: Flags): Promise<void> {
  const { firstDisorder } = await import('../engine/verify');
  const found = await firstDisorder(inputsOf(inputNames), jobOptions(flags), nodePlatform());
  if (!found) return;
  if (!flags.quiet) say(`${found.place.input}, line ${found.place.line}: ${quote(found.text)} is out of order.`);
  process.exitCode = FOUND_A_FAULT;
}
