import type { Column } from '../bytes';

type Create<Other, Loops> = (start: Int32Array, end: Int32Array, view: DataView, other: Other) => Loops;

/**
 * Keeps, for each column, the loops that `create` closes over its arrays and over one `other` object, until any of those is
 * replaced. V8 compiles the first such closures with the addresses and lengths as constants, and later ones as usual.
 */
export function boundToColumn<Other, Loops>(create: Create<Other, Loops>): (column: Column, other: Other) => Loops {
  const known = new WeakMap<DataView, { start: Int32Array; other: Other; loops: Loops }>();
  return ({ start, end, bytes: { view } }, other) => {
    let bound = known.get(view);
    if (bound?.start !== start || bound.other !== other) {
      bound = { start, other, loops: create(start, end, view, other) };
      known.set(view, bound);
    }
    return bound.loops;
  };
}
