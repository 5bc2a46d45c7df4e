/** A 64-bit hash of some bytes, in two halves, so that taking one allocates nothing. It guards against accidents only. */
export class Fingerprint {
  high = 0;
  low = 0;

  /** Reads up to three bytes past `end`. */
  take(view: DataView, start: number, end: number): void {
    let high = end - start;
    let low = ~high;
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
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/** A set of fingerprints, of fixed size. */
export class FingerprintSet {
  private readonly slots: Int32Array;
  private room: number;

  constructor(expected: number) {
    const size = 2 ** Math.ceil(Math.log2(Math.max(1.5 * expected, 2 ** 16)));
    this.slots = new Int32Array(2 * size);
    this.room = 0.9 * size;
  }

  /** Whether the fingerprint is new. Once far more than expected have come, further ones always are. */
  add({ high, low }: Fingerprint): boolean {
    const { slots } = this;
    const mask = slots.length - 1;
    // Zero marks a free slot.
    const tag = high | 1;
    let at = (low << 1) & mask;
    for (; slots[at] !== 0; at = (at + 2) & mask) {
      if (slots[at] === tag && slots[at + 1] === low) return false;
    }
    if (this.room-- > 0) {
      slots[at] = tag;
      slots[at + 1] = low;
    }
    return true;
  }
}
