// The ways in which the values of a job's first key can be laid along an axis.
import { range, ticks, tickStep } from 'd3-array';
import { scaleUtc } from 'd3-scale';
import { firstNot } from '../base/search';
import { grouped } from '../base/wording';
import { secondsIn } from '../records/keys/date/instant';
import type { KeyEncoder } from '../records/keys/key-encoder';
import { numberValue } from '../records/keys/number/number-value';
import { isCollated, isText } from '../records/keys/types';
import { encodeIfFits } from './spelled-keys';

/** A value that a person would choose, spelled as a key. */
export interface RoundValue {
  key: string;
  label: string;
}

export interface Scale {
  name: 'linear' | 'logarithmic';
  /** Where an encoded value lies, from 0 to 1 within the extent. It never falls as the key rises. */
  locate(value: Uint8Array): number;
  bars: number;
  /** Where a dragged boundary may land. Empty if the type has no round values. */
  stops: RoundValue[];
  /** From few to many. */
  ticks: RoundValue[][];
}

const BARS = 50;
const STOPS = 200;
const TICK_COUNTS = [2, 3, 5, 10, 20];
/** A double holds this many bytes of a key exactly. */
const MEASURED_BYTES = 6;

/** `encoder` has one key, and `values` are readable values of it, in order. */
export function scalesFor(encoder: KeyEncoder, values: readonly Uint8Array[], hasYears: boolean): Scale[] {
  const [key] = encoder.reading.keys;
  if (values.length < 2 || isCollated(key)) return [];
  if (key.type === 'number' || key.type === 'size') return numberScales(encoder, values);
  const measure = byteMeasure(values, isText(key));
  const locate = between(measure(values[0]), measure(values[values.length - 1]), measure);
  const round = key.type === 'date' && hasYears ? roundDates(encoder, values) : undefined;
  return [{ name: 'linear', locate, bars: BARS, stops: [], ticks: [], ...round }];
}

function between(first: number, last: number, measure: (value: Uint8Array) => number): Scale['locate'] {
  return (value) => (measure(value) - first) / (last - first);
}

function numberScales({ reading }: KeyEncoder, values: readonly Uint8Array[]): Scale[] {
  const [{ descending, spelling }] = reading.keys;
  const valueOf = (value: Uint8Array): number =>
    Number(numberValue(descending ? value.map((byte) => ~byte) : value, 0));
  const numbers = values.map(valueOf);
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  if (!Number.isFinite(high - low) || low === high) return [];
  const areWhole = numbers.every(Number.isInteger);
  const spell = (round: number[]): RoundValue[] =>
    round
      .filter((number) => !areWhole || Number.isInteger(number))
      .map((number) => {
        const key = String(number).replace('.', spelling.decimal === ',' ? ',' : '.');
        return {
          key,
          label: Math.abs(number) >= 10_000 && spelling.decimal !== ',' && /^-?\d+$/.test(key) ? grouped(number) : key,
        };
      });
  const from = (start: number, end: number, measure: typeof valueOf): Scale['locate'] =>
    descending ? between(end, start, measure) : between(start, end, measure);

  // Bars of a round width hold equally many of evenly spread numbers.
  const step = Math.max(tickStep(low, high, BARS), areWhole ? 1 : 0);
  const [start, end] = [Math.floor(low / step), Math.ceil(high / step)].map((steps) =>
    Number((steps * step).toPrecision(15)),
  );
  const linear: Scale = {
    name: 'linear',
    locate: from(start, end, valueOf),
    bars: Math.max(1, Math.round((end - start) / step)),
    stops: spell(ticks(start, end, STOPS)),
    ticks: TICK_COUNTS.map((count) => spell(ticks(start, end, count))),
  };

  const powers = range(0, Math.ceil(Math.log10(Math.max(-low, high, 1))) + 1);
  const multiples = (factors: number[], every = 1): RoundValue[] => {
    const positive = powers
      .filter((power) => power % every === 0)
      .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)));
    return spell([...positive.map((number) => -number), 0, ...positive].filter((each) => each >= low && each <= high));
  };
  const logarithmic: Scale = {
    name: 'logarithmic',
    locate: from(Math.asinh(low), Math.asinh(high), (value) => Math.asinh(valueOf(value))),
    bars: BARS,
    stops: multiples(powers.length > 12 ? [1, 2, 5] : [...ticks(1, 2.9, 20), ...ticks(3, 9.5, 13)]),
    ticks: [multiples([1], Math.ceil(powers.length / 3)), multiples([1]), multiples([1, 3]), multiples([1, 2, 5])],
  };
  return [linear, logarithmic];
}

function roundDates(encoder: KeyEncoder, values: readonly Uint8Array[]): Pick<Scale, 'stops' | 'ticks'> | undefined {
  const epoch = encodeIfFits(encoder, ['1970-01-01']);
  if (!epoch) return undefined;
  const sign = encoder.reading.keys[0].descending ? -1 : 1;
  const times = values.map((value) => sign * 1000 * (secondsIn(value) - secondsIn(epoch)));
  const areDays = times.every((time) => time % 86_400_000 === 0);
  const scale = scaleUtc([Math.min(...times), Math.max(...times)], [0, 1]);
  const spell = (count: number): RoundValue[] =>
    scale
      .ticks(count)
      .map((date) => date.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, ''))
      .filter((key) => !areDays || !key.includes('T'))
      .map((key) => ({ key, label: key.replace(/^.*T(\d\d:\d\d)(?::00$)?/, '$1') }));
  return { stops: spell(STOPS), ticks: TICK_COUNTS.map(spell) };
}

/**
 * Reads the first bytes in which the values differ as the digits of a number. Text uses few of the 256 byte values,
 * so there a digit counts only those that occur in its place. Any other byte lies where the next of them starts.
 */
function byteMeasure(sorted: readonly Uint8Array[], skipsUnused: boolean): (value: Uint8Array) => number {
  const [first, last] = [sorted[0], sorted[sorted.length - 1]];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  const alphabets = range(shared + MEASURED_BYTES).map((place) => {
    const used = new Set(sorted.map((value) => value[place] ?? 0));
    return skipsUnused || place < shared ? [...used].sort((a, b) => a - b) : range(256);
  });
  return (value) => {
    let isKnown = true;
    return alphabets.reduce((number, alphabet, place) => {
      const digit = isKnown ? firstNot(alphabet.length, (i) => alphabet[i] < (value[place] ?? 0)) : 0;
      isKnown &&= alphabet[digit] === (value[place] ?? 0);
      return number * alphabet.length + digit;
    }, 0);
  };
}
