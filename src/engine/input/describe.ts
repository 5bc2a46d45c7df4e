import type { FormatName } from '../base/format-names';
import type { InputSchema } from '../base/input-schema';
import type { Key } from '../base/key';
import { formatKeySpec } from '../base/key-spec';
import type { JobOptions } from '../base/options';
import { isCollated } from '../records/keys/types';

const FORMAT_LABELS: Record<FormatName, string> = {
  numbers: 'numbers',
  lines: 'lines',
  csv: 'CSV',
  json: 'JSON',
  jsonl: 'JSON Lines',
  log: 'log entries',
  paragraphs: 'paragraphs',
};

const DATE_ORDER_LABELS = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

/** Every guess in one line: "Read as CSV, `;`, header, key `price` as number". */
export function describeReading({ format, array, delimiter, header, encoding, keys, keyless }: InputSchema): string {
  const facts = [FORMAT_LABELS[format]];
  if (array?.length) facts.push(`array \`${array.join('.')}\``);
  if (delimiter !== undefined) facts.push(delimiter === '\t' ? 'tab' : `\`${delimiter}\``);
  if (header !== undefined) facts.push(header ? 'header' : 'no header');
  if (encoding !== undefined) facts.push(encoding);
  const isRowOfNumbers = keyless && keys.length > 1 && keys.every(({ type }) => type === 'number');
  facts.push(isRowOfNumbers ? `by their first ${keys.length} numbers` : keys.map(describeKey).join(', then '));
  return `Read as ${facts.join(', ')}`;
}

function describeKey({ field, type, descending, spelling }: Key): string {
  const details = [
    spelling.decimal === ',' && 'decimal comma',
    spelling.labelled && 'leading number',
    spelling.metric && '1 MB = 1,000,000',
    spelling.dateOrder && DATE_ORDER_LABELS[spelling.dateOrder],
    spelling.spansNewYear && 'January after December',
    spelling.yearless && spelling.nearMonth && `stamps without a year near ${spelling.nearMonth}`,
    spelling.minutesFirst && 'minutes:seconds',
    isCollated({ type }) && spelling.locale,
    descending && 'descending',
  ].filter(Boolean);
  const subject = field.position === undefined && !field.path ? 'whole record' : `key \`${field.name}\``;
  return `${subject} as ${type}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

/** The options that pin the guesses. Lay them over the job's own, whose `locale` still applies. */
export function readingOptions({
  format,
  array,
  keys,
  hashField,
  delimiter,
  header,
  encoding,
}: InputSchema): JobOptions {
  return {
    format,
    keys: keys.map(({ field, type, descending }) => formatKeySpec({ field: field.name, type, descending })),
    ...(array?.length && { array: array.join('.') }),
    ...(hashField && { hashField: hashField.name }),
    ...(delimiter !== undefined && { delimiter: delimiter === '\t' ? 'tab' : delimiter }),
    ...(header !== undefined && { header }),
    ...(encoding !== undefined && { encoding }),
  };
}
