import type { FormatName } from '../base/format-names';
import type { InputSchema } from '../base/input-schema';
import type { Key } from '../base/key';
import { formatKeySpec, specOf } from '../base/key-spec';
import type { JobOptions } from '../base/options';
import { isCollated } from '../records/keys/types';

const FORMAT_LABELS: Record<FormatName, string> = {
  numbers: 'numbers',
  lines: 'lines',
  words: 'words',
  csv: 'CSV',
  markdown: 'a Markdown table',
  json: 'JSON',
  jsonl: 'JSON Lines',
  log: 'log entries',
  paragraphs: 'paragraphs',
};

const DATE_ORDER_LABELS = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

/** Every guess in one line: "Read as CSV, `;`, header, key `price` as number". */
export function describeReading(reading: InputSchema): string {
  const { format, array, delimiter, quote, comment, topComments, header, encoding, keys, keyless } = reading;
  const facts = [FORMAT_LABELS[format]];
  if (array?.length) facts.push(`array \`${array.join('.')}\``);
  if (delimiter !== undefined) facts.push(delimiter === '\t' ? 'tab' : `\`${delimiter}\``);
  if (quote === 'none' || quote === 'backslash')
    facts.push(quote === 'none' ? 'quotes as text' : 'quotes after a backslash');
  if (comment !== undefined) facts.push(`comments after \`${comment}\``);
  else if (topComments) facts.push('comments on top');
  if (header !== undefined) facts.push(header ? 'header' : 'no header');
  if (reading.footer) facts.push('footer');
  if (encoding !== undefined) facts.push(encoding);
  const isRowOfNumbers = keyless && keys.length > 1 && keys.every(({ type }) => type === 'number');
  facts.push(isRowOfNumbers ? `by their first ${keys.length} numbers` : keys.map(describeKey).join(', then '));
  return `Read as ${facts.join(', ')}`;
}

function describeKey({ field, type, descending, spelling }: Key): string {
  const details = [
    spelling.args?.join(', '),
    spelling.decimal === ',' && 'decimal comma',
    spelling.labelled && 'leading number',
    spelling.metric && '1 MB = 1,000,000',
    spelling.dateOrder && DATE_ORDER_LABELS[spelling.dateOrder],
    spelling.firstYear && `two-digit years from ${spelling.firstYear} to ${spelling.firstYear + 99}`,
    (spelling.spansNewYear ?? (spelling.firstMonth ?? 0) > 9) && 'January after December',
    spelling.zone && `in ${spelling.zone} unless a zone is named`,
    spelling.yearless && spelling.nearMonth && `stamps without a year near ${spelling.nearMonth}`,
    spelling.minutesFirst && 'minutes:seconds',
    isCollated({ type }) && spelling.locale,
    descending && 'descending',
  ].filter(Boolean);
  const subject = field.position === undefined && !field.path ? 'whole record' : `key \`${field.name}\``;
  return `${subject} as ${type}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

/** The options that pin the guesses. Lay them over the job's own, whose `locale` still applies. */
export function readingOptions(reading: InputSchema): JobOptions {
  const { format, array, keys, hashField, delimiter, quote, header, encoding } = reading;
  // Once the format is given, only a table's comments are guessed.
  const comment = reading.comment ?? (format === 'lines' ? reading.topComments?.[0] : undefined);
  return {
    format,
    keys: keys.map((key) => formatKeySpec(specOf(key))),
    ...(array?.length && { array: array.join('.') }),
    ...(hashField && { hashField: hashField.name }),
    ...(delimiter !== undefined && { delimiter: delimiter === '\t' ? 'tab' : delimiter }),
    ...(quote && quote !== 'double' && { quote }),
    ...(comment !== undefined && { comment }),
    ...(header !== undefined && { header }),
    ...(encoding !== undefined && { encoding }),
    ...(reading.eol === '\0' && { zeroTerminated: true }),
  };
}
