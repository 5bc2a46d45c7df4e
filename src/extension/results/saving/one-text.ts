// A job's result as one text: one total order, with equal keys in the order of the input.
import { type Input, type JobOptions, parseOptions, SortError, toFailure } from '../../../engine';
import { encodeFound } from '../../../engine/browse';
import { readingOptions } from '../../../engine/text';
import { runTask, runWithProgress } from '../../job/run';
import { digestOf, remove } from '../../storage';
import type { JobRequest } from '../history/history';
import type { OpenJob } from '../history/open-job';
import { confirmForeignInputs } from '../running/foreign';

/** Whether the parts, one after another, are known to be that text. */
export function isOneTextAlready(job: OpenJob): boolean {
  const { report, folder, view } = job;
  if (report?.options.shuffle) return true;
  if (!report?.totallyOrdered) return false;
  if (!scattersTies(job)) return true;
  const { encoder } = folder;
  const ends = view.parts.flatMap(({ firstKey, lastKey }) =>
    firstKey === null || lastKey === null ? [] : [[firstKey, lastKey].map((key) => encodeFound(encoder, key))],
  );
  return ends.every(([first], index) => index === 0 || encoder.compare(ends[index - 1][1], first) < 0);
}

/** Writes that text to `file`, or fails and leaves none. `request` is absent for a folder that the user opened. */
export async function sortToOneText(job: OpenJob, request: JobRequest | undefined, file: string): Promise<void> {
  if (!scattersTies(job)) return sortInto(file, job, partsOf(job));
  let isSorted = false;
  try {
    // The inputs that a report from elsewhere names come last, because reading them takes the user's consent.
    isSorted =
      (request && (await sortSameRecords(file, job, request))) ||
      (await sortIfNoTieIsSplit(file, job)) ||
      (!request && (await sortSameRecords(file, job, await confirmForeignInputs(job))));
  } finally {
    if (!isSorted) await remove(file);
  }
  if (isSorted) return;
  throw new SortError(
    'bad-input',
    `Equal keys lie in several parts of ${job.entry.title}. Only its input shows their order, and that has changed or cannot be read. Run the job again, or save the parts.`,
  );
}

/** These partitioners look at more than the key, so the parts do not show which of two equal keys came first. */
function scattersTies({ report }: OpenJob): boolean {
  return report?.options.partitioner === 'script' || report?.reading.hashField !== undefined;
}

/** Sorts the job's inputs afresh. False unless they still hold exactly the records of its parts. */
async function sortSameRecords(
  file: string,
  job: OpenJob,
  source?: Pick<JobRequest, 'inputs' | 'options'>,
): Promise<boolean> {
  if (!source) return false;
  const { inputs, options } = source;
  try {
    await sortInto(file, job, inputs, { encoding: options.encoding });
  } catch (error) {
    if (toFailure(error).code !== 'bad-input' && toFailure(error).code !== 'bad-option') throw error;
    return false;
  }
  const check = { dir: job.folder.dir, inputs, options: {} };
  return !(await runTask('verify', check, { title: `Checking the input of ${job.entry.title}` })).fault;
}

/** A stable sort gives the same text for the parts in either order, unless it had to choose between two of them. */
async function sortIfNoTieIsSplit(file: string, job: OpenJob): Promise<boolean> {
  const sortedDigest = async (inputs: Input[]): Promise<string> => {
    await sortInto(file, job, inputs);
    return digestOf(file);
  };
  return (await sortedDigest(partsOf(job).reverse())) === (await sortedDigest(partsOf(job)));
}

function partsOf({ folder }: OpenJob): Input[] {
  return folder.recordFiles().map((name) => ({ kind: 'file', path: folder.pathOf(name) }));
}

async function sortInto(file: string, job: OpenJob, inputs: Input[], changes?: JobOptions): Promise<void> {
  const { folder, report, entry } = job;
  const locale = report?.options.locale;
  const pinned = readingOptions(folder.reading);
  // A report names no key for a table that had none, which keeps the rest of the row in the order.
  const keys = report ? report.options.keys : pinned.keys;
  const options = parseOptions({ ...pinned, keys, hashField: null, locale, ...changes });
  await runWithProgress({ inputs, options, output: { kind: 'file', path: file } }, { title: `Merging ${entry.title}` });
}
