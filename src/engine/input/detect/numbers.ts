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
function areLooseNumbers(sample: Sample): boolean {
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
export function numbersPerRow(lines: Iterable<string>): number | undefined {
  const words: string[] = [];
  let [width, rows] = [0, 0];
  for (const line of lines) {
    const row = wordsOf(line);
    words.push(...row.slice(0, SAMPLED_WORDS - words.length));
    if (!fitsType(row[0], 'number') && !isMissing(row[0])) continue;
    if (rows++ === 0) width = row.length;
    if (width < 2 || row.length !== width) return undefined;
  }
  const values = words.filter((word) => !isMissing(word));
  return rows > 1 && nineInTen(values, (word) => fitsType(word, 'number')) ? width : undefined;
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
    return numbersPerRow(new SampleRecords(sample, filledLines).texts(Infinity)) ? Evidence.none : Evidence.likely;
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
