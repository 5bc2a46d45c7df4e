import { range, sum } from 'd3-array';
import { quote, SortError } from '../base/errors';
import type { KeyText } from '../base/key';
import type { Report } from '../base/report';
import { firstNot } from '../base/search';
import { KeyEncoder, UNREADABLE } from '../records/keys/key-encoder';
import { isText } from '../records/keys/types';
import { type RoundValue, type Scale, scalesFor } from './scales';
import { encodeBoundary, encodeFound, encodeIfFits, isReadable } from './spelled-keys';

export interface PlacedKey {
  key: KeyText;
  /** How many of the chart's keys sort before it, and whether the next one equals it. */
  rank: number;
  exact: boolean;
  /** Where it lies on the chart's axis, from 0 to 1. */
  position: number;
  /** The records before it, by the report's sample. */
  before: number;
}

export interface ChartView {
  /** The report's sampled keys and some round values, in order. Unreadable keys have no place. */
  keys: PlacedKey[];
  /** The ranks of the sampled keys, and of those on which a dragged boundary lands. */
  sampled: number[];
  stops: number[];
  scale: 'linear' | 'logarithmic' | 'even';
  /** Sets of ticks, from few to many. */
  ticks: { label: string; position: number }[][];
  /** The records in each bar, by the report's sample. */
  bars: number[];
  boundaries: PlacedKey[];
}

interface Point {
  key: KeyText;
  encoded: Uint8Array;
  /** The first key's value alone, if it is readable. */
  value?: Uint8Array;
}

type Readable = Required<Point>;
type Sample = Readable & { records: number; before: number; position: number };

const MAX_CATEGORIES = 64;
/** Fewer keys have no shape to speak of. */
const MIN_SHAPED_KEYS = 20;
/** A distribution of fewer keys lists them all. */
const MIN_SAMPLED = 256;
/** Keeps a position that is exactly a bar's start from falling into the bar before. */
const ROUNDING = 1e-9;

const firstOf = (key: KeyText): string => [key].flat()[0];

/**
 * Lays a job's keys along the chart's axis, and places boundaries among them. The axis is linear where that spreads
 * the keys, else logarithmic, else it gives each key the same room: one outlier must not squeeze the rest into a pixel.
 */
export class Axis {
  readonly chart: ChartView;
  /** Of the first key alone. */
  private readonly values: KeyEncoder;
  private readonly samples: Sample[];
  /** The first sample of each value. On an even axis each has a slot. */
  private readonly slots: Sample[];
  private readonly scale?: Scale;
  private readonly points: Readable[];
  private readonly barCount: number;

  constructor(
    private readonly encoder: KeyEncoder,
    report: Pick<Report, 'distribution' | 'boundaries' | 'parts' | 'records'>,
  ) {
    this.values = new KeyEncoder({ ...encoder.reading, keys: encoder.reading.keys.slice(0, 1) });
    const samples = (this.samples = this.samplesOf(report));
    this.slots = samples.filter(({ value }, i) => i === 0 || this.values.compare(samples[i - 1].value, value) !== 0);
    const cuts = report.boundaries.map((key) => this.pointAt(key, encodeBoundary));
    const ends = report.parts.flatMap(({ firstKey, lastKey }) =>
      [firstKey ?? [], lastKey ?? []].filter((key) => key.length),
    );
    // The axis reaches out to the data's ends, which a sample may miss, and to boundaries beyond them.
    const scale = (this.scale = this.chooseScale([...samples, ...cuts, ...ends.map((key) => this.pointAt(key))]));
    this.barCount = scale?.bars ?? Math.min(this.slots.length, MAX_CATEGORIES);
    this.positionSamples();

    const stops = this.roundPoints(scale?.stops ?? []);
    const all = [...stops, ...samples].sort((a, b) => encoder.compare(a.encoded, b.encoded));
    this.points = all.filter(({ encoded }, i) => i === 0 || encoder.compare(all[i - 1].encoded, encoded) !== 0);
    const ranksOf = (points: Point[]): number[] => points.map((point) => this.rankOf(point)).sort((a, b) => a - b);
    const bars = range(this.barCount).fill(0);
    for (const { value, records } of samples) bars[this.barOfValue(value)] += records;
    this.chart = {
      keys: this.points.map((point) => this.placePoint(point)),
      sampled: ranksOf(samples),
      stops: ranksOf(stops.length > 2 ? stops : samples),
      scale: scale?.name ?? 'even',
      ticks: this.ticks(),
      bars,
      boundaries: cuts.map((point) => this.placePoint(point)),
    };
  }

  /** Sorts and places typed boundaries. One that does not fit the key is an error. Only spread hot keys `mayRepeat`. */
  place(keys: readonly KeyText[], mayRepeat = false): PlacedKey[] {
    const points = keys.map((key) => this.pointAt(key, (encoder, typed) => encoder.encodeText(typed)));
    points.sort((a, b) => this.encoder.compare(a.encoded, b.encoded));
    const twice = points.find((point, i) => i > 0 && this.encoder.compare(points[i - 1].encoded, point.encoded) === 0);
    if (twice && !mayRepeat)
      throw new SortError('bad-boundaries', `There is already a boundary at ${quote(String(twice.key))}.`);
    return points.map((point) => this.placePoint(point));
  }

  /** The bar that a record counts in. It never falls as the key rises, and is past the last for an unreadable key. */
  barOf(record: Uint8Array): number {
    const value = this.values.keyOf(record);
    const isUnreadable = !isText(this.values.reading.keys[0]) && value[0] === UNREADABLE;
    return isUnreadable ? this.barCount : this.barOfValue(value);
  }

