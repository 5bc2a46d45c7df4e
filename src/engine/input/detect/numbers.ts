import { SortError } from '../../base/errors';
import { filledLines } from '../../records/formats/lines';
import { numbers, tentativeNumbers } from '../../records/formats/numbers';
import { fitsType, isMissing, nineInTen } from '../../records/keys/guess';
import { wordsOf } from '../preamble';
import { type Clues, type Detector, Evidence, type Proposal } from './detector';
import { foldName, isPosition, tableFields, WHOLE_RECORD } from './fields';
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

/** The count of numbers on each line, if there are several lines and all hold the same count above one. */
export function numbersPerRow(sample: Sample): number | undefined {
  const width = wordsOf(sample.lines.at(0) ?? '').length;
  if (width < 2 || sample.lines.some((line) => wordsOf(line).length !== width)) return undefined;
  const rows = [...new SampleRecords(sample, filledLines).texts(Infinity)];
  if (rows.length < 2 || rows.some((row) => wordsOf(row).length !== width)) return undefined;
  const words = wordsIn(sample).filter((word) => !isMissing(word));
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
  return new SampleRecords(sample, numbers).values(WHOLE_RECORD, SAMPLED_WORDS);
}

export const numbersDetector: Detector = {
  format: 'numbers',
  label: 'sort the single numbers',
  evidence: ({ sample, replacing, fields, options }) =>
    !replacing && !options.header && fields.length === 0 && areLooseNumbers(sample) && !numbersPerRow(sample)
      ? Evidence.likely
      : Evidence.none,
  propose(clues) {
    const tentative = !clues.sample.whole && clues.options.format !== 'numbers';
    const { layout, fields } = withWordsHeader('numbers', clues) ?? {
      layout: { format: 'numbers', ...(tentative && { tentative }) },
    };
    return { layout, fields: (...args) => ({ known: [], ...fields?.(...args), impliedType: () => 'number' }) };
  },
};

/** The first line is a header only if the user says so, or names one of its words. */
export function withWordsHeader(
  format: 'lines' | 'numbers',
  { sample: { lines }, options, fields }: Clues,
): Proposal | undefined {
  if (lines.length === 0) return undefined;
  const columns = wordsOf(lines[0]);
  const named = fields.some((field) => !isPosition(field) && columns.map(foldName).includes(foldName(field)));
  if (!(options.header ?? named)) return undefined;
  return { layout: { format, header: true, columns }, fields: () => ({ known: tableFields(columns, 0) }) };
}
