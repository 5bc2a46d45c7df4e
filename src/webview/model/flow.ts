import type { MergeReport } from '../../engine';
import { isInMemory } from './reasons';
import { counted } from './words';

/** A segment, a group of segments, or the part, with the nodes that flow into it. */
export interface FlowNode {
  label: string;
  kind: 'memory' | 'disk' | 'part';
  bytes: number;
  /** The step that wrote it. */
  step?: number;
  sources: FlowNode[];
  /** Steps from the farthest source. */
  column: number;
  top: number;
  height: number;
}

export interface Flow {
  root: FlowNode;
  height: number;
}

/** A merge may have thousands of segments. Past these sizes the diagram groups them, and folds the earliest passes. */
const MAX_ALIKE = 12;
const MAX_ROWS = 32;
const MAX_COLUMNS = 7;

const ROW_HEIGHT = 17;
const GAP = 3;
/** The height of all the partition's bytes, which is the part's. */
const FULL_HEIGHT = 130;

/** Lays out a merge. Every segment is read by just one step, so it is a tree with the part at its root. */
export function layOutFlow(merge: MergeReport): Flow {
  const segments = new Map(merge.segments.map((segment) => [segment.id, segment]));
  const writers = new Map(merge.steps.map(({ output }, step) => [output, step]));
  const node = (label: string, kind: FlowNode['kind'], bytes: number, step?: number): FlowNode => ({
    ...{ label, kind, bytes, step },
    ...{ sources: [], column: 0, top: 0, height: 0 },
  });

  const nodeFor = (id: string): FlowNode => {
    const [segment, step] = [segments.get(id), writers.get(id)];
    const bytes = segment?.bytes ?? (step === undefined ? 0 : merge.steps[step].bytes);
    return node(
      segment?.groupSize ? counted(segment.groupSize, 'segment') : id,
      isInMemory(id) ? 'memory' : 'disk',
      bytes,
      step,
    );
  };
  const grouped = (ids: string[], kind: FlowNode['kind']): FlowNode[] => {
    const nodes = ids.map(nodeFor);
    if (nodes.length <= MAX_ALIKE) return nodes;
    const count = ids.reduce((sum, id) => sum + (segments.get(id)?.groupSize ?? 1), 0);
    return [node(counted(count, kind === 'disk' ? 'file' : 'segment'), kind, totalBytes(nodes))];
  };
  const sourcesOf = (step: number): FlowNode[] => {
    const members = merge.steps[step]?.members ?? [];
    const files = members.filter((id) => !isInMemory(id));
    return [
      ...grouped(
        files.filter((id) => writers.has(id)),
        'disk',
      ),
      ...grouped(
        files.filter((id) => !writers.has(id)),
        'disk',
      ),
      ...grouped(members.filter(isInMemory), 'memory'),
    ];
  };

  const root = node('part', 'part', 0, merge.steps.length - 1);
  const unfolding = [{ parent: root, depth: 1 }];
  let rows = 1;
  for (const { parent, depth } of unfolding) {
    if (parent.step === undefined || depth >= MAX_COLUMNS) continue;
    const sources = sourcesOf(parent.step);
    if (parent !== root && rows + sources.length - 1 > MAX_ROWS) continue;
    parent.sources = sources;
    rows += sources.length - 1;
    unfolding.push(...sources.map((source) => ({ parent: source, depth: depth + 1 })));
  }
  root.bytes = totalBytes(root.sources);
  return { root, height: place(root, 0, FULL_HEIGHT / Math.max(1, root.bytes)) };
}

/** Gives a node and its sources their places from `top` down, and returns where they end. */
function place(node: FlowNode, top: number, heightPerByte: number): number {
  node.height = Math.max(2, node.bytes * heightPerByte);
  let bottom = top;
  for (const source of node.sources) {
    bottom = place(source, bottom, heightPerByte);
    node.column = Math.max(node.column, source.column + 1);
  }
  bottom = Math.max(bottom, top + Math.max(ROW_HEIGHT, node.height + GAP));
  node.top = (top + bottom - node.height) / 2;
  return bottom;
}

function totalBytes(nodes: readonly FlowNode[]): number {
  return nodes.reduce((sum, { bytes }) => sum + bytes, 0);
}
