import { quote, SortError } from '../base/errors';
import type { KeyText } from '../base/key';
import { firstNot } from '../base/search';
import type { KeyEncoder } from '../records/keys/key-encoder';
import { numberValue } from '../records/keys/number/number-value';
import { isText } from '../records/keys/types';
import { encodeBoundary, encodeFound, isReadable } from './spelled-keys';

export interface PlacedKey {
  key: KeyText;
  /** How many keys of `distribution` sort before it, and whether the next one equals it. */
  rank: number;
  exact: boolean;
  /** Where it lies on the chart's axis, from 0 to 1. */
  position: number;
}

export interface ChartView {
  /** Where each key of `distribution` lies on the axis. Unreadable keys, which come last, have no position. */
  positions: number[];
  scale: 'linear' | 'logarithmic' | 'even';
  /** An even axis has a slot for each value of the first key. */
  slots?: number;
  boundaries: PlacedKey[];
}

interface Point {
  key: KeyText;
  encoded: Uint8Array;
  isReadable: boolean;
}

/** A number that rises, or falls, with the key. */
type Measure = (point: Point) => number;

/** A double holds this many bytes of a key exactly. */
const MEASURED_BYTES = 6;
const MAX_CATEGORIES = 64;
/** Fewer keys have no shape to speak of. */
const MIN_SHAPED_KEYS = 20;

/**
 * Lays a job's keys along the chart's axis, and places boundaries among them. The axis is linear where that spreads
 * the keys, else logarithmic, else it gives each key the same room: one outlier must not squeeze the rest into a pixel.
 */
export class Axis {
  readonly chart: ChartView;
  private readonly points: Point[];
  private readonly locate?: Measure;

  constructor(
    private readonly encoder: KeyEncoder,
    keys: readonly KeyText[],
    boundaries: readonly KeyText[],
  ) {
    const pointAt = (key: KeyText, encode: typeof encodeFound): Point => ({
      key,
      encoded: encode(encoder, key),
      isReadable: isReadable(encoder, key),
    });
    this.points = keys.map((key) => pointAt(key, encodeFound));
    const cuts = boundaries.map((key) => pointAt(key, encodeBoundary));
    const readable = this.points.filter((point) => point.isReadable);
    // The axis reaches out to boundaries that lie beyond the data.
    const all = [...readable, ...cuts.filter((point) => point.isReadable)];
    all.sort((a, b) => encoder.compare(a.encoded, b.encoded));

    const scales = measuresFor(encoder, all).map(([scale, measure]) => ({ scale, locate: normalized(measure, all) }));
    const slots = slotsOf(readable);
    // A few names, or a few values that a second key divides, are categories: the distances between them mean nothing.
    const areCategories =
      slots.length <= MAX_CATEGORIES && (isText(encoder.reading.keys[0]) || slots.length < readable.length);
    const chosen = areCategories ? undefined : bestScale(scales, readable);
    this.locate = chosen?.locate;
    const evenly = (): number[] =>
      slots.flatMap((size, slot) => Array.from({ length: size }, (_, i) => (slot + i / size) / slots.length));
    this.chart = chosen
      ? { scale: chosen.scale, positions: readable.map(chosen.locate), boundaries: [] }
      : { scale: 'even', slots: slots.length, positions: evenly(), boundaries: [] };
    this.chart.boundaries = cuts.map((point) => this.placePoint(point));
  }

  /** Sorts and places typed boundaries. One that does not fit the key is an error. Only spread hot keys `mayRepeat`. */
  place(keys: readonly KeyText[], mayRepeat = false): PlacedKey[] {
    const points = keys.map((key) => ({
      key,
      encoded: this.encoder.encodeText(key),
      isReadable: isReadable(this.encoder, key),
    }));
    points.sort((a, b) => this.encoder.compare(a.encoded, b.encoded));
    const twice = points.find((point, i) => i > 0 && this.encoder.compare(points[i - 1].encoded, point.encoded) === 0);
    if (twice && !mayRepeat)
      throw new SortError('bad-boundaries', `There is already a boundary at ${quote(String(twice.key))}.`);
    return points.map((point) => this.placePoint(point));
  }

