import type { MergeReport, StepReport } from '../../engine';
import { counted, formatBytes, formatCount } from './words';

export const isInMemory = (segmentId: string): boolean => segmentId.startsWith('m');

const TITLES: Record<StepReport['op'], string> = {
  spill: 'Spill',
  keep: 'Keep',
  disk: 'From disk',
  memory: 'From memory',
  pass: 'Pass',
  final: 'Last merge',
};

export function titleOf({ op, output }: StepReport): string {
  return op === 'pass' ? `Pass ${output?.slice(1)}` : TITLES[op];
}

/** Why a step of the merge happened, from the figures that decided it. */
export function reasonFor(step: StepReport, merge: MergeReport, mergeFactor: number): string {
  const factor = `the merge factor of ${formatCount(mergeFactor)}`;
  const buffer = `the reduce buffer of ${formatBytes(merge.retainLimit)}`;
  const size = formatBytes(step.bytes);
  const inMemory = `${counted(step.count, 'memory segment')} (${size})`;
  const files = merge.segments.filter(({ id }) => id.startsWith('d')).length;
  switch (step.op) {
    case 'spill':
      return `${inMemory} did not fit in ${buffer}. With ${counted(files, 'file')} on disk, fewer than ${factor}, there was room for one more: ${step.output}.`;
    case 'keep':
      return `${inMemory} did not fit in ${buffer}. ${counted(files, 'file')} already reach ${factor}, so the first disk merge reads from memory too.`;
    case 'disk':
      return step.count === 0 ? 'Nothing had to be read from disk.' : `${counted(step.count, 'file')} lay on disk.`;
    case 'memory':
      return step.count === 0
        ? `No segment stayed in ${buffer}.`
        : `${inMemory} fit in ${buffer}, and went straight to the last merge.`;
    case 'pass':
      return reasonForPass(step, merge, mergeFactor, factor);
    case 'final':
      return step.members.length === 0
        ? 'The partition has no records, so its part is empty.'
        : `The queue merged ${counted(segmentCount(step.members, merge), 'segment')} into the part.`;
  }
}

function reasonForPass(step: StepReport, merge: MergeReport, mergeFactor: number, factor: string): string {
  const kept = segmentCount(step.members.filter(isInMemory), merge);
  const taken = step.members.filter((id) => !isInMemory(id)).length;
  const along = kept > 0 ? ` and ${counted(kept, 'kept segment')}` : '';
  const files = (step.of ?? step.count) - kept;
  const reason = `${counted(files, 'file')} exceed ${factor}, so the smallest ${formatCount(taken)}${along} were merged into ${step.output}.`;
  return taken < mergeFactor ? `${reason} ${reasonForWidth(files - taken + 1, mergeFactor)}` : reason;
}

/** `left` counts the files after a narrow first pass. Each full pass leaves `mergeFactor - 1` fewer. */
function reasonForWidth(left: number, mergeFactor: number): string {
  const passes = (left - mergeFactor) / (mergeFactor - 1);
  const then =
    passes === 0
      ? 'just what the last merge can take'
      : `which ${formatCount(passes)} full ${passes === 1 ? 'pass brings' : 'passes bring'} down to exactly ${formatCount(mergeFactor)}`;
  return `This pass is narrower on purpose: it leaves ${counted(left, 'file')}, ${then}. A wider one would write more bytes again, and save no pass.`;
}

/** One entry of a report may stand for many segments. */
function segmentCount(ids: readonly string[], merge: MergeReport): number {
  const wanted = new Set(ids);
  return merge.segments.reduce((sum, { id, groupSize = 1 }) => sum + (wanted.has(id) ? groupSize - 1 : 0), ids.length);
}
