import { BACKSLASH } from '../../base/ascii';
import type { Bytes } from '../../base/bytes';

/** Whether an odd number of backslashes, none of them before `from`, ends at `at`. */
export function isEscaped(buffer: Uint8Array, from: number, at: number): boolean {
  let start = at;
  while (start > from && buffer[start - 1] === BACKSLASH) start--;
  return (at - start) % 2 === 1;
}

/** Appends a copy of some of the bytes, in which one `mark` stands for two, and an `escape` for itself or the mark after it. */
export function appendUnescaped(bytes: Bytes, start: number, end: number, escape: number, mark: number): void {
  bytes.reserve(end - start);
  const { buffer } = bytes;
  let { length } = bytes;
  for (let at = start; at < end; at++) {
    const byte = buffer[at];
    const next = at + 1 < end ? buffer[at + 1] : -1;
    if ((byte === escape && (next === escape || next === mark)) || (byte === mark && next === mark)) at++;
    buffer[length++] = buffer[at];
  }
  bytes.length = length;
}
