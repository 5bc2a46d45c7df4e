import { range, sum } from 'd3-array';
import { question } from '../../base/errors';
import { cellsOf, wordsOf } from '../preamble';
import { findCellStarts, findColumns, wordUnder } from './columns';
import { parseDelimiter } from './delimiter';
import { type Detector, Evidence, givenFormat, type RecordLayout } from './detector';
import { isPosition, tableFields } from './fields';
import { hasFooter } from './footer';
import { unmarked } from './header';
import { numbersDetector, numbersPerRow } from './numbers';

/** Finding a row's nth word takes n steps, so only so many of its numbers become keys. */
const MAX_ROW_KEYS = 100;
/** A longer sample would not reach the footer of a larger input. */
const MAX_BYTES_WITH_FOOTER = 4 * 2 ** 20;

export const linesDetector: Detector = {
  format: 'lines',
  label: 'keep each line whole',
  hasNoSyntax: true,
  takes: ['delimiter', 'comment'],

  evidence(clues) {
    const { header, rows } = findColumns(clues);
    if (header === undefined) return Evidence.possible;
    const delimiters = header.trim().match(/[,;\t|]/g) ?? [];
    if (delimiters.some((mark) => 2 * rows.filter((row) => row.includes(mark)).length >= rows.length))
      return Evidence.possible;
    return wordsOf(header).length < 2 && clues.fields.length > 0 ? Evidence.possible : Evidence.confirmed;
  },

  propose(clues) {
    const { inParts, options, replacing, fields, queue } = clues;
    const { comment } = options;
    const delimiter = options.delimiter === undefined ? undefined : parseDelimiter(options.delimiter);
    const found = findColumns(clues);
    const { topComments, header } = found;
    const names = header === undefined || delimiter !== undefined ? [] : fields.filter((field) => !isPosition(field));
    const cellStarts = findCellStarts(found, names);
    const columns = header === undefined ? undefined : cellsOf(header, { format: 'lines', delimiter, cellStarts });
    const width = delimiter === undefined ? numbersPerRow(found.rows) : undefined;
    // These rows would be loose numbers, if they were ragged.
    const mayBeLoose = width && !givenFormat(options) && !replacing && fields.length === 0 && !columns && !topComments;
    if (mayBeLoose && inParts && !options.keys?.length) {
      const message = `Every line holds ${width} numbers, so the records may be the lines or the single numbers.`;
      throw question('format', message, { lines: linesDetector.label, numbers: numbersDetector.label });
    }
    const layout: RecordLayout = {
      format: 'lines',
      ...(delimiter !== undefined && { delimiter }),
      ...(cellStarts && { cellStarts }),
      ...(comment !== undefined && { comment }),
      ...(topComments && { topComments }),
      ...(columns && { header: true, columns }),
      ...(mayBeLoose ? { tentative: { width } } : topComments && comment === undefined && { tentative: {} }),
    };
    const mayHaveFooter = columns !== undefined && columns.length > 1 && (delimiter ?? comment) === undefined;
    return {
      layout: mayHaveFooter && hasFooter(clues, layout) ? { ...layout, footer: true } : layout,
      respell: (field) => (names.length > 0 && !cellStarts ? wordUnder(found, field) : unmarked(columns ?? [], field)),
      inDoubt:
        cellStarts !== undefined || (mayHaveFooter && sum(queue.listed, ({ bytes }) => bytes) <= MAX_BYTES_WITH_FOOTER),
      fields: () => ({ known: tableFields(columns ?? [], 0) }),
      wholeRecordAs: width ? range(1, Math.min(width, MAX_ROW_KEYS) + 1).map(String) : undefined,
    };
  },
};

export const wordsDetector: Detector = {
  format: 'words',
  label: 'sort the single words',
  evidence: () => Evidence.none,
  propose: () => ({ layout: { format: 'words' }, fields: () => ({ known: [], impliedType: () => 'text' }) }),
};

export const paragraphsDetector: Detector = {
  format: 'paragraphs',
  label: 'keep the lines between blank lines together',
  evidence: () => Evidence.none,
  propose: () => ({ layout: { format: 'paragraphs' } }),
};
