import './head-start';
import fs from 'node:fs';
import { CommanderError } from 'commander';
import { describeFailure, toFailure } from '../engine';
import { flagOf } from './flags';
import { expandCheck } from './gnu';
import { createProgram } from './program';
import { say } from './terminal';

const FAILED = 2;

/** Tells the user, once, and returns the exit code. */
function report(error: unknown): number {
  // Commander has printed the help, the version or its own complaint.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : FAILED;
  const failure = toFailure(error);
  if (failure.code === 'closed-pipe') return 0;
  say(`total-sort: ${describeFailure(failure, flagOf)}`);
  return FAILED;
}

process.on('uncaughtException', (error) => process.exit(report(error)));

/** Alone and with nothing to read, `-h` and `-V` ask for the help and the version, and not for GNU sort's orders. */
function argumentsOf(args: string[]): string[] {
  const question = { '-h': '--help', '-V': '--version' }[args.join(' ')];
  return question && fs.fstatSync(0).isCharacterDevice() ? [question] : args.map(expandCheck);
}

// Every write was synchronous, so nothing is lost by not waiting for idle threads to wind down.
createProgram()
  .parseAsync(argumentsOf(process.argv.slice(2)), { from: 'user' })
  .then(
    () => process.exit(),
    (error) => process.exit(report(error)),
  );
