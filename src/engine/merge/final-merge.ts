import type { Engine } from '../engine';
import type { MergeReport, StepReport } from '../report';
import { listSegments } from './listing';
import type { MergeOptions, TextTarget } from './merger';
import { type MergeStep, planMerge } from './plan';
import { type Segment, sum, wholeRun } from './run';
import type { Tracer } from './tracer';

export interface FinalMergeOptions {
  retainLimit: number;
  unique: boolean;
  tracer?: Tracer;
}

/**
 * Merges one partition into its file by Hadoop's plan, and logs each step as it takes it.
 * `segments` has one entry for each of the pool's runs. The last slices are still in the merger's pipeline on return.
 */
export async function finalMerge(
  engine: Engine,
  segments: readonly Segment[],
  target: TextTarget,
  { retainLimit, unique, tracer }: FinalMergeOptions,
): Promise<MergeReport> {
  const { merger, journal, pool, passes, settings } = engine;
  const named = new Map<string, Segment>();
  const sizes = new Map<string, number>();
  const name = (id: string, segment: Segment): number => {
    named.set(id, segment);
    sizes.set(id, merger.reader.bytes(segment));
    return sizes.get(id)!;
  };
  const pick = (ids: string[]): Segment[] => ids.map((id) => named.get(id)!);
  const bytesOf = (ids: string[]): number => sum(ids, (id) => sizes.get(id)!);

  // An empty memory segment that was kept for the first pass would give its place to one more file than the factor allows.
  const filled = segments.slice(pool.onDisk.length).filter(({ from, to }) => from < to);
  const memory = filled.map((segment, i) => name(`m${i}`, segment));
  const disk = segments.slice(0, pool.onDisk.length).map((segment, i) => name(`d${i}`, segment));
  const plan = planMerge({ memory, disk, factor: settings.mergeFactor, retainLimit });
  if (plan.some((step) => 'output' in step)) {
    await merger.pipeline.drain();
    passes.recycle();
  }

  journal.log(`finalMerge called with ${memory.length} in-memory map-outputs and ${disk.length} on-disk map-outputs`);
  let kept: string[] = [];
  let onDiskSide = 0;

  async function perform(step: MergeStep, { onPop }: MergeOptions): Promise<void> {
    switch (step.op) {
      case 'spill':
        journal.logSinglePass(step.count, step.bytes);
        name(step.output, wholeRun(await merger.toRun(pick(step.members), passes, { onPop })));
        return journal.log(`Merged ${step.count} segments, ${step.bytes} bytes to disk to satisfy reduce memory limit`);
      case 'keep':
        kept = step.members;
        return journal.log(
          `Keeping ${step.count} segments, ${step.bytes} bytes in memory for intermediate, on-disk merge`,
        );
      case 'disk':
        onDiskSide = kept.length + step.count;
        return journal.log(`Merging ${step.count} files, ${bytesOf([...kept, ...step.members])} bytes from disk`);
      case 'memory':
        journal.log(`Merging ${step.count} segments, ${step.bytes} bytes from memory into reduce`);
        if (onDiskSide > 0 || step.count === 0) journal.log(`Merging ${onDiskSide} sorted segments`);
        return;
      case 'pass': {
        journal.log(`Merging ${step.count} intermediate segments out of a total of ${step.of}`);
        // Equal packed records are identical, so their order only matters beside records of another spelling.
        const tagged = !segments.every(({ run }) => run.packed);
        name(step.output, wholeRun(await merger.toRun(pick(step.members), passes, { tagged, onPop })));
        return;
      }
      case 'final': {
        const { diskMerge, retained } = step;
        const all = [...diskMerge, ...retained];
        if (onDiskSide > 0 || retained.length === 0) journal.logLastPass(diskMerge.length, bytesOf(diskMerge));
        // As in Hadoop, the disk merge counts as one more stream beside the retained segments.
        if (retained.length > 0) journal.logSinglePass(retained.length + Math.sign(diskMerge.length), bytesOf(all));
        return merger.toText(pick(all), target, { unique, onPop });
      }
    }
  }

  const steps: StepReport[] = [];
  for (const step of plan) {
    const members = step.op === 'final' ? [...step.diskMerge, ...step.retained] : step.members;
    const merges = step.op === 'final' || 'output' in step;
    const traced = merges ? tracer?.follow(members, pick(members)) : undefined;
    const firstLine = journal.lines.length;
    await perform(step, { onPop: traced?.onPop });
    steps.push({
      op: step.op,
      members,
      count: members.length,
      bytes: bytesOf(step.op === 'disk' ? [...kept, ...members] : members),
      ...('of' in step && { of: step.of }),
      ...('output' in step && { output: step.output }),
      logLines: [firstLine, journal.lines.length],
      ...(traced && { trace: traced.trace }),
    });
  }
  const listed = [...named].map(([id, { from, to }]) => ({ id, bytes: sizes.get(id)!, records: to - from }));
  return listSegments({ retainLimit, segments: listed, steps });
}
