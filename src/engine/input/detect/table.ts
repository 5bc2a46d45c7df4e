import { TAB } from '../../base/ascii';
import { decodeLatin1 } from '../../base/bytes';
import { badOption, question, quote, type SortError } from '../../base/errors';
import type { InputSchema } from '../../base/input-schema';
import type { JobOptions } from '../../base/options';
import { guessType } from '../../records/keys/guess';
import type { Head } from '../head';
import { cellsOf, commentsEnd, findSepLine } from '../preamble';
import { withoutCompression } from '../sources/compression';
import { commasAreInNumbers, guessDelimiter, parseDelimiter, readRows, type Rows, type TableText } from './delimiter';
import { CELL_OPTIONS, type Clues, type Detector, Evidence } from './detector';
import { isPosition, tableFields } from './fields';
import { guessHeaderRow, hasName, isUnitsRow, judge, unmarked } from './header';
import { isObjectLine } from './json';

const TABLE_ENDING = /\.(?:csv|tsv|tab)$/i;
const TABBED_ENDING = /\.(?:tsv|tab)$/i;
/** The first line of a VCF, GFF or SAM file. Their cells are set apart by tabs, and never quoted. */
const GENOME_TABLE = /^(?:##fileformat=VCF|##gff-version|@(?:HD|SQ|RG|PG|CO)\t)/;
const MARKS = ['#', '@', '!', '%', '//', 'track ', 'browser '];

/** A table's first rows, and what stands above them. */
interface Table {
  rows: Rows;
  topComments?: string[];
  /** The last comment's cells, if it is as wide as the rows. */
  commented?: string[];
  /** Whether nobody would take it for anything but a table. */
  clear: boolean;
}

export const tableDetector: Detector = {
  format: 'csv',
  label: 'sort its rows by a column',
  ending: TABLE_ENDING,
  takes: CELL_OPTIONS,

  evidence(clues) {
    const { head, sample, options, fields } = clues;
    if (head && isGenomeTable(head)) return Evidence.certain;
    if (isNamedTable(clues)) return Evidence.named;
    if ((options.delimiter ?? givenQuote(options)) !== undefined || (head && findSepLine(head.bytes)))
      return Evidence.named;
    const otherwise = options.header || !fields.every(isPosition) ? Evidence.likely : Evidence.none;
    // The commas of JSON are as even as any table's.
    if (!head || sample.lines.every(isObjectLine)) return otherwise;
    const table = findTable(head, clues, false);
    if (!table?.clear) return otherwise;
    const { cells, width } = table.rows;
    const columns = headerOf(table, clues);
    if (fields.length === 0 && sortsBetterWhole(table.rows, sample.lines, columns !== undefined)) return otherwise;
    if (Array.isArray(columns) && columns.length === width) return Evidence.confirmed;
    // A stamp that fills a cell, and does not merely lose its milliseconds to the comma, is a table's.
    const startsWithDates = guessType(cells.map(([first]) => first)) === 'date' && !/^\d{3} /.test(cells[0][1] ?? '');
    return startsWithDates && fields.some(isPosition) ? Evidence.confirmed : Evidence.likely;
  },

  propose(clues) {
    const { head, options, fields } = clues;
    const table = head && findTable(head, clues, true);
    if (!table) {
      return {
        layout: { format: 'csv', delimiter: parseDelimiter(options.delimiter ?? usualDelimiter(clues)), header: false },
        defaultField: '1',
      };
    }
    const { rows, topComments } = table;
    const { delimiter, quote, cells } = rows;
    const columns = headerOf(table, clues);
    if (columns === 'either') throw headerOrRow(head);
    const width = Math.max(columns?.length ?? 0, ...cells.map(({ length }) => length));
    const names = columns && namesEachColumn(columns, rows, fields) ? columns : [];
    return {
      layout: {
        format: 'csv',
        delimiter,
        ...(quote && { quote }),
        ...(options.comment !== undefined && { comment: options.comment }),
        ...(topComments && { topComments }),
        ...(width === 1 && { blankRows: true }),
        header: columns !== undefined,
        ...(columns && { columns }),
        tentative: { width: rows.width, quotes: !givenQuote(options) && (quote ?? 'double') === 'double' },
      },
      defaultField: '1',
      respell: (field) => unmarked(names, field),
      fields(records) {
        if (columns) records.dropFirst((text) => isUnitsRow(text, delimiter));
        return { known: tableFields(names, width) };
      },
    };
  },
};

function givenQuote({ quote }: JobOptions): InputSchema['quote'] {
  return quote === 'auto' ? undefined : quote;
}

function isGenomeTable({ bytes }: Head): boolean {
  return GENOME_TABLE.test(decodeLatin1(bytes.subarray(0, 20)));
}

function isNamedTable({ queue }: Pick<Clues, 'queue'>): boolean {
  return queue.listed.some(({ name }) => TABLE_ENDING.test(withoutCompression(name)));
}

function usualDelimiter({ queue }: Clues): string {
  return queue.listed.some(({ name }) => TABBED_ENDING.test(withoutCompression(name))) ? '\t' : ',';
}

/** Undefined if no delimiter parts any row, unless it is `sure` that this is a table. */
function findTable(head: Head, clues: Clues, sure: boolean): Table | undefined {
  const { comment } = clues.options;
  const start = findSepLine(head.bytes)?.length ?? 0;
  const below = (marks: string[]): (Table & { above: string[] }) | undefined => {
    const from = commentsEnd(head, start, marks);
    const found = findRows({ head, from, quote: givenQuote(clues.options), comment }, clues, sure);
    const above = head.lines(start, from);
    const used = marks.filter((mark) => above.some((line) => line.startsWith(mark)));
    if (!found || used.length === 0) return found && { ...found, above };
    const last = cellsOf(above[above.length - 1], { format: 'csv', ...found.rows });
    const width = found.rows.width ?? (isGenomeTable(head) ? last.length : 0);
    const isWide = last.length === width && !/^[@!]|^##/.test(last[0]);
    return { ...found, above, topComments: used, ...(isWide && { commented: last }) };
  };
  if (comment !== undefined || isGenomeTable(head)) return below(comment === undefined ? ['#', '@'] : [comment]);
  const table = below(MARKS);
  if (commentsEnd(head, start, MARKS) === start) return table;
  if (table && areCounts(table, table.above)) return below([]);
  return table && !marksStartRows(table, table.above) ? table : below(['# ', '##']);
}

/** Whether `# ` means "number of": the lines on top hold values, and so do rows further down that start alike. */
function areCounts({ rows: { cells, delimiter, width } }: Table, above: string[]): boolean {
  const isCount = (row: string[]): boolean =>
    row.length === width && row[0].startsWith('# ') && judge([row, ...cells], 0) === 'data';
  return above.every((line) => isCount(line.split(delimiter))) && cells.some(isCount) && judge(cells, 0) !== 'names';
}

/** Whether the lines on top are rows that happen to start with a mark, as colours and handles do. */
function marksStartRows({ rows, topComments = [], commented }: Table, above: string[]): boolean {
  const { cells, delimiter, width = 1 } = rows;
  const isMarkedValue = (text: string): boolean =>
    topComments.some((mark) => text.startsWith(mark)) && /^.[\p{L}\d]/u.test(text) && !/^(?:track|browser) /.test(text);
  const marked = above.filter((line) => isMarkedValue(line) && line.split(delimiter).length === width);
  if (cells.length === 0 || marked.length === 0) return cells.length === 0;
  if (marked.length > 1 && marked.at(-2) === above.at(-2)) return true;
  return (
    cells.some((row) => row.length === width && isMarkedValue(row[0])) ||
    (marked.at(-1) === above.at(-1) && (!commented || judge([commented.with(0, ''), ...cells], 0) === 'data'))
  );
}

function findRows(text: TableText, clues: Clues, sure: boolean): Table | undefined {
  const { head, from } = text;
  const under = (delimiter: string): Table => ({ rows: readRows(text, delimiter), clear: true });
  const given = clues.options.delimiter ?? findSepLine(head.bytes)?.delimiter;
  if (given !== undefined) return under(parseDelimiter(given));
  if (isGenomeTable(head)) return { rows: readRows({ ...text, quote: text.quote ?? 'none' }, '\t'), clear: true };
  // Colons part the fields of /etc/passwd, but also a time, so it takes a key that the lines have no word for.
  const { lines } = clues.sample;
  const wantsCell =
    clues.fields.some((field) => Number(field) > 1) &&
    2 * lines.filter((line) => /\s/.test(line)).length < lines.length;
  const common = guessDelimiter(text);
  const colon = wantsCell && !common?.clear ? guessDelimiter(text, [':']) : undefined;
  const candidate = colon?.clear ? colon : common;
  if (!sure) return candidate && { ...candidate, clear: candidate.clear || (wantsCell && candidate.partsMost) };

  const usual = usualDelimiter(clues);
  if (usual === '\t' && head.bytes.includes(TAB, from)) return under(usual);
  const [first, ...rest] = lines;
  // Where the comma is the decimal mark, a spreadsheet saves one column with no delimiter in sight.
  if (rest.some((line) => line.includes(',')) && !first.includes(',') && commasAreInNumbers(rest)) {
    return under(usual === ',' ? ';' : usual);
  }
  // Ragged rows or a title must not hide the delimiter, and a stray `;` in one column must not pass for it.
  return candidate && (candidate.clear || (usual === ',' && candidate.partsMost)) ? candidate : under(usual);
}

/** The header's cells. The last comment holds them, as `#CHROM` does, unless the row below it is a header. */
function headerOf(
  { rows, commented }: Table,
  { options: { header }, fields, queue, head }: Clues,
): string[] | 'either' | undefined {
  const { cells } = rows;
  // A number past the last column is a name, such as a year.
  const names = fields.filter((field) => !isPosition(field) || cells.every(({ length }) => Number(field) > length));
  if (
    commented &&
    header !== false &&
    !names.some((name) => hasName(cells.at(0) ?? [], name) && !hasName(commented, name))
  ) {
    const isProse = rows.delimiter !== '\t' && commented.slice(1).some((cell) => cell.split(' ').length > 3);
    const verdict = judge([commented, ...cells], 0);
    const isNamed = names.some((name) => hasName(commented, name));
    if (isNamed || (!isProse && verdict !== 'data' && (cells.length === 0 || judge(cells, 0) !== 'names')))
      return commented;
  }
  if (head && isGenomeTable(head) && !header) return undefined;
  const row = guessHeaderRow(rows, { header, expected: isNamedTable({ queue }), names });
  return typeof row === 'number' ? cells[row] : row;
}

/** R leaves out the name of the first column, and others that of the last, so names then do not tell which is meant. */
function namesEachColumn(columns: string[], { cells }: Rows, fields: string[]): boolean {
  const body = cells.slice(cells.indexOf(columns) + 1);
  const isOneShort =
    body.length > 1 && body.every((row) => row.length === columns.length + 1) && body.some((row) => row.at(-1));
  if (!isOneShort || columns.length < 2 || columns[0] === '') return true;
  const name = fields.find((field) => !isPosition(field) && hasName(columns, field));
  if (name === undefined) return false;
  const position = columns.findIndex((column) => hasName([column], name)) + 1;
  const message =
    `The header has one name fewer than the rows have cells, so ${quote(name)} is column ${position} or ${position + 1}. ` +
    'Name it by its position.';
  throw badOption('keys', message);
}

/** Some lines are as even as a table's rows, yet without a key nobody wants them sorted by their first cell. */
function sortsBetterWhole({ delimiter, cells }: Rows, lines: string[], hasHeader: boolean): boolean {
  const firstCells = cells.map(([first]) => first);
  if (!firstCells.some(Boolean)) return true;
  if (delimiter !== ',') return false;
  if (commasAreInNumbers(lines[0].includes(',') ? lines : lines.slice(1))) return true;
  const isProse = lines.every((line) => !/,\S|"/.test(line));
  return isProse && !hasHeader && guessType(firstCells) === 'text';
}

function headerOrRow({ input }: Head): SortError {
  const message = `The first row of ${input.listed.name} may be the names of its columns, or data.`;
  return question('header', message, { true: 'keep it on top', false: 'sort it with the rows' });
}
