import type { Column } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { FormatName } from '../../base/format-names';
import type { InputSchema } from '../../base/input-schema';
import { MAX_RECORD_BYTES } from '../../base/limits';
import { alignedLocator } from './aligned';
import { linesBelowComments, withComments } from './comments';
import { withCounts } from './counts';
import { Csv } from './csv';
import { Delimiter } from './delimiter';
import { withFooter } from './footer';
import { type Format, wholeRecord } from './format';
import { json, jsonl } from './json';
import { lines } from './lines';
import { Log } from './log';
import { markdown } from './markdown';
import { tentativeNumbers, tentativeRows } from './numbers';
import { paragraphs } from './paragraphs';
import { locatorOf } from './record-parts';
import { tentativeTable } from './tentative-table';
import { words } from './words';

export type Layout = Omit<InputSchema, 'keys' | 'preambleLines' | 'bom' | 'eol'>;

const FORMATS: Record<FormatName, (layout: Layout) => Format> = {
  numbers: ({ tentative }) => (tentative ? tentativeNumbers : words),
  words: () => words,
  lines: (layout) => (layout.footer ? withFooter(linesOf(layout)) : linesOf(layout)),
  csv: (layout) => (layout.tentative ? tentativeTable(layout) : new Csv(layout)),
  markdown: () => markdown,
  json: () => json,
  jsonl: () => jsonl,
  log: ({ stamps }) => new Log(stamps),
  paragraphs: () => paragraphs,
};

/** The format of a reading, with the limit on a record's size enforced. */
export function createFormat(layout: Layout): Format {
  const rows = withRecordParts(FORMATS[layout.format](layout), layout);
  const own = layout.comment === undefined ? rows : withComments(rows, layout.comment);
  const format = layout.counted ? withCounts(own, layout.delimiter) : own;
  return {
    ...format,
    scan(records, from, to, newline, log) {
      const first = records.count;
      const lineEnds = format.scan(records, from, to, newline, log);
      if (to - from > MAX_RECORD_BYTES) refuseLongRecords(records, first);
      return lineEnds;
    },
  };
}

function linesOf({ delimiter, cellStarts, tentative, topComments }: Layout): Format {
  if (delimiter !== undefined) {
    const cells = new Delimiter(delimiter);
    return {
      ...lines,
      locator: ({ position }) => (position ? cells.locator(position) : wholeRecord),
      width: (bytes, start, end) => cells.width(bytes, start, end),
    };
  }
  if (tentative?.width) return tentativeRows(tentative.width);
  const rows = tentative && topComments ? linesBelowComments : lines;
  return cellStarts
    ? { ...rows, locator: ({ position }) => (position ? alignedLocator(cellStarts, position) : wholeRecord) }
    : rows;
}

/** Lets keys describe a part of the format's records, as `-1` and `@9-15` do. The result can be spread. */
function withRecordParts(format: Format, { delimiter }: Layout): Format {
  return {
    blankLineBetween: format.blankLineBetween,
    cut: format.cut.bind(format),
    scan: format.scan.bind(format),
    recordsEnd: format.recordsEnd?.bind(format),
    locator: (field) => locatorOf(format, field, delimiter),
  };
}

function refuseLongRecords({ start, end, count }: Column, first: number): void {
  for (let i = first; i < count; i++) {
    if (end[i] - start[i] <= MAX_RECORD_BYTES) continue;
    const message = `This record is longer than the limit of ${MAX_RECORD_BYTES / 2 ** 20} MiB. Split it, or check the format.`;
    throw new SortError('limit', message, { offset: start[i] });
  }
}

/** What stands between two records of the output, after the line end that the first one has in most formats. */
export function separatorOf(reading: InputSchema): string {
  return reading.separator ?? (createFormat(reading).blankLineBetween ? reading.eol : '');
}

/** What follows a record in the output, unless it is the last. */
export function recordEndOf(reading: InputSchema): string {
  return reading.separator ?? reading.eol + separatorOf(reading);
}
