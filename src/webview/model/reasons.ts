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
      return reasonForDisk(step.count, emptyFiles(merge));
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

/** Each spill has a segment for every part, and that is empty if none of its records belongs there. */
function emptyFiles({ segments }: MergeReport): number {
  return segments.filter(({ id, bytes }) => id.startsWith('d') && bytes === 0).length;
}

function reasonForDisk(files: number, empty: number): string {
  if (files === 0) return 'Nothing had to be read from disk.';
  const lay = `${counted(files, 'file')} lay on disk.`;
  if (empty === 0) return lay;
  const are = empty === 1 ? 'holds no record of this part, and is' : 'hold no record of this part, and are';
  return `${lay} ${formatCount(empty)} ${are} dropped unread, which leaves ${formatCount(files - empty)}.`;
}

function reasonForPass(step: StepReport, merge: MergeReport, mergeFactor: number, factor: string): string {
  const kept = segmentCount(step.members.filter(isInMemory), merge);
  const taken = filesAmong(step);
  const along = kept > 0 ? ` and ${counted(kept, 'kept segment')}` : '';
  const files = (step.of ?? step.count) - kept;
  const empty = emptyFiles(merge);
  const merged = `the smallest ${formatCount(taken)}${along} were merged into ${step.output}`;
  const reason =
    files > mergeFactor
      ? `${counted(files, 'file')} exceed ${factor}, so ${merged}.`
      : `${counted(files, 'file')} would fit ${factor}, but ${merged}.`;
  if (taken === mergeFactor) return reason;
  const left = `leaves ${counted(files - taken + 1, 'file')}${outlook(merge, mergeFactor)}`;
  return empty > 0
    ? `${reason} As in Hadoop, this pass was sized for all ${counted(files + empty, 'file')}, before any was found to be empty. It ${left}.`
    : `${reason} This pass is narrower on purpose: it ${left}. A wider one would write more bytes again, and save no pass.`;
}

/** What became of the files that the first pass left. */
function outlook({ steps }: MergeReport, mergeFactor: number): string {
  const passes = steps.filter(({ op }) => op === 'pass').length - 1;
  const last = filesAmong(steps[steps.length - 1]);
  if (passes === 0) return last === mergeFactor ? ', just what the last merge can take' : ' for the last merge';
  const bring = `${formatCount(passes)} full ${passes === 1 ? 'pass brings' : 'passes bring'}`;
  return `, which ${bring} down to ${last === mergeFactor ? 'exactly ' : ''}${formatCount(last)}`;
}

function filesAmong({ members }: StepReport): number {
  return members.filter((id) => !isInMemory(id)).length;
}

/** One entry of a report may stand for many segments. */
function segmentCount(ids: readonly string[], merge: MergeReport): number {
  const wanted = new Set(ids);
  return merge.segments.reduce((sum, { id, groupSize = 1 }) => sum + (wanted.has(id) ? groupSize - 1 : 0), ids.length);
}
