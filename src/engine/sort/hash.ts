import { bytesBefore } from './compare';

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
