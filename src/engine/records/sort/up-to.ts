import { SLACK } from '../../base/bytes';
import { boundToColumn } from './bound';
import { compareBytes } from './compare';
import type { RadixSorter } from './radix';

/** Keys that agree with a limit this far are kept, and left to the sort. */
const COMPARED_BYTES = 256;

/** Lists the first `count` keys' numbers, without those that surely follow `limit`. `flip` is -1 in reverse order. */
type Filter = (count: number, limit: Uint8Array, flip: number) => Int32Array;

export const filterOf = boundToColumn((start, end, view, { ids }: RadixSorter): Filter => {
  const head = new DataView(new ArrayBuffer(COMPARED_BYTES + SLACK));
  return (count, limit, flip) => {
    const length = Math.min(limit.length, COMPARED_BYTES) | 0;
    new Uint8Array(head.buffer).set(limit.subarray(0, length));
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const order = compareBytes(view, start[i], Math.min(end[i], (start[i] + COMPARED_BYTES) | 0), head, 0, length);
      if ((order ^ flip) - flip <= 0) ids[kept++] = i;
    }
    return ids.subarray(0, kept);
  };
});
