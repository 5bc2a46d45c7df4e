import { wordsOf } from '../preamble';
import { type Detector, Evidence } from './detector';
import { foldName, isPosition } from './fields';
import { numbersPerRow, rowsOrNumbers, withWordsHeader } from './numbers';

/** Finding a row's nth word takes n steps, so only so many of its numbers become keys. */
const MAX_ROW_KEYS = 100;

export const linesDetector: Detector = {
  format: 'lines',
  label: 'keep each line whole',
  takes: ['delimiter'],

  evidence({ sample, options, fields }) {
    if (!options.header && fields.every(isPosition)) return Evidence.possible;
    // Columns set apart by blanks, as `ps` prints them.
    const first = sample.lines.at(0) ?? '';
    const words = wordsOf(first).map(foldName);
    const fits = (field: string): boolean => words.length > 1 && (isPosition(field) || words.includes(foldName(field)));
    return first && !/[,;\t|]/.test(first) && fields.every(fits) ? Evidence.clear : Evidence.none;
  },

  propose(clues) {
    const headed = withWordsHeader('lines', clues);
    if (headed) return headed;
    const { sample, inParts, options } = clues;
    const width = numbersPerRow(sample);
    if (width && inParts && options.format !== 'lines' && clues.fields.length === 0 && !options.keys?.length)
      throw rowsOrNumbers(width);
    const wholeRecordAs = width
      ? Array.from({ length: Math.min(width, MAX_ROW_KEYS) }, (_, i) => `${i + 1}`)
      : undefined;
    return { layout: { format: 'lines' }, wholeRecordAs };
  },
};

export const paragraphsDetector: Detector = {
  format: 'paragraphs',
  label: 'keep the lines between blank lines together',
  evidence: () => Evidence.none,
  propose: () => ({ layout: { format: 'paragraphs' } }),
};
