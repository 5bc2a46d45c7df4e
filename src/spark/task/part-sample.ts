import { sum } from 'd3-array';
import { type Ranks, sizeOf } from '../../engine/stages';
import type { PartNote } from '../notes';

/** Draws a part's records at even steps as they pass in order, without knowing how many will come. */
export class PartSample {
  private drawn: (Ranks & { record: string })[] = [];
  private step = 1;
  private passed = 0;

  constructor(
    private readonly most: number,
    private readonly mostBytes: number,
  ) {}

  /** Passes all the records of the next key. Few keys are asked for `one` of them. */
  pass(records: number, one: () => Uint8Array): void {
    const ranks = { from: this.passed, to: (this.passed += records) };
    if (this.stepsIn(ranks) === 0) return;
    this.drawn.push({ ...ranks, record: Buffer.from(one()).toString('base64') });
    const isFull = (): boolean =>
      this.drawn.length > this.most || sum(this.drawn, ({ record }) => record.length) > this.mostBytes;
    while (this.drawn.length > 1 && isFull()) {
      this.step *= 2;
      this.drawn = this.drawn.filter((each) => this.stepsIn(each) > 0);
    }
  }

  get samples(): PartNote['samples'] {
    return this.drawn.map((each) => ({
      record: each.record,
      weight: this.step * this.stepsIn(each),
      records: sizeOf(each),
    }));
  }

  private stepsIn({ from, to }: Ranks): number {
    return Math.ceil(to / this.step) - Math.ceil(from / this.step);
  }
}
