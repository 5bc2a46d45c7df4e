import { SortError } from '../../base/errors';
import { filledLines } from '../../records/formats/lines';
import { tentativeNumbers } from '../../records/formats/numbers';
import { words } from '../../records/formats/words';
import { fitsType, isMissing, nineInTen } from '../../records/keys/guess';
import { wordsOf } from '../preamble';
import { findColumns } from './columns';
import { type Detector, Evidence } from './detector';
import { tableFields, WHOLE_RECORD } from './fields';
import { type Sample, SampleRecords } from './sample';

const SAMPLED_WORDS = 200;

/** Whether it is loose numbers: nine words in ten are numbers, and no line is text. */
export function areLooseNumbers(sample: Sample): boolean {
  if (!nineInTen(wordsIn(sample), (word) => fitsType(word, 'number'))) return false;
  try {
    for (const head of sample.heads) head.read(tentativeNumbers);
    return true;
  } catch (error) {
    if (error instanceof SortError && error.failure.retry) return false;
    throw error;
  }
}

/** The count of numbers on each line, if there are several lines and all but a few of text hold the same count above one. */
export function numbersPerRow(lines: string[]): number | undefined {
  const rows = lines.map(wordsOf);
  const numeric = rows.filter(([first]) => fitsType(first, 'number') || isMissing(first));
  const width = numeric.at(0)?.length ?? 0;
  if (width < 2 || numeric.length < 2 || numeric.some(({ length }) => length !== width)) return undefined;
  const words = rows
    .flat()
    .slice(0, SAMPLED_WORDS)
    .filter((word) => !isMissing(word));
  return nineInTen(words, (word) => fitsType(word, 'number')) ? width : undefined;
}

export function rowsOrNumbers(width: number): SortError {
  const message = `Every line holds ${width} numbers, so the records may be the lines or the single numbers.`;
  return new SortError('ambiguous', message, {
    option: 'format',
    choices: [
      { value: 'lines', label: 'keep each line whole' },
      { value: 'numbers', label: 'sort the single numbers' },
    ],
  });
}

function wordsIn(sample: Sample): string[] {
  if (!sample.lines.some((line) => /\d/.test(line))) return [];
  return new SampleRecords(sample, words).values(WHOLE_RECORD, SAMPLED_WORDS);
}

export const numbersDetector: Detector = {
  format: 'numbers',
  label: 'sort the single numbers',
  hasNoSyntax: true,

  evidence({ sample, replacing, fields, options }) {
    if (replacing || options.header || fields.length > 0 || !areLooseNumbers(sample)) return Evidence.none;
    return numbersPerRow([...new SampleRecords(sample, filledLines).texts(Infinity)]) ? Evidence.none : Evidence.likely;
  },

  propose(clues) {
    const { header } = clues.options.format === 'numbers' ? findColumns(clues) : { header: undefined };
    const columns = header === undefined ? undefined : wordsOf(header);
    const isGuess = !clues.sample.whole && clues.options.format !== 'numbers';
    return {
      layout: { format: 'numbers', ...(columns && { header: true, columns }), ...(isGuess && { tentative: {} }) },
      fields: () => ({ known: tableFields(columns ?? [], 0), impliedType: () => 'number' }),
    };
  },
};
