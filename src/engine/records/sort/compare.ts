// Comparisons of byte strings that lie in views. They read whole words, and may look into a buffer's slack.

/** Negative, zero or positive, as `a[aStart, aEnd)` sorts before, with or after `b[bStart, bEnd)`. */
export function compareBytes(
  a: DataView,
  aStart: number,
  aEnd: number,
  b: DataView,
  bStart: number,
  bEnd: number,
): number {
  const shared = Math.min(aEnd - aStart, bEnd - bStart) | 0;
  let at = 0;
  while (at + 8 <= shared && areSurelySame(a, (aStart + at) | 0, b, (bStart + at) | 0)) at = (at + 8) | 0;
  for (; at + 4 <= shared; at += 4) {
    const one = a.getInt32((aStart + at) | 0);
    const other = b.getInt32((bStart + at) | 0);
    if (one !== other) return one >>> 0 < other >>> 0 ? -1 : 1;
  }
  for (; at < shared; at++) {
    const difference = a.getUint8(aStart + at) - b.getUint8(bStart + at);
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}

/** Compares eight bytes as doubles, which cannot vouch for those that spell a NaN or a zero of either sign. */
export function areSurelySame(a: DataView, aAt: number, b: DataView, bAt: number): boolean {
  const eight = a.getFloat64(aAt, true);
  return eight === b.getFloat64(bAt, true) && eight !== 0;
}

/** How many bytes the strings at `a` and `b` share, up to `limit`, given that they share `known`. */
export function sharedLength(view: DataView, a: number, b: number, known: number, limit: number): number {
  for (let at = known; at < limit; at = (at + 4) | 0) {
    const difference = view.getInt32((a + at) | 0) ^ view.getInt32((b + at) | 0);
    if (difference !== 0) return Math.min(limit, at + (Math.clz32(difference) >> 3));
  }
  return limit;
}

/** A mask of a little-endian word's first `count` bytes, for any count. */
export function bytesBefore(count: number): number {
  return ~((-1 << (count << 3)) & ((count - 4) >> 31)) & ~(count >> 31);
}

/** Takes eight bytes a step, so that short strings of any length take the same branches. */
export function areEqual(view: DataView, a: number, aEnd: number, b: number, bEnd: number): boolean {
  let difference = (aEnd - a) ^ (bEnd - b);
  for (; a < aEnd && difference === 0; a = (a + 8) | 0, b = (b + 8) | 0) {
    const low = view.getInt32(a, true) ^ view.getInt32(b, true);
    const high = view.getInt32((a + 4) | 0, true) ^ view.getInt32((b + 4) | 0, true);
    difference = (low & bytesBefore(aEnd - a)) | (high & bytesBefore(aEnd - a - 4));
  }
  return difference === 0;
}

// A quick hash for tables in memory, whose top bits are the good ones.

export function mix(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
}

/** Mixes the bytes of `[from, to)` into `hash`. */
export function hashOf(view: DataView, from: number, to: number, hash: number): number {
  for (let at = from | 0; at < to; at = (at + 4) | 0)
    hash = mix(hash, view.getInt32(at, true) & bytesBefore((to - at) | 0));
  return hash;
}
