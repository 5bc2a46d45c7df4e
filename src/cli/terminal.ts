import { nodeDisk } from '../engine/disk';
import { writeFully } from '../engine/disk-io';

// `process.stdout` and `process.stderr` are avoided: they load slowly, and make a pipe non-blocking for the engine too.

function writeTo(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  try {
    writeFully(nodeDisk, { fd, name: 'a message', role: 'output' }, bytes, 0, bytes.length, null);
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

/** Prints messages. Control characters from file names or data are shown as escapes, so they cannot drive the terminal. */
export function say(...lines: string[]): void {
  const escape = (control: string): string => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;
  writeError(lines.map((line) => `${line.replace(/(?![\t\n])\p{Cc}/gu, escape)}\n`).join(''));
}
