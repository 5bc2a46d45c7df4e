import { sum } from 'd3-array';

/** Segment sizes in bytes, each list in arrival order, and the two limits. */
export interface MergeProblem {
  memory: readonly number[];
  disk: readonly number[];
  /** The most disk segments that one pass reads. */
  factor: number;
  /** The bytes that may stay in memory for the reduce. */
  retainLimit: number;
}

/** Segments are `m0…` in memory and `d0…` on disk; steps write `s` and `i1…`. */
export type MergeStep =
  /** Merges the evicted memory segments into one file. */
  | { op: 'spill'; count: number; bytes: number; members: string[]; output: 's' }
  /** Hands the evicted memory segments to the first disk pass instead. */
  | { op: 'keep'; count: number; bytes: number; members: string[] }
  /** States what the disk merge starts from: `count` files, and `bytes` with the kept segments'. */
  | { op: 'disk'; count: number; bytes: number; members: string[] }
  /** States what stays in memory for the reduce. */
  | { op: 'memory'; count: number; bytes: number; members: string[] }
  | { op: 'pass'; count: number; of: number; bytes: number; members: string[]; output: string }
  | { op: 'final'; diskMerge: string[]; retained: string[] };

export type SegmentPrefix = 'm' | 'd';

interface Sized {
  id: string;
  bytes: number;
}

/** Hadoop's `finalMerge`, as a list of steps. It evicts from the front of the memory list. */
export function planMerge({ memory, disk, factor, retainLimit }: MergeProblem): MergeStep[] {
  const steps: MergeStep[] = [];
  const inMemory = memory.map((bytes, index) => ({ id: `m${index}`, bytes }));
  const files = disk.map((bytes, index) => ({ id: `d${index}`, bytes }));

  let evictions = 0;
  for (let held = totalOf(inMemory); held > retainLimit;) held -= memory[evictions++];
  const retained = inMemory.slice(evictions);
  let kept = inMemory.slice(0, evictions);
  if (kept.length > 0 && files.length < factor) {
    steps.push({ op: 'spill', ...describe(kept), output: 's' });
    files.push({ id: 's', bytes: totalOf(kept) });
    kept = [];
  } else if (kept.length > 0) {
    steps.push({ op: 'keep', ...describe(kept) });
  }
  steps.push({ op: 'disk', ...describe(files), bytes: totalOf(files) + totalOf(kept) });
  steps.push({ op: 'memory', ...describe(retained) });

  const waiting = [...kept, ...files.sort((a, b) => a.bytes - b.bytes)];
  let width = kept.length + firstPassWidth(files.length, factor);
  for (let pass = 1; ; pass++, width = factor) {
    const members = takeFilled(waiting, width);
    if (waiting.length === 0) return [...steps, { op: 'final', diskMerge: idsOf(members), retained: idsOf(retained) }];
    const output = { id: `i${pass}`, bytes: totalOf(members) };
    steps.push({ op: 'pass', ...describe(members), of: members.length + waiting.length, output: output.id });
    waiting.splice(waiting.findLastIndex(({ bytes }) => bytes <= output.bytes) + 1, 0, output);
  }
}

/** The first pass takes only as many files as leaves every later pass, and above all the last, exactly full. */
function firstPassWidth(files: number, factor: number): number {
  const surplus = (files - 1) % (factor - 1);
  return files <= factor || surplus === 0 ? factor : surplus + 1;
}

/** Removes segments from the front until `count` of them hold records. Empty ones are dropped on the way. */
function takeFilled(waiting: Sized[], count: number): Sized[] {
  const taken: Sized[] = [];
  let seen = 0;
  for (; seen < waiting.length && taken.length < count; seen++) if (waiting[seen].bytes > 0) taken.push(waiting[seen]);
  waiting.splice(0, seen);
  return taken;
}

function describe(segments: Sized[]): { count: number; bytes: number; members: string[] } {
  return { count: segments.length, bytes: totalOf(segments), members: idsOf(segments) };
}

function totalOf(segments: Sized[]): number {
  return sum(segments, ({ bytes }) => bytes);
}

function idsOf(segments: Sized[]): string[] {
  return segments.map(({ id }) => id);
}
