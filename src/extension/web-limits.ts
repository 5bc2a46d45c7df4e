// What Total Sort refuses in a browser. On Node these checks pass everything.
import { formatBytes, SortError } from '../engine';
import { isWeb } from './environment';

/** A job holds its input, its runs and its output in memory, and the history stores the first and the last. */
const MAX_WEB_BYTES = 32 * 2 ** 20;

/** `size` is of all of a job's input: the bytes of files, and the characters of text in an editor. */
export function requireWebSize(size: number): void {
  if (!isWeb || size <= MAX_WEB_BYTES) return;
  const limit = `In the browser, Total Sort takes up to ${formatBytes(MAX_WEB_BYTES)} at a time, and this is more.`;
  throw new SortError('limit', `${limit} Sort it in desktop VS Code or on the command line.`);
}

export function requireScripts(): void {
  if (isWeb) throw new SortError('script', needsDesktop('A partitioner script').message);
}

/** `what` starts the sentence. */
export function needsDesktop(what: string): SortError {
  return new SortError('bad-input', `${what} does not work in the browser. Use desktop VS Code.`);
}
