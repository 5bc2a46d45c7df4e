import { ZERO } from './ascii';

/** This many digits and more have their count written out. */
const LONG = 9;

/**
 * Writes the digits in `bytes[start, end)` so that they compare by value: how many count, then two to a byte. The
 * first byte is itself an ASCII digit, so among other text a run sorts where digits do. It takes at most twice the
 * run's length. Returns where it ends.
 */
export function putDigitRun(bytes: Uint8Array, start: number, end: number, out: Buffer, at: number): number {
  while (start < end && bytes[start] === ZERO) start++;
  const count = end - start;
  out[at++] = ZERO + Math.min(count, LONG);
  if (count >= LONG) at = out.writeUInt32BE(count, at);
  if (count & 1) out[at++] = bytes[start++] & 0xf;
  for (; start < end; start += 2) out[at++] = (bytes[start] << 4) | (bytes[start + 1] & 0xf);
  return at;
}
