const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const STRIPE_BYTES = 32;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint): bigint => wrap(value << bits) | (wrap(value) >> (64n - bits));
const round = (lane: bigint, word: bigint): bigint => wrap(rotate(wrap(lane + wrap(word * PRIME_2)), 31n) * PRIME_1);

/** XXH64 with the seed 0, which is zstd's checksum. */
export class XxHash64 {
  private readonly lanes = BigUint64Array.of(PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1);
  /** What does not fill a stripe yet. */
  private rest = Buffer.alloc(0);
  private length = 0;

  update(chunk: Uint8Array): void {
    const { lanes } = this;
    const bytes = Buffer.concat([this.rest, chunk]);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length - (bytes.length % STRIPE_BYTES));
    for (let at = 0, lane = 0; at < view.byteLength; at += 8, lane = (lane + 1) & 3) {
      lanes[lane] = round(lanes[lane], view.getBigUint64(at, true));
    }
    this.rest = bytes.subarray(view.byteLength);
    this.length += chunk.length;
  }

  lowHalf(): number {
    const { lanes, rest, length } = this;
    let hash = PRIME_5;
    if (length >= STRIPE_BYTES) {
      hash = rotate(lanes[0], 1n) + rotate(lanes[1], 7n) + rotate(lanes[2], 12n) + rotate(lanes[3], 18n);
      for (const lane of lanes) hash = (hash ^ round(0n, lane)) * PRIME_1 + PRIME_4;
    }
    hash += BigInt(length);
    let at = 0;
    for (; at + 8 <= rest.length; at += 8)
      hash = rotate(hash ^ round(0n, rest.readBigUInt64LE(at)), 27n) * PRIME_1 + PRIME_4;
    for (; at + 4 <= rest.length; at += 4)
      hash = rotate(hash ^ (BigInt(rest.readUInt32LE(at)) * PRIME_1), 23n) * PRIME_2 + PRIME_3;
    for (; at < rest.length; at++) hash = rotate(hash ^ (BigInt(rest[at]) * PRIME_5), 11n) * PRIME_1;
    hash = wrap(hash);
    hash = wrap((hash ^ (hash >> 33n)) * PRIME_2);
    hash = wrap((hash ^ (hash >> 29n)) * PRIME_3);
    return Number(BigInt.asUintN(32, hash ^ (hash >> 32n)));
  }
}
