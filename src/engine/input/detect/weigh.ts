import { attempt, badOption, question, SortError, toFailure } from '../../base/errors';
import { withoutCompression } from '../sources/compression';
import {
  type Clues,
  type Detector,
  Evidence,
  FORMAT_OPTIONS,
  type FormatOption,
  type Guess,
  type Proposal,
} from './detector';
import { jsonDetector, jsonlDetector } from './json';
import { linesDetector, paragraphsDetector, wordsDetector } from './lines';
import { logDetector } from './log';
import { markdownDetector } from './markdown';
import { numbersDetector } from './numbers';
import { refuseDocument, refuseUnreadLog } from './refusals';
import { tableDetector } from './table';

/** The detector of each format. Of readings that tie and sort alike, the first is taken. */
const DETECTORS: readonly Detector[] = [
  jsonDetector,
  jsonlDetector,
  logDetector,
  markdownDetector,
  tableDetector,
  numbersDetector,
  linesDetector,
  wordsDetector,
  paragraphsDetector,
];

/** Reads the sample in the format that is given, else in that with the most evidence. A tie that matters is a question. */
export async function weigh(clues: Clues, complete: (proposal: Proposal) => Guess): Promise<Guess> {
  const leaders = leadersFor(clues);
  const guesses = new Map<Detector, Guess>();
  let misfit: unknown;
  for (const detector of leaders) {
    try {
      guesses.set(detector, complete(await detector.propose(clues)));
    } catch (error) {
      const { code, option } = toFailure(error);
      // Its own question would leave out the other formats.
      if (leaders.length > 1 && code === 'ambiguous' && option === 'format') throw whichFormat(clues, leaders);
      // A key that only some of the readings have speaks for those.
      if (code !== 'bad-option') throw error;
      misfit ??= error;
    }
  }
  if (guesses.size === 0) throw misfit;
  const readings = [...guesses.values()];
  if (readings.length === 1 || new Set(readings.map(resultOf)).size === 1) return readings[0];
  throw whichFormat(clues, [...guesses.keys()]);
}

function whichFormat({ head }: Clues, detectors: Detector[]): SortError {
  const name = head?.input.listed.name ?? 'The input';
  const answers = Object.fromEntries(detectors.map(({ format, label }) => [format, label]));
  return question('format', `${name} can be read in ${detectors.length} ways, which sort differently.`, answers);
}

function leadersFor(clues: Clues): Detector[] {
  const { options, queue, sample } = clues;
  const ignoredBy = ({ takes }: Detector): FormatOption | undefined =>
    FORMAT_OPTIONS.find((option) => (options[option] ?? 'auto') !== 'auto' && !takes?.includes(option));
  const given = DETECTORS.find(({ format }) => format === options.format);
  if (given) {
    const option = ignoredBy(given);
    if (option) throw badOption(option, `The ${given.format} format has no use for this option.`);
    return [given];
  }

  const files = DETECTORS.map(
    ({ ending }) => ending && queue.listed.find(({ name }) => ending.test(withoutCompression(name))),
  );
  const [one, other] = files.flatMap((file) => file?.name ?? []) as (string | undefined)[];
  if (other) {
    throw new SortError(
      'bad-input',
      `${one} and ${other} are of different formats, and one job reads one. Sort them separately.`,
    );
  }
  const weights = DETECTORS.map((detector, index) =>
    // A name holds against an option that does not fit it: that is refused, rather than the file read as something else.
    Math.max(
      ignoredBy(detector) || (one && detector.hasNoSyntax) ? Evidence.none : detector.evidence(clues),
      files[index] ? Evidence.named : Evidence.none,
    ),
  );
  const most = Math.max(...weights);
  if (!one && most < Evidence.certain) sample.heads.forEach(refuseDocument);
  if (most === Evidence.possible) refuseUnreadLog(clues);
  const leaders = DETECTORS.filter((_, index) => weights[index] === most);
  const unfit = leaders.find(ignoredBy);
  return unfit ? leadersFor({ ...clues, options: { ...options, format: unfit.format } }) : leaders;
}

/** The sample as the reading sorts it. One that cannot sort it has a result of its own. */
function resultOf({ records, reading }: Guess): string {
  return attempt(() => records.sorted(reading).join('\n')) ?? reading.format;
}
