import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { PlacedKey } from '../../protocol';
import { useSize } from '../hooks';
import type { Distribution } from '../model/boundaries';
import { formatCompact, formatCount, formatKey } from '../model/words';

/** The pixels that things need, which decide how many are drawn. */
const BAR_WIDTH = 9;
const HANDLE_WIDTH = 8;
const LABEL_WIDTH = 44;
const TICK_WIDTH = 130;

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
  const hint = !onChange ? '' : hasHandles ? ' · drag a boundary to move it' : ' · type boundaries in the table';

  function rankAt({ clientX }: MouseEvent): number {
    return distribution.nearest((clientX - (plot.current?.getBoundingClientRect().left ?? 0)) / width);
  }

  return (
    <figure class="chart">
      <div class="plot" ref={plot} onDblClick={(event) => onChange?.(distribution.add(boundaries, rankAt(event)))}>
        {hasHandles &&
          sizes.map((records, part) => (
            <div class="band" style={{ left: percent(edges[part]), width: `${widthOf(part)}px` }} aria-hidden="true">
              {widthOf(part) >= LABEL_WIDTH && `${isEstimate ? '≈ ' : ''}${formatCompact(records)}`}
            </div>
          ))}
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="Records by key">
          <path class="bars" d={bars} />
          {!hasHandles && <path class="rules" d={boundaries.map(({ position }) => `M${position} 0v.08`).join('')} />}
        </svg>
        {hasHandles &&
          boundaries.map((_, index) => (
            <Handle
              {...props}
              index={index}
              room={Math.min(
                widthOf(index) * (index === 0 ? 2 : 1),
                widthOf(index + 1) * (index === boundaries.length - 1 ? 2 : 1),
              )}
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

function Handle(props: Props & { index: number; room: number; rankAt: (event: MouseEvent) => number }): VNode {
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
      class={room < LABEL_WIDTH ? 'handle crowded' : 'handle'}
      style={{ left: percent(position), '--room': `${room - 4}px`, '--position': position }}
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
  const gaps = Math.max(1, Math.floor(width / TICK_WIDTH));
  const ticks = Array.from({ length: gaps + 1 }, (_, i) => distribution.at(distribution.nearest(i / gaps))).filter(
    (tick, i, all) => i === 0 || (tick.position - all[i - 1].position) * gaps > 0.75,
  );
  return (
    <div class="axis" aria-hidden="true">
      {ticks.map(({ key, position }) => (
        <span style={{ left: percent(position), '--position': position }}>{formatKey(key)}</span>
      ))}
    </div>
  );
}

/** One path for all the bars, in a unit square. */
function barsOf(distribution: Distribution, width: number): string {
  // About four keys to a bar at least, or the chart shows the sample's noise and not its shape.
  const count = Math.max(1, Math.min(Math.floor(width / BAR_WIDTH), Math.max(24, distribution.size >> 2)));
  const bins = distribution.histogram(count);
  const [tallest, gap] = [Math.max(...bins), 1 / Math.max(1, width)];
  const bar = (records: number, i: number): string =>
    `M${i / count + gap / 2} 1v${-Math.max(0.015, records / tallest)}h${1 / count - gap}V1z`;
  return bins.map((records, i) => (records > 0 ? bar(records, i) : '')).join('');
}
