import { TAB } from '../../base/ascii';
import { guessType } from '../../records/keys/guess';
import type { Head } from '../head';
import { findSepLine } from '../preamble';
import { commasAreInNumbers, guessDelimiter, parseDelimiter, readRows, type Rows } from './delimiter';
import { type Clues, type Detector, Evidence, type Proposal, type RecordLayout } from './detector';
import { isPosition, tableFields } from './fields';
import { guessHeaderRow, isUnitsRow } from './header';
import type { Sample } from './sample';

const TABLE_ENDING = /\.(?:csv|tsv|tab)(?:\.gz)?$/i;
const TABBED_ENDING = /\.(?:tsv|tab)(?:\.gz)?$/i;

export const tableDetector: Detector = {
  format: 'csv',
  label: 'sort its rows by a column',
  ending: TABLE_ENDING,
  takes: ['delimiter'],

  evidence(clues) {
    const { head, sample, options, fields } = clues;
    if (options.delimiter !== undefined || (head && findSepLine(head.bytes))) return Evidence.named;
    const otherwise = options.header || !fields.every(isPosition) ? Evidence.likely : Evidence.none;
    if (!head || sample.lines.every((line) => /^\s*\{\s*".*\}\s*$/s.test(line))) return otherwise;
    const candidate = guessDelimiter(head);
    if (!candidate?.clear) return otherwise;
    const { layout } = tableOf(candidate.rows, clues);
    if (fields.length === 0 && sortsBetterWhole(layout, candidate.rows, sample.lines)) return otherwise;
    const startsWithDates =
      guessType(candidate.rows.cells.map(([first]) => first)) === 'date' && !/^[^,]*:\d\d,\d{3} /.test(sample.lines[0]);
    if (layout.columns?.length === candidate.width || (startsWithDates && fields.some(isPosition)))
      return Evidence.confirmed;
    return Evidence.likely;
  },

  propose: (clues) => guessTable(clues.head, clues.sample, clues),
};

/** Some lines are as even as a table's rows, yet without a key nobody wants them sorted by their first cell. */
function sortsBetterWhole({ header }: RecordLayout, { delimiter, cells }: Rows, lines: string[]): boolean {
  const firstCells = cells.map(([first]) => first);
  if (!firstCells.some(Boolean)) return true;
  if (delimiter !== ',') return false;
  if (commasAreInNumbers(lines[0].includes(',') ? lines : lines.slice(1))) return true;
  const isProse = lines.every((line) => !/,\S|"/.test(line));
  return isProse && !header && guessType(firstCells) === 'text';
}

function guessTable(head: Head | undefined, sample: Sample, hints: Clues): Proposal {
  const {
    options,
    queue: { listed },
  } = hints;
  const tabbed = listed.some(({ name }) => TABBED_ENDING.test(name));
  const given = options.delimiter ?? (head && findSepLine(head.bytes)?.delimiter);
  const usual = tabbed ? '\t' : ',';
  if (!head)
    return { layout: { format: 'csv', delimiter: parseDelimiter(given ?? usual), header: false }, defaultField: '1' };
  if (given !== undefined) return tableOf(readRows(head, parseDelimiter(given)), hints);
  if (tabbed && head.bytes.includes(TAB)) return tableOf(readRows(head, usual), hints);

  const [first, ...rest] = sample.lines;
  // Where the comma is the decimal mark, a spreadsheet saves one column with no delimiter in sight.
  if (rest.some((line) => line.includes(',')) && !first.includes(',') && commasAreInNumbers(rest)) {
    return tableOf(readRows(head, tabbed ? usual : ';'), hints);
  }
  const candidate = guessDelimiter(head);
  // Ragged rows or a title must not hide the delimiter, and a stray `;` in one column must not pass for it.
  const convincing = candidate && (candidate.clear || (!tabbed && candidate.partsMost));
  return tableOf(convincing ? candidate.rows : readRows(head, usual), hints);
}

function tableOf(rows: Rows, { options, fields, queue: { listed } }: Clues): Proposal {
  const row = guessHeaderRow(rows, {
    header: options.header,
    expected: listed.some(({ name }) => TABLE_ENDING.test(name)),
    names: fields.filter((field) => !isPosition(field)),
  });
  const { delimiter, cells } = rows;
  const width = Math.max(0, ...cells.map(({ length }) => length));
  const columns = row === undefined ? undefined : cells[row];
  return {
    layout: {
      format: 'csv',
      delimiter,
      ...(width === 1 && { blankRows: true }),
      header: Boolean(columns),
      ...(columns && { columns }),
    },
    defaultField: '1',
    fields(records) {
      if (columns) records.dropFirst((text) => isUnitsRow(text, delimiter));
      return { known: tableFields(columns ?? [], width) };
    },
  };
}