  private barOfValue(value: Uint8Array): number {
    const position = this.scale?.locate(value) ?? this.slotOf(value) / this.slots.length;
    return Math.max(0, Math.min(this.barCount - 1, Math.floor(position * this.barCount + ROUNDING)));
  }

  private slotOf(value: Uint8Array): number {
    return firstNot(this.slots.length, (slot) => this.values.compare(this.slots[slot].value, value) <= 0) - 1;
  }

  private pointAt(key: KeyText, encode = encodeFound): Point {
    const value = isReadable(this.encoder, key) ? this.values.encodeText(firstOf(key)) : undefined;
    return { key, encoded: encode(this.encoder, key), value };
  }

  private samplesOf({ distribution, records: { written } }: Pick<Report, 'distribution' | 'records'>): Sample[] {
    const weight = written / sum(distribution, ({ records }) => records);
    let passed = 0;
    return distribution.flatMap(({ key, records }) => {
      const { encoded, value } = this.pointAt(key);
      const before = passed;
      passed += records * weight;
      return value ? [{ key, encoded, value, records: passed - before, before, position: 0 }] : [];
    });
  }

  /** The first scale that spreads the keys, unless the second gives their middle half twice the room, as it does for prices. */
  private chooseScale(points: readonly Point[]): Scale | undefined {
    const { values, samples, slots } = this;
    // A few names, or a few values that a second key divides, are categories: the distances between them mean nothing.
    const areFew = slots.length <= MAX_CATEGORIES;
    if (areFew && (isText(values.reading.keys[0]) || slots.length < samples.length || slots.length === 0))
      return undefined;
    const sorted = points.flatMap(({ value }) => (value ? [value] : [])).sort((a, b) => values.compare(a, b));
    const positionsOn = (scale: Scale): number[] => slots.map(({ value }) => scale.locate(value));
    const hasYears = /\d{4}/.test(firstOf(samples[0].key));
    const [first, second] = scalesFor(values, sorted, hasYears).filter((scale) => isSpread(positionsOn(scale)));
    if (!second || slots.length < MIN_SHAPED_KEYS) return first;
    const quarter = slots.length >> 2;
    const middleHalf = (scale: Scale): number => positionsOn(scale)[3 * quarter] - positionsOn(scale)[quarter];
    return middleHalf(second) > 2 * middleHalf(first) ? second : first;
  }

  private positionSamples(): void {
    const { samples, slots, scale } = this;
    const starts = [...slots.map((first) => samples.indexOf(first)), samples.length];
    for (const [i, sample] of samples.entries()) {
      const slot = this.slotOf(sample.value);
      const within = (i - starts[slot]) / (starts[slot + 1] - starts[slot]);
      sample.position = Math.abs(scale?.locate(sample.value) ?? (slot + within) / slots.length);
    }
  }

  /** A value that the key's spelling does not allow is left out. */
  private roundPoints(round: readonly RoundValue[]): (Readable & RoundValue)[] {
    return round.flatMap(({ key, label }) => {
      const value = encodeIfFits(this.values, [key]);
      return value ? [{ key, label, value, encoded: this.encoder.encodeText(key) }] : [];
    });
  }

  /** Round values where the type has them. Otherwise keys of the data, each where it lies. */
  private ticks(): ChartView['ticks'] {
    const { scale, slots } = this;
    const round = (scale?.ticks ?? [])
      .map((set) =>
        this.roundPoints(set).map((point) => ({ label: point.label, position: this.placePoint(point).position })),
      )
      .filter((set) => set.length > 1);
    if (round.length > 0) return round.map((set) => set.sort((a, b) => a.position - b.position));
    const toMiddle = scale ? 0 : 0.5 / slots.length;
    return [slots.map(({ key, position }) => ({ label: firstOf(key).slice(0, 100), position: position + toMiddle }))];
  }

  private rankOf({ encoded }: Point): number {
    return firstNot(this.points.length, (rank) => this.encoder.compare(this.points[rank].encoded, encoded) < 0);
  }

  private placePoint(point: Point): PlacedKey {
    const { samples, points, encoder } = this;
    const rank = this.rankOf(point);
    const exact = rank < points.length && encoder.compare(points[rank].encoded, point.encoded) === 0;
    const next = firstNot(samples.length, (i) => encoder.compare(samples[i].encoded, point.encoded) < 0);
    const low = next > 0 ? samples[next - 1] : { position: 0, before: 0, records: 0 };
    const high = samples[next]?.position ?? 1;
    // On an even axis a key's bar starts at its position, so whatever lies just before the key stands there too.
    const position = Math.max(low.position, Math.min(high, (point.value && this.scale?.locate(point.value)) ?? high));
    // A sampled key stands for the records up to the next one.
    const isBetween = samples.length >= MIN_SAMPLED && position < high;
    const share = isBetween ? (position - low.position) / (high - low.position) : 1;
    return { key: point.key, rank, exact, position, before: low.before + share * low.records };
  }
}

/** Whether positions keep the keys' order, and no fiftieth of the axis holds a third of them. */
function isSpread(positions: readonly number[]): boolean {
  const crowd = Math.max(4, Math.floor(positions.length / 3));
  return positions.every(
    (position, i) =>
      position >= (positions[i - 1] ?? 0) && position <= 1 && (i < crowd || position - positions[i - crowd] > 0.02),
  );
}
