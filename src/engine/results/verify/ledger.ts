import { CR, LF, TAB } from '../../base/ascii';
import { decodeUtf8 } from '../../base/bytes';
import { type Place, quote } from '../../base/errors';
import { findEither } from '../../base/search';
import { counted } from '../../base/wording';
import { Fingerprint } from '../../records/sort/fingerprint';
import { type Block, Fault } from './reader';

const BUCKET_BITS = 16;

export const INPUT = 1;
export const OUTPUT = -1;
export type Side = typeof INPUT | typeof OUTPUT;

/**
 * An order-independent checksum: the inputs' records are added and the output's subtracted, so all sums end at zero.
 * They are kept by bucket, so that a second reading need remember only one bucket's records to name a difference.
 */
export class Ledger {
  private readonly counts = new Int32Array(2 ** BUCKET_BITS);
  private readonly sums = new Int32Array(2 ** BUCKET_BITS);
  private readonly fingerprint = new Fingerprint();
  private readonly watchedRecords = new Map<number, { balance: number; text: string; place: Place }>();

  /** `ignoresLastTabs` is for Hadoop's output, which has a tab after each key. */
  constructor(
    private readonly ignoresLastTabs: boolean,
    private readonly watchedBucket = -1,
  ) {}

  /** Returns a hash, which a line that belongs under this one gives as `above`. */
  enter(block: Block, start: number, end: number, side: Side, above = 0): number {
    const { buffer, view } = block.batch.records.bytes;
    // Once a line end is written after it, a record's own last CR cannot be told from that.
    while (end > start && (buffer[end - 1] === CR || (this.ignoresLastTabs && buffer[end - 1] === TAB))) end--;
    this.fingerprint.take(view, start, end, above);
    const { high, low } = this.fingerprint;
    const bucket = high >>> (32 - BUCKET_BITS);
    this.counts[bucket] += side;
    this.sums[bucket] += side * low;
    if (bucket === this.watchedBucket) this.watch(block, start, end, side, above !== 0);
    return low;
  }

  /** Enters each line that is not empty, for text whose lines may be grouped differently on the other side. */
  enterLines(block: Block, start: number, end: number, side: Side): void {
    while (start < end) {
      const lineEnd = findEither(block.batch.records.bytes.view, start, end, LF, CR);
      if (lineEnd > start) this.enter(block, start, lineEnd, side);
      start = lineEnd + 1;
    }
  }

  unbalancedBucket(): number | undefined {
    const bucket = this.counts.findIndex((count, index) => count !== 0 || this.sums[index] !== 0);
    return bucket < 0 ? undefined : bucket;
  }

  /** A record in the watched bucket that one side has more often than the other. */
  difference(): Fault | undefined {
    for (const { balance, text, place } of this.watchedRecords.values()) {
      const times = counted(Math.abs(balance), 'time');
      if (balance > 0) return new Fault(`The output lacks ${text}: the inputs have it ${times} more.`, place);
      if (balance < 0) return new Fault(`The output has ${text} ${times} more than the inputs do.`, place);
    }
    return undefined;
  }

  private watch(block: Block, start: number, end: number, side: Side, isTrace: boolean): void {
    const id = (this.fingerprint.high & 0xffff) * 2 ** 32 + (this.fingerprint.low >>> 0);
    const known = this.watchedRecords.get(id);
    if (known) {
      known.balance += side;
      return;
    }
    const shown = block.batch.records.bytes.buffer.subarray(start, Math.min(end, start + 256));
    const text = quote(decodeUtf8(shown)) + (isTrace ? ' in this entry' : '');
    this.watchedRecords.set(id, { balance: side, text, place: block.placeOf(start) });
  }
}
