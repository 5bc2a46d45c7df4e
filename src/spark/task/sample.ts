import { sum } from 'd3-array';
import { BatchReader, type Column, createFormat, KeyEncoder, skipsUnreadable } from '../../engine/stages';
import type { SampleNote } from '../notes';
import { fileOf, isGzipName, type Plan } from '../plan';
import { noteLine, toBase64 } from '../wire';
import type { BlockInput } from './block-input';

/** With 400 keys to a part, its size has a standard error of 5%. */
const KEYS_PER_PART = 400;
const MIN_KEYS = 20_000;
/** Long records make a smaller sample, so that it fits Spark's driver. */
const MAX_SAMPLE_BYTES = 64 * 2 ** 20;

const TICKETS = 2 ** 32;

/** Draws from each block the records with the lowest tickets: up to twice its share of the sample. */
export async function sample(plan: Plan, input: BlockInput, write: (line: string) => void): Promise<void> {
  const reader = new BatchReader(createFormat(plan.reading));
  const encoder = new KeyEncoder(plan.reading);
  const { batch } = reader;
  while (await input.nextBlock()) {
    const draw = new Draw(plan, input.text.block);
    for (let ranges; batch.clear(), (ranges = await input.nextSplit(batch.records.bytes)).length > 0;) {
      reader.scan(ranges);
      reader.placing(() => encoder.encode(batch));
      draw.add(batch.records, skipsUnreadable(plan.reading) ? batch.unreadable : []);
    }
    write(noteLine(draw.note));
  }
}

class Draw {
  private readonly drawn: { ticket: number; record: Buffer }[] = [];
  private readonly mostKeys: number;
  private readonly mostBytes: number;
  private drawnBytes = 0;
  private limit = TICKETS;
  private passed = 0;
  private skipped = 0;

  constructor(
    plan: Plan,
    private readonly block: number,
  ) {
    const share = storedBytes(plan, block) / sum(plan.files, ({ bytes }) => bytes);
    this.mostKeys = 2 * Math.ceil(Math.max(MIN_KEYS, KEYS_PER_PART * plan.parts) * share);
    this.mostBytes = MAX_SAMPLE_BYTES * share;
  }

  get note(): SampleNote {
    return {
      block: this.block,
      records: this.passed - this.skipped,
      drawn: this.drawn.map(({ record }) => toBase64(record)),
    };
  }

  /** `skipped` lists, in order, the records that go to no part. */
  add(records: Column, skipped: readonly number[]): void {
    const { drawn } = this;
    const first = mix(this.block + 1) + this.passed;
    for (let i = 0, next = 0; i < records.count; i++) {
      if (next < skipped.length && skipped[next] === i) {
        next++;
        continue;
      }
      const ticket = mix(first + i);
      if (ticket >= this.limit) continue;
      drawn.push({ ticket, record: Buffer.from(records.at(i)) });
      this.drawnBytes += records.end[i] - records.start[i];
      if (drawn.length > this.mostKeys || (this.drawnBytes > this.mostBytes && drawn.length > 1)) this.thin();
    }
    this.passed += records.count;
    this.skipped += skipped.length;
  }

  private thin(): void {
    const { drawn } = this;
    drawn.sort((a, b) => a.ticket - b.ticket);
    this.limit = drawn.splice(drawn.length >> 1)[0].ticket;
    this.drawnBytes = sum(drawn, ({ record }) => record.length);
  }
}

function storedBytes(plan: Plan, block: number): number {
  const { name, bytes, firstBlock } = plan.files[fileOf(plan, block)];
  return isGzipName(name) ? bytes : Math.min(plan.splitBytes, bytes - (block - firstBlock) * plan.splitBytes);
}

/** MurmurHash3's finalizer. A ticket depends only on a record's place, so a task that runs again draws the same. */
function mix(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
