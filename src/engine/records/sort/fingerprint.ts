/** A 64-bit hash of some bytes, in two halves, so that taking one allocates nothing. It guards against accidents only. */
export class Fingerprint {
  high = 0;
  low = 0;

  /** Reads up to three bytes past `end`. The same bytes give another hash with another `seed`. */
  take(view: DataView, start: number, end: number, seed = 0): void {
    let high = end - start;
    let low = ~high ^ seed;
    for (let at = start; at < end; at += 4) {
      let word = view.getInt32(at, true);
      if (end - at < 4) word &= (1 << (8 * (end - at))) - 1;
      high = scramble(high ^ word);
      low = scramble(low + high);
    }
    this.high = scramble(high + low);
    this.low = low;
  }
}

/** MurmurHash3's finalizer: one to one, and every bit of the result depends on every bit of `value`. */
export function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}