  private placePoint(point: Point): PlacedKey {
    const { positions } = this.chart;
    const order = (rank: number): number => this.encoder.compare(this.points[rank].encoded, point.encoded);
    const rank = firstNot(this.points.length, (each) => order(each) < 0);
    const exact = rank < this.points.length && order(rank) === 0;
    const [low, high] = [rank === 0 ? 0 : (positions[rank - 1] ?? 1), positions[rank] ?? 1];
    const measured = this.locate && point.isReadable ? this.locate(point) : NaN;
    // On an even axis a key's bar starts at its position, so whatever lies just before the key stands there too.
    const between = Number.isNaN(measured) ? high : Math.max(low, Math.min(high, measured));
    return { key: point.key, rank, exact, position: exact ? high : between };
  }
}

/** The number of keys in each run that shares its first value. */
function slotsOf(points: readonly Point[]): number[] {
  const firsts = points.map(({ key }) => [key].flat()[0]);
  const starts = [...firsts.keys()].filter((i) => firsts[i] !== firsts[i - 1]);
  return starts.map((start, i) => (starts[i + 1] ?? firsts.length) - start);
}

function measuresFor(encoder: KeyEncoder, sorted: readonly Point[]): [ChartView['scale'], Measure][] {
  const [{ type, descending }] = encoder.reading.keys;
  if (sorted.length < 2) return [];
  if (type !== 'number' && type !== 'size') return [['linear', byteMeasure(sorted, isText(encoder.reading.keys[0]))]];
  const value: Measure = ({ encoded }) => Number(numberValue(descending ? encoded.map((byte) => ~byte) : encoded, 0));
  return [
    ['linear', value],
    ['logarithmic', (point) => Math.asinh(value(point))],
  ];
}

/**
 * Reads the first bytes in which the keys differ as the digits of a number. Text uses few of the 256 byte values,
 * so there a digit counts only the values that occur in its place.
 */
function byteMeasure(sorted: readonly Point[], skipsUnused: boolean): Measure {
  const [first, last] = [sorted[0].encoded, sorted[sorted.length - 1].encoded];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  const byteAt = ({ encoded }: Point, place: number): number => encoded[shared + place] ?? 0;
  const alphabets = Array.from({ length: MEASURED_BYTES }, (_, place) => {
    const used = new Set(sorted.map((point) => byteAt(point, place)));
    return [...Array(256).keys()].filter((byte) => !skipsUnused || used.has(byte));
  });
  const digit = (alphabet: number[], byte: number): number => firstNot(alphabet.length, (i) => alphabet[i] < byte);
  return (point) =>
    alphabets.reduce((value, alphabet, place) => value * alphabet.length + digit(alphabet, byteAt(point, place)), 0);
}

function normalized(measure: Measure, sorted: readonly Point[]): Measure {
  const [first, last] = [measure(sorted[0]), measure(sorted[sorted.length - 1])];
  return (point) => (measure(point) - first) / (last - first);
}

/** The first scale that spreads the keys, unless the second gives their middle half twice the room, as it does for prices. */
function bestScale<Scale extends { locate: Measure }>(scales: Scale[], points: readonly Point[]): Scale | undefined {
  const [first, second] = scales.filter(({ locate }) => isSpread(points.map(locate)));
  if (!second || points.length < MIN_SHAPED_KEYS) return first;
  const quarter = points.length >> 2;
  const middleHalf = ({ locate }: Scale): number => locate(points[3 * quarter]) - locate(points[quarter]);
  return middleHalf(second) > 2 * middleHalf(first) ? second : first;
}

/** Whether positions keep the keys' order, and no fiftieth of the axis holds a third of them. */
function isSpread(positions: readonly number[]): boolean {
  const crowd = Math.max(4, Math.floor(positions.length / 3));
  return positions.every(
    (position, i) =>
      position >= (positions[i - 1] ?? 0) && position <= 1 && (i < crowd || position - positions[i - crowd] > 0.02),
  );
}
