import { sum } from 'd3-array';
import type { MergeReport, StepReport } from '../base/report';
import { type MergeStep, planMerge, type SegmentPrefix } from '../runs/plan';
import { Run, type Segment, wholeRun } from '../runs/run';
import type { RunReader } from '../runs/run-reader';
import type { Engine } from './engine';
import type { MergeOptions } from './merger';
import type { Tracer } from './tracer';

export interface FinalMergeOptions {
  retainLimit: number;
  tracer?: Tracer;
}

/** Makes the last merge, of the segments that the passes leave. */
export type LastMerge = (segments: Segment[], options: MergeOptions) => Promise<void>;

/**
 * Merges one partition by Hadoop's plan, and logs each step as it takes it.
 * `segments` has one entry for each of the pool's runs.
 */
export async function finalMerge(
  engine: Engine,
  segments: readonly Segment[],
  target: LastMerge,
  options: FinalMergeOptions,
): Promise<MergeReport> {
  const merge = new PartitionMerge(engine, segments, target, options);
  const plan = merge.plan();
  if (plan.some((step) => 'output' in step)) {
    await engine.merger.pipeline.drain();
    engine.passes.recycle();
  }
  const steps: StepReport[] = [];
  for (const step of plan) steps.push(await merge.take(step));
  return listSegments({ retainLimit: options.retainLimit, segments: merge.named.listed, steps });
}

class PartitionMerge {
  readonly named: NamedSegments;
  /** The evicted memory segments that wait for the first disk pass. */
  private kept: string[] = [];
  private onDiskSide = 0;

  constructor(
    private readonly engine: Engine,
    private readonly segments: readonly Segment[],
    private readonly target: LastMerge,
    private readonly options: FinalMergeOptions,
  ) {
    this.named = new NamedSegments(engine.merger.reader);
  }

  plan(): MergeStep[] {
    const { journal, pool, settings } = this.engine;
    // An empty memory segment that was kept for the first pass would give its place to one more file than the factor allows.
    const filled = this.segments.slice(pool.onDisk.length).filter(({ from, to }) => from < to);
    const memory = this.named.addAll('m', filled);
    const disk = this.named.addAll('d', this.segments.slice(0, pool.onDisk.length));
    journal.log(`finalMerge called with ${memory.length} in-memory map-outputs and ${disk.length} on-disk map-outputs`);
    return planMerge({ memory, disk, factor: settings.mergeFactor, retainLimit: this.options.retainLimit });
  }

  async take(step: MergeStep): Promise<StepReport> {
    const { lines } = this.engine.journal;
    const { op } = step;
    const members = op === 'final' ? [...step.diskMerge, ...step.retained] : step.members;
    const bytes = this.named.bytesOf(op === 'disk' ? [...this.kept, ...members] : members);
    const merged = op === 'final' || 'output' in step ? this.named.pick(members) : undefined;
    const traced = merged && this.options.tracer?.follow(members, merged);
    const firstLine = lines.length;
    this.announce(step, bytes);
    if (merged) await this.merge(step, merged, traced?.onPop);
    return {
      op,
      members,
      count: members.length,
      bytes,
      ...('of' in step && { of: step.of }),
      ...('output' in step && { output: step.output }),
      logLines: [firstLine, lines.length],
      ...(traced && { trace: traced.trace }),
    };
  }

  private announce(step: MergeStep, bytes: number): void {
    const { journal } = this.engine;
    switch (step.op) {
      case 'spill':
        return journal.logSinglePass(step.count, step.bytes);
      case 'keep':
        this.kept = step.members;
        return journal.log(
          `Keeping ${step.count} segments, ${step.bytes} bytes in memory for intermediate, on-disk merge`,
        );
      case 'disk':
        this.onDiskSide = this.kept.length + step.count;
        return journal.log(`Merging ${step.count} files, ${bytes} bytes from disk`);
      case 'memory':
        journal.log(`Merging ${step.count} segments, ${step.bytes} bytes from memory into reduce`);
        if (this.onDiskSide > 0 || step.count === 0) journal.log(`Merging ${this.onDiskSide} sorted segments`);
        return;
      case 'pass':
        return journal.log(`Merging ${step.count} intermediate segments out of a total of ${step.of}`);
      case 'final': {
        const { diskMerge, retained } = step;
        if (this.onDiskSide > 0 || retained.length === 0)
          journal.logLastPass(diskMerge.length, this.named.bytesOf(diskMerge));
        // As in Hadoop, the disk merge counts as one more stream beside the retained segments.
        if (retained.length > 0) journal.logSinglePass(retained.length + Math.sign(diskMerge.length), bytes);
      }
    }
  }

