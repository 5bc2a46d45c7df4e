import type { Column } from '../bytes';
import { areEqual } from './compare';

/** Keeps the first of equal keys in a sorted `order`, and if keys are `flagged`, all whose last byte marks them unreadable. */
export function dropRepeats({ bytes, start, end }: Column, order: Int32Array, flagged: boolean): Int32Array {
  const { view } = bytes;
  const count = order.length | 0;
  let kept = 0;
  for (let i = 0, keptFrom = 0, keptTo = 0; i < count; i++) {
    const id = order[i];
    const from = start[id];
    const to = end[id];
    if (i > 0 && areEqual(view, keptFrom, keptTo, from, to) && !(flagged && isSpared(view, to))) continue;
    order[kept++] = id;
    keptFrom = from;
    keptTo = to;
  }
  return order.subarray(0, kept);
}

/** Whether the flagged key that ends here had an unreadable value, so that its record is never a repeat. */
export function isSpared(view: DataView, keyEnd: number): boolean {
  return view.getUint8(keyEnd - 1) === 1;
}
