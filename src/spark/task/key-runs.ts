import type { KeyRun } from '../notes';

export const MAX_LONGEST = 10;

/** Follows the keys of one part as they pass in order: how they are spread, and which have the most records. */
export class KeyRuns {
  distribution: KeyRun[] = [];
  readonly longest: KeyRun[] = [];
  /** The records that a point of the distribution takes before the next begins. */
  private step = 1;

  constructor(private readonly mostPoints: number) {}

  /** Adds all the records of the next key. Few keys are asked for their `name`. */
  add(records: number, name: () => Omit<KeyRun, 'records'>): void {
    const { distribution, longest } = this;
    if (distribution.length > 0 && distribution[distribution.length - 1].records < this.step) {
      distribution[distribution.length - 1].records += records;
    } else if (distribution.push({ ...name(), records }) > this.mostPoints) {
      this.halve();
    }
    if (records <= (longest.length < MAX_LONGEST ? 1 : longest[MAX_LONGEST - 1].records)) return;
    longest.push({ ...name(), records });
    longest.sort((a, b) => b.records - a.records).splice(MAX_LONGEST);
  }

  private halve(): void {
    const points = this.distribution;
    this.distribution = points.flatMap((point, i) =>
      i % 2 === 0 ? [{ ...point, records: point.records + (points.at(i + 1)?.records ?? 0) }] : [],
    );
    const total = points.reduce((sum, { records }) => sum + records, 0);
    this.step = Math.ceil(total / this.distribution.length);
  }
}
