import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { MergeReport } from '../../engine';
import { useSize } from '../hooks';
import { type FlowNode, layOutFlow } from '../model/flow';
import { formatBytes } from '../model/words';

const NODE_WIDTH = 7;
/** Of a character in a label, roughly. */
const CHARACTER_WIDTH = 6.2;

const captionOf = ({ label, bytes }: FlowNode): string => `${label} · ${formatBytes(bytes)}`;
const leavesOf = (node: FlowNode): FlowNode[] => (node.sources.length > 0 ? node.sources.flatMap(leavesOf) : [node]);

/** Segments flowing through the passes into the part, each as tall as it is large. The steps' list says the same in words. */
export function FlowDiagram(props: { merge: MergeReport; step?: number; onChoose: (step: number) => void }): VNode {
  const figure = useRef<HTMLElement>(null);
  const { width } = useSize(figure);
  const { root, height } = useMemo(() => layOutFlow(props.merge), [props.merge]);
  const left = 8 + CHARACTER_WIDTH * Math.max(...leavesOf(root).map((leaf) => captionOf(leaf).length));
  const right = width - NODE_WIDTH - 32;
  const xOf = ({ column }: FlowNode): number => left + ((right - left) * column) / Math.max(1, root.column);
  const taken = new Set(props.step === undefined ? [] : props.merge.steps[props.step]?.members);

  function ribbonsInto(node: FlowNode): VNode {
    let arrival = node.top;
    const total = node.sources.reduce((sum, source) => sum + source.height, 0);
    const ribbons = node.sources.map((source) => {
      const [x0, x1, y1] = [xOf(source) + NODE_WIDTH, xOf(node), arrival];
      // A ribbon runs level until its last column, so that it never crosses another node.
      const bend = Math.max(x0, xOf({ ...node, column: node.column - 1 }) + NODE_WIDTH);
      const [middle, bottom] = [(bend + x1) / 2, source.top + source.height];
      arrival += (source.height / total) * node.height;
      const outline = `M${x0} ${source.top}H${bend}C${middle} ${source.top} ${middle} ${y1} ${x1} ${y1}V${arrival}C${middle} ${arrival} ${middle} ${bottom} ${bend} ${bottom}H${x0}z`;
      const isChosen = node.step === props.step || taken.has(source.label);
      return <path class={`ribbon ${source.kind}${isChosen ? ' chosen' : ''}`} d={outline} />;
    });
    return (
      <>
        <g onClick={() => node.step !== undefined && props.onChoose(node.step)}>{ribbons}</g>
        {node.sources.map(ribbonsInto)}
      </>
    );
  }

  function boxesOf(node: FlowNode): VNode {
    const [x, isLeaf] = [xOf(node), node.sources.length === 0];
    return (
      <>
        <rect class={node.kind} x={x} y={node.top} width={NODE_WIDTH} height={node.height} rx={1}>
          <title>{captionOf(node)}</title>
        </rect>
        <text
          x={isLeaf ? x - 5 : x + NODE_WIDTH + 4}
          y={node.top + node.height / 2}
          text-anchor={isLeaf ? 'end' : 'start'}
        >
          {isLeaf ? captionOf(node) : node.label}
        </text>
        {node.sources.map(boxesOf)}
      </>
    );
  }

  return (
    <figure class="flow" ref={figure}>
      {width > 0 && root.sources.length > 0 && (
        <>
          <svg width={width} height={height} role="img" aria-label="Segments flowing through the passes into the part">
            {ribbonsInto(root)}
            {boxesOf(root)}
          </svg>
          <figcaption class="legend muted">
            <span class="memory">in memory</span>
            <span class="disk">on disk</span>
            <i>sizes as stored, with keys</i>
          </figcaption>
        </>
      )}
    </figure>
  );
}