  private async merge(step: MergeStep, members: Segment[], onPop: MergeOptions['onPop']): Promise<void> {
    const { merger, journal, passes } = this.engine;
    if (!('output' in step)) return this.target(members, { onPop });
    const tagged = step.op === 'pass' && !this.segments.every(({ run }) => run.tiesAreIdentical);
    this.named.add(step.output, wholeRun(await merger.toRun(members, passes, { tagged, onPop })));
    if (step.op === 'spill')
      journal.log(`Merged ${step.count} segments, ${step.bytes} bytes to disk to satisfy reduce memory limit`);
  }
}

/** A large job has thousands of memory segments in each of its parts. Past this many, the report groups them. */
const MAX_LISTED = 48;

/** Lists the memory segments that share their fate as one, where there are too many to show. */
function listSegments(merge: MergeReport): MergeReport {
  const inMemory = merge.segments.filter(({ id }) => id.startsWith('m'));
  if (inMemory.length <= MAX_LISTED || merge.steps.some(({ trace }) => trace)) return merge;
  const evicted = inMemory.length - merge.steps.find(({ op }) => op === 'memory')!.count;
  const groups = [inMemory.slice(0, evicted), inMemory.slice(evicted)]
    .filter((group) => group.length > 0)
    .map((group) => ({
      id: group[0].id,
      bytes: sum(group, ({ bytes }) => bytes),
      records: sum(group, ({ records }) => records),
      groupSize: group.length,
    }));
  const segments = [...groups, ...merge.segments.slice(inMemory.length)];
  const listed = new Set(segments.map(({ id }) => id));
  const steps = merge.steps.map((step) => ({ ...step, members: step.members.filter((id) => listed.has(id)) }));
  return { ...merge, segments, steps };
}

/** One partition's segments, under the names that its plan and its report know them by. */
class NamedSegments {
  readonly listed: MergeReport['segments'] = [];
  private readonly byId = new Map<string, { segment: Segment; bytes: number }>();

  constructor(private readonly reader: RunReader) {}

  /** Returns the segment's bytes. */
  add(id: string, segment: Segment): number {
    const bytes = this.reader.bytes(segment);
    this.byId.set(id, { segment, bytes });
    this.listed.push({ id, bytes, records: segment.to - segment.from });
    return bytes;
  }

  addAll(prefix: SegmentPrefix, segments: readonly Segment[]): number[] {
    return segments.map((segment, i) => this.add(prefix + i, segment));
  }

  pick(ids: readonly string[]): Segment[] {
    return ids.map((id) => this.byId.get(id)!.segment);
  }

  bytesOf(ids: readonly string[]): number {
    return sum(ids, (id) => this.byId.get(id)!.bytes);
  }
}

/** Leaves the pool with at most one run, which has no repeats and no record past `top`, and returns its runs. */
export async function mergeIntoOneRun(engine: Engine): Promise<Run[]> {
  const { pool, merger, journal, settings, spills, setup } = engine;
  if (pool.runs.length <= 1) return pool.runs;
  const toOneRun: LastMerge = async (segments) => {
    const { pages, origin } = await merger.toRun(segments, spills);
    pool.replace([new Run(pages, origin, setup.reduction.top)]);
  };
  journal.log('Merging all map outputs into one, to leave only the records that will be written');
  await finalMerge(engine, pool.runs.map(wholeRun), toOneRun, { retainLimit: settings.memory });
  return pool.runs;
}
