import type { ChartView } from '../../engine/browse';
import { formatKey } from './words';

/** Of the axis's font, in pixels. */
export const CHARACTER_WIDTH = 7;
const MAX_CHARACTERS = 14;
const GAP = 14;

export interface Tick {
  label: string;
  position: number;
  /** Where the label starts and ends, in pixels. It is centred, but does not overhang the chart. */
  left: number;
  right: number;
}

/** The finest set of ticks whose labels do not touch. If all do, the coarsest is thinned out. */
export function ticksFor({ ticks }: Pick<ChartView, 'ticks'>, width: number): Tick[] {
  const sets = ticks.map((set) => set.map((tick) => layOut(tick, width)));
  const fits = (tick: Tick, before?: Tick): boolean => !before || tick.left >= before.right + GAP;
  const whole = sets.findLast((set) => set.every((tick, i) => fits(tick, set[i - 1])));
  if (whole) return whole;
  const kept: Tick[] = [];
  for (const tick of sets[0] ?? []) if (fits({ ...tick, left: tick.left - GAP }, kept.at(-1))) kept.push(tick);
  return kept;
}

function layOut({ label: whole, position }: ChartView['ticks'][number][number], width: number): Tick {
  const characters = [...formatKey(whole)];
  const label =
    characters.length > MAX_CHARACTERS ? `${characters.slice(0, MAX_CHARACTERS - 1).join('')}…` : characters.join('');
  // East Asian scripts and emoji take two cells.
  const length = CHARACTER_WIDTH * label.replace(/[\u2e80-\u{10ffff}]/gu, '  ').length;
  const left = Math.max(0, Math.min(width - length, position * width - length / 2));
  return { label, position, left, right: left + length };
}
