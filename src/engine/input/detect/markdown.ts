import { PIPE } from '../../base/ascii';
import { decodeUtf8 } from '../../base/bytes';
import { badOption } from '../../base/errors';
import { isRule, markdownCells } from '../../records/formats/markdown';
import type { Head } from '../head';
import { withoutCompression } from '../sources/compression';
import { type Detector, Evidence } from './detector';
import { tableFields } from './fields';
import { hasName } from './header';

/** A name may be bold, italic or code. */
const EMPHASIS = /^([*_`]+)(.+?)\1$/;
const LOOK_BYTES = 2 ** 20;
const ENDING = /\.(?:md|markdown)$/i;

export const markdownDetector: Detector = {
  format: 'markdown',
  label: 'sort the rows of its table, and leave the text around it',

  evidence({ head, options, fields }) {
    const table = head && options.header !== false && findTable(head);
    if (!table) return Evidence.none;
    const isNamed = fields.some((field) => hasName(table.columns, field));
    // Far down in some other text, a table may be a mere quotation.
    return table.linesAbove < 10 || isNamed || ENDING.test(withoutCompression(head.input.listed.name))
      ? Evidence.certain
      : Evidence.possible;
  },

  propose({ head, options, sample }) {
    const columns = head && findTable(head)?.columns;
    if (columns && options.header === false) {
      throw badOption('header', 'A Markdown table with a rule has a header above it.');
    }
    // Rows that were picked out of a table have neither header nor rule.
    if (!columns && (options.header || !sample.lines.every((line) => line.includes('|')))) {
      const message = 'There is no Markdown table: a row of names, and under it a rule such as | --- | --- |.';
      throw badOption('format', message);
    }
    const width = columns ? 0 : Math.max(0, ...sample.lines.map((line) => markdownCells(line).length));
    return {
      layout: { format: 'markdown', header: columns !== undefined, ...(columns && { columns }) },
      defaultField: '1',
      respell: (field) =>
        hasName(columns ?? [], field)
          ? undefined
          : columns?.find((column) => hasName([column.replace(EMPHASIS, '$2')], field)),
      fields: () => ({ known: tableFields(columns ?? [], width) }),
    };
  },
};

/** The first line with bars that has a rule under it, with as many cells. */
function findTable({ bytes }: Head): { columns: string[]; linesAbove: number } | undefined {
  if (!bytes.includes(PIPE)) return undefined;
  const lines = decodeUtf8(bytes.subarray(0, LOOK_BYTES)).split(/\r\n?|\n/);
  const rule = lines.findIndex(
    (line, i) =>
      i > 0 &&
      isRule(line) &&
      lines[i - 1].includes('|') &&
      !isRule(lines[i - 1]) &&
      markdownCells(line.replaceAll('+', '|')).length === markdownCells(lines[i - 1]).length,
  );
  return rule < 0 ? undefined : { columns: markdownCells(lines[rule - 1]), linesAbove: rule - 1 };
}
