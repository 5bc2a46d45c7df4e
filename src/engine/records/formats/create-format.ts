import type { Column } from '../../base/bytes';
import { SortError } from '../../base/errors';
import type { FormatName } from '../../base/format-names';
import type { InputSchema } from '../../base/input-schema';
import { MAX_RECORD_BYTES } from '../../base/limits';
import { Csv } from './csv';
import type { Format } from './format';
import { json } from './json';
import { jsonl } from './jsonl';
import { lines } from './lines';
import { log } from './log';
import { numbers, tentativeNumbers } from './numbers';
import { paragraphs } from './paragraphs';

export type Layout = Pick<InputSchema, 'format' | 'delimiter' | 'tentative' | 'blankRows'>;

const FORMATS: Record<FormatName, (layout: Layout) => Format> = {
  numbers: ({ tentative }) => (tentative ? tentativeNumbers : numbers),
  lines: () => lines,
  csv: ({ delimiter, blankRows }) => new Csv(delimiter, blankRows),
  json: () => json,
  jsonl: () => jsonl,
  log: () => log,
  paragraphs: () => paragraphs,
};

/** The format of a reading, with the limit on a record's size enforced. */
export function createFormat(layout: Layout): Format {
  const format = FORMATS[layout.format](layout);
  return {
    blankLineBetween: format.blankLineBetween,
    cut: (bytes, from, to, newline) => format.cut(bytes, from, to, newline),
    recordsEnd: format.recordsEnd?.bind(format),
    locator: (field) => format.locator(field),
    scan(records, from, to, newline) {
      const first = records.count;
      const lineEnds = format.scan(records, from, to, newline);
      if (to - from > MAX_RECORD_BYTES) refuseLongRecords(records, first);
      return lineEnds;
    },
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
