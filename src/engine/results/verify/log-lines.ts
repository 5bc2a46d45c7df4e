import { CR, LF } from '../../base/ascii';
import type { Bytes } from '../../base/bytes';
import type { InputSchema } from '../../base/input-schema';
import { findEither } from '../../base/search';
import { StampFinder } from '../../records/formats/stamp';
import { Fingerprint } from '../../records/sort/fingerprint';
import type { Ledger, Side } from './ledger';
import type { Block } from './reader';

/**
 * Enters a log line by line, each with the lines above it in its entry, so that a trace counts only under its own stamp.
 *
 * The lines above an input's first stamp, its banner, sort with the entry below them, but in the output read as the tail
 * of the entry above. So on both sides a line that some banner has is entered by itself.
 */
export class LogLines {
  private readonly stamp: StampFinder;
  private readonly line = new Fingerprint();
  private readonly bannerLines = new Set<number>();

  /** Unless the caller `learns` the banners before it enters a line, any line may be a banner's. */
  constructor(
    { stamps }: InputSchema,
    private readonly learns: boolean,
  ) {
    this.stamp = new StampFinder(stamps);
  }

  learnBanners({ batch: { records } }: Block): void {
    const { bytes } = records;
    for (let i = 0; i < records.count; i++) {
      for (let start = records.start[i], end; start < records.end[i]; start = end + 1) {
        end = findEither(bytes.view, start, records.end[i], LF, CR);
        if (this.stamp.find(bytes, start, end)) break;
        this.bannerLines.add(this.hashOf(bytes, start, end));
      }
    }
  }

  enter(ledger: Ledger, block: Block, index: number, side: Side): void {
    const { records } = block.batch;
    const { bytes } = records;
    for (let start = records.start[index], end, above = 0; start < records.end[index]; start = end + 1) {
      end = findEither(bytes.view, start, records.end[index], LF, CR);
      if (end === start) continue;
      if (this.stamp.find(bytes, start, end)) above = ledger.enter(block, start, end, side);
      else if (!this.learns || this.bannerLines.has(this.hashOf(bytes, start, end)))
        ledger.enter(block, start, end, side);
      else above = ledger.enter(block, start, end, side, above);
    }
  }

  private hashOf({ view }: Bytes, start: number, end: number): number {
    this.line.take(view, start, end);
    return this.line.low;
  }
}
