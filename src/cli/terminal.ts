import { printable } from '../engine';
import { nodeDisk, writeFully } from '../node/disk';

// `process.stdout` and `process.stderr` are avoided: they load slowly, and make a pipe non-blocking for the engine too.

function writeTo(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  try {
    writeFully(nodeDisk, { fd, name: 'a message', role: 'output' }, bytes, null);
  } catch {
    // There is nowhere left to say so, and the exit code still tells the outcome.
  }
}

export function writeOut(text: string): void {
  writeTo(1, text);
}

export function writeError(text: string): void {
  writeTo(2, text);
}

/** Prints messages, each on one line. Names and data in them cannot drive the terminal. */
export function say(...lines: string[]): void {
  writeError(lines.map((line) => `${printable(line)}\n`).join(''));
}
