import type { Batch } from '../sort/batch';
import { Fingerprint, scramble } from '../sort/fingerprint';

const KEY_BYTES = 8;

/**
 * Gives each record a random key. It depends only on the seed and on where the record lies in the input, or `byContent` on
 * its bytes, so no split or thread can change the order.
 */
export function drawKeys(
  { records, keys, offset }: Batch,
  { seed, byContent }: { seed: number; byContent: boolean },
): void {
  const { start, end, count, bytes } = records;
  keys.clear();
  keys.reserve(count);
  keys.bytes.reserve(KEY_BYTES * count);
  const { view } = keys.bytes;
  const salt = scramble(scramble(seed) + Math.floor(seed / 2 ** 32));
  const fingerprint = new Fingerprint();
  for (let i = 0, at = 0; i < count; i++, at += KEY_BYTES) {
    view.setFloat64(at, offset + start[i]);
    if (byContent) fingerprint.take(bytes.view, start[i], end[i], salt);
    else fingerprint.take(view, at, at + KEY_BYTES, salt);
    view.setInt32(at, fingerprint.high);
    view.setInt32(at + 4, fingerprint.low);
    keys.push(at, at + KEY_BYTES);
  }
  keys.bytes.length = KEY_BYTES * count;
}
