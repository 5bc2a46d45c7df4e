import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { PlacedKey } from '../../engine/browse';
import { useSize } from '../hooks';
import type { Distribution } from '../model/boundaries';
import { formatCompact, formatCount, formatKey } from '../model/words';

/** The pixels that things need, which decide how many are drawn. */
const BAR_WIDTH = 9;
const MIN_BAR_WIDTH = 5;
const HANDLE_WIDTH = 8;
const LABEL_WIDTH = 44;
const TICK_WIDTH = 130;
const CHARACTER_WIDTH = 7;

const SCALES = { linear: '', logarithmic: ' · logarithmic axis', even: ' · keys evenly spaced' };

interface Props {
  distribution: Distribution;
  boundaries: readonly PlacedKey[];
  /** The records between the boundaries. Empty when parts are not ranges. */
  sizes: readonly number[];
  isEstimate: boolean;
  onChange?: (boundaries: readonly PlacedKey[]) => void;
}

const percent = (fraction: number): string => `${100 * fraction}%`;

/** Records by key, with each boundary as a slider. */
export function Chart(props: Props): VNode {
  const { distribution, boundaries, sizes, isEstimate, onChange } = props;
  const plot = useRef<HTMLDivElement>(null);
  const { width } = useSize(plot);
  const bars = useMemo(() => barsOf(distribution, width), [distribution, width]);
  const edges = [0, ...boundaries.map(({ position }) => position), 1];
  const widthOf = (part: number): number => (edges[part + 1] - edges[part]) * width;
  const hasHandles = boundaries.length * HANDLE_WIDTH <= width;
  // Decided by the boundaries as they ran, so that the chart does not jump under a drag.
  const asRun = distribution.chart.boundaries;
  const isTight = asRun.some(
    ({ key }, i) => width * roomFor(asRun, i, 1) < LABEL_WIDTH / 2 + CHARACTER_WIDTH * formatKey(key).length,
  );
  const rows = hasHandles && (isTight || boundaries.length > asRun.length + 2) ? 2 : 1;
  const hint = !onChange ? '' : hasHandles ? ' · drag a boundary to move it' : ' · type boundaries in the table';

  function rankAt({ clientX }: MouseEvent): number {
    return distribution.nearest((clientX - (plot.current?.getBoundingClientRect().left ?? 0)) / width);
  }

  return (
    <figure class="chart">
      <div
        class="plot"
        style={{ '--rows': rows }}
        ref={plot}
        onDblClick={(event) => onChange?.(distribution.add(boundaries, rankAt(event)))}
      >
        {hasHandles &&
          sizes.map((records, part) => (
            <div class="band" style={{ left: percent(edges[part]), width: `${widthOf(part)}px` }} aria-hidden="true">
              {widthOf(part) >= LABEL_WIDTH && `${isEstimate ? '≈ ' : ''}${formatCompact(records)}`}
            </div>
          ))}
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="Records by key">
          <path class="bars" d={bars} />
          {!hasHandles && (
            <path class="rules" d={boundaries.map(({ position }) => `M${position} -.04v-.08`).join('')} />
          )}
        </svg>
        {hasHandles &&
          boundaries.map((_, index) => (
            <Handle
              {...props}
              index={index}
              room={width * roomFor(boundaries, index, rows)}
              row={index % rows}
              rankAt={rankAt}
            />
          ))}
      </div>
      <Axis distribution={distribution} width={width} />
      <figcaption class="muted">
        Records by key{SCALES[distribution.chart.scale]}
        {hint}
      </figcaption>
    </figure>
  );
}

/** How wide a boundary's label may be, as a fraction of the chart: up to its neighbours in its row of labels. */
function roomFor(boundaries: readonly PlacedKey[], index: number, rows: number): number {
  const { position } = boundaries[index];
  const before = position - (boundaries[index - rows]?.position ?? -1);
  const after = (boundaries[index + rows]?.position ?? 2) - position;
  const share = shareBefore(position);
  return Math.min(before / Math.max(0.5, share), after / Math.max(0.5, 1 - share)) / 2;
}

/** How much of a label lies left of its position. It is centred, except at the chart's ends, which it must not overhang. */
function shareBefore(position: number): number {
  return Math.max(5 * position - 4, Math.min(0.5, 5 * position));
}

