import { range, sum } from 'd3-array';
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { PlacedKey } from '../../engine/browse';
import { useSize } from '../hooks';
import type { Distribution } from '../model/boundaries';
import { COLOURS, colourOf } from '../model/partitioning';
import { CHARACTER_WIDTH, ticksFor } from '../model/ticks';
import { counted, formatCompact, formatCount, formatKey } from '../model/words';

/** The pixels that things need, which decide how many are drawn. */
const HANDLE_WIDTH = 8;
const LABEL_WIDTH = 44;
const LABEL_MARGIN = 2;

const SCALES = { linear: '', logarithmic: ' · logarithmic axis', even: ' · keys evenly spaced' };

const SOURCES = { parts: '', report: ', estimated', preview: ', in the sample' };

export interface BarCounts {
  /** For each part, its records in each bar. */
  counts: number[][];
  isByPart: boolean;
  source: keyof typeof SOURCES;
}

interface Props {
  distribution: Distribution;
  bars: BarCounts;
  boundaries: readonly PlacedKey[];
  /** The records between the boundaries. Empty when parts are not ranges. */
  sizes: readonly number[];
  isEstimate: boolean;
  onChange?: (boundaries: readonly PlacedKey[]) => void;
}

type Room = [before: number, after: number];

const percent = (fraction: number): string => `${100 * fraction}%`;

/** Records by key, with each boundary as a slider. */
export function Chart(props: Props): VNode {
  const { distribution, bars, boundaries, sizes, isEstimate, onChange } = props;
  const plot = useRef<HTMLDivElement>(null);
  const { width } = useSize(plot);
  const edges = [0, ...boundaries.map(({ position }) => position), 1];
  const widthOf = (part: number): number => (edges[part + 1] - edges[part]) * width;
  const hasHandles = boundaries.length * HANDLE_WIDTH <= width;
  // Decided by the boundaries as they ran, so that the chart does not jump under a drag.
  const asRun = distribution.chart.boundaries;
  const isTight = asRun.some(
    ({ key }, i) => sum(roomFor(asRun, i, 1, width)) < LABEL_WIDTH / 2 + CHARACTER_WIDTH * formatKey(key).length,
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
          <Bars bars={bars} width={width} />
          {!hasHandles && (
            <path class="rules" d={boundaries.map(({ position }) => `M${position} -.04v-.08`).join('')} />
          )}
        </svg>
        {hasHandles &&
          boundaries.map((_, index) => (
            <Handle
              {...props}
              index={index}
              room={roomFor(boundaries, index, rows, width)}
              width={width}
              row={index % rows}
              rankAt={rankAt}
            />
          ))}
      </div>
      <Axis distribution={distribution} width={width} />
      <figcaption class="muted">
        Records by key{SOURCES[bars.source]}
        {bars.isByPart && ' · coloured by part'}
        {SCALES[distribution.chart.scale]}
        {hint}
      </figcaption>
    </figure>
  );
}

/** The pixels that a boundary's label may take on each side: halfway to its neighbour in its row, or to the chart's end. */
function roomFor(boundaries: readonly PlacedKey[], index: number, rows: number, width: number): Room {
  const { position } = boundaries[index];
  const before = index >= rows ? (position - boundaries[index - rows].position) / 2 : position;
  const after = index + rows < boundaries.length ? (boundaries[index + rows].position - position) / 2 : 1 - position;
  return [width * before, width * after];
}

function Handle(
  props: Props & { index: number; room: Room; width: number; row: number; rankAt: (event: MouseEvent) => number },
): VNode {
  const { distribution, boundaries, sizes, index, room, onChange } = props;
  const { key, rank, position } = boundaries[index];
  const stops = distribution.room(boundaries, index);
  /** Where the pointer went down, until it has moved enough to be a drag and not a click. */
  const pressedAt = useRef<number>(undefined);

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.ceil(distribution.chart.stops.length / 20);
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
      class={
        sum(room) < Math.min(LABEL_WIDTH, 20 + CHARACTER_WIDTH * formatKey(key).length) ? 'handle crowded' : 'handle'
      }
      style={{
        left: percent(position),
        '--left': `${position * props.width}px`,
        '--before': `${room[0] - LABEL_MARGIN}px`,
        '--after': `${room[1] - LABEL_MARGIN}px`,
        '--row': props.row,
      }}
      role="slider"
      tabIndex={0}
      aria-label={`Boundary ${index + 1}`}
      aria-valuenow={rank}
      aria-valuemin={Math.min(rank, ...stops)}
      aria-valuemax={Math.max(rank, ...stops)}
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

function Axis({ distribution, width }: { distribution: Distribution; width: number }): VNode {
  const ticks = useMemo(() => ticksFor(distribution.chart, width), [distribution, width]);
  return (
    <div class="axis" aria-hidden="true">
      {ticks.map(({ label, position, left, right }) => (
        <>
          <i style={{ left: percent(position) }} />
          <span style={{ left: `${left}px`, width: `${right - left}px` }}>{label}</span>
        </>
      ))}
    </div>
  );
}

/** Stacked bars in a unit square, with one path for each colour. */
function Bars({ bars: { counts, isByPart, source }, width }: { bars: BarCounts; width: number }): VNode {
  return useMemo(() => {
    const totals = counts[0].map((_, bar) => sum(counts, (part) => part[bar]));
    const [tallest, step, gap] = [Math.max(...totals), 1 / totals.length, 1 / Math.max(1, width)];
    const tops = totals.map(() => 1);
    const paths = range(isByPart ? Math.min(counts.length, COLOURS) : 1).map((colour) =>
      totals.map((total, bar) => {
        const records = isByPart ? sum(counts, (part, i) => (i % COLOURS === colour ? part[bar] : 0)) : total;
        if (records === 0) return '';
        const height = (records / total) * Math.max(0.015, total / tallest);
        tops[bar] -= height;
        return `M${bar * step + gap / 2} ${tops[bar]}h${step - gap}v${height}h${gap - step}z`;
      }),
    );
    return (
      <g class={source === 'report' ? 'bars rough' : 'bars'}>
        {paths.map((path, colour) => (
          <path class={colourOf(colour)} d={path.join('')} />
        ))}
        {totals.map((records, bar) => (
          <rect x={bar * step} width={step} height={1}>
            <title>
              {(source === 'report' ? '≈ ' : '') +
                counted(Math.round(records), source === 'preview' ? 'sampled record' : 'record')}
            </title>
          </rect>
        ))}
      </g>
    );
  }, [counts, isByPart, width]);
}