function Handle(
  props: Props & { index: number; room: number; row: number; rankAt: (event: MouseEvent) => number },
): VNode {
  const { distribution, boundaries, sizes, index, room, onChange } = props;
  const { key, rank, position } = boundaries[index];
  const [lowest, highest] = distribution.room(boundaries, index);
  /** Where the pointer went down, until it has moved enough to be a drag and not a click. */
  const pressedAt = useRef<number>(undefined);

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.ceil(distribution.size / 20);
    const moves: Partial<Record<string, number>> = {
      ...{ ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 },
      ...{ PageDown: -page, PageUp: page, Home: -Infinity, End: Infinity },
    };
    const move = moves[event.key];
    if (move !== undefined) onChange?.(distribution.nudge(boundaries, index, move));
    else if (event.key === 'Delete' || event.key === 'Backspace') {
      // The last handle is the one that disappears, so its focus must move on.
      const previous = (event.currentTarget as HTMLElement).previousElementSibling;
      if (index === boundaries.length - 1 && previous instanceof HTMLElement) previous.focus();
      onChange?.(boundaries.toSpliced(index, 1));
    } else return;
    event.preventDefault();
  }

  return (
    <div
      class={room < Math.min(LABEL_WIDTH, 20 + CHARACTER_WIDTH * formatKey(key).length) ? 'handle crowded' : 'handle'}
      style={{
        left: percent(position),
        '--room': `${room - 4}px`,
        '--before': shareBefore(position),
        '--row': props.row,
      }}
      role="slider"
      tabIndex={0}
      aria-label={`Boundary ${index + 1}`}
      aria-valuenow={rank}
      aria-valuemin={Math.min(rank, lowest)}
      aria-valuemax={Math.max(rank, highest)}
      aria-valuetext={`${formatKey(key)}: ${formatCount(sizes[index])} records before, ${formatCount(sizes[index + 1])} after`}
      onKeyDown={onKeyDown}
      onDblClick={(event) => event.stopPropagation()}
      onPointerDown={(event) => {
        pressedAt.current = event.clientX;
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        if (pressedAt.current !== undefined && Math.abs(event.clientX - pressedAt.current) < 3) return;
        pressedAt.current = undefined;
        onChange?.(distribution.move(boundaries, index, props.rankAt(event)));
      }}
    >
      <span class="handle-key">{formatKey(key)}</span>
    </div>
  );
}

/** Ticks are keys of the data, each where it lies, so the axis reads the same for every type and scale. */
function Axis({ distribution, width }: { distribution: Distribution; width: number }): VNode {
  const { slots } = distribution.chart;
  const toMiddle = slots ? 0.5 / slots : 0;
  const gaps = Math.max(1, Math.floor(width / TICK_WIDTH));
  const ticks = Array.from({ length: gaps + 1 }, (_, i) => distribution.at(distribution.nearest(i / gaps))).filter(
    (tick, i, all) => i === 0 || (tick.position - all[i - 1].position) * gaps > 0.75,
  );
  return (
    <div class="axis" aria-hidden="true">
      {ticks.map(({ key, position }) => (
        <span style={{ left: percent(Math.min(1, position + toMiddle)), '--position': position + toMiddle }}>
          {formatKey([key].flat()[0])}
        </span>
      ))}
    </div>
  );
}

/** One path for all the bars, in a unit square. */
function barsOf(distribution: Distribution, width: number): string {
  // About four keys to a bar at least, or the chart shows the sample's noise and not its shape.
  const wanted = Math.min(Math.floor(width / BAR_WIDTH), Math.max(24, distribution.size >> 2));
  const { slots = Infinity } = distribution.chart;
  const count = Math.max(1, slots * MIN_BAR_WIDTH <= width ? slots : wanted);
  const bins = distribution.histogram(count);
  const [tallest, gap] = [Math.max(...bins), 1 / Math.max(1, width)];
  const bar = (records: number, i: number): string =>
    `M${i / count + gap / 2} 1v${-Math.max(0.015, records / tallest)}h${1 / count - gap}V1z`;
  return bins.map((records, i) => (records > 0 ? bar(records, i) : '')).join('');
}
