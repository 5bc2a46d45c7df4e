// Lines, rows and log entries, which the engine finds by itself as it does in a file.
import { formatKeySpec, type JobOptions, SortError } from '../../engine';
import { type OrderedRecords, orderRecords, previewColumns } from '../../engine/text';
import { platform } from '../platform';
import type { Span } from './list';
import { keysOf, type Ordered, orderWithoutKeys, repeatsAmong, repeatsGoByKeys, TEXT_TYPE, usesKeys } from './order';
import type { RearrangeRequest } from './request';
import { type Table, withHeader } from './table';
import { eolOf, lineNumber } from './text';

export interface Records {
  /** Whole lines, without the last line end. */
  span: Span;
  table?: Table;
  /** They are lines, whatever they look like. */
  areLines?: boolean;
}

/** How much of a text shows what its records are. */
export const HEAD_CHARACTERS = 32 * 1024;

export const RECORD_NOUNS: Partial<Record<string, string>> = {
  csv: 'row',
  json: 'element',
  log: 'entry',
  numbers: 'number',
  markdown: 'row',
  paragraphs: 'paragraph',
  words: 'word',
};

/** The options under which the engine only has to find the records. */
export const UNSORTED: JobOptions = {
  keys: ['0:text'],
  unique: false,
  keep: undefined,
  shuffle: undefined,
  seed: undefined,
  count: undefined,
  top: undefined,
};

export function headOf(text: string): string {
  return text.slice(0, text.indexOf('\n', HEAD_CHARACTERS) + 1 || undefined);
}

/** The engine's input, which starts with the table's header if the span does not. */
export function inputOf(
  { span, table, areLines }: Records,
  { name, text, options }: RearrangeRequest,
): { input: { kind: 'text'; name: string; text: string; firstLine: number }; options: JobOptions } {
  const passage = { text: text.slice(...span), firstLine: lineNumber(text, span[0]), wholeLines: true };
  const { pinned, firstLine, text: headed } = withHeader(passage, table);
  return {
    input: { kind: 'text', name, text: headed + eolOf(text), firstLine },
    options: { ...options, ...pinned, ...(areLines && { format: 'lines' }) },
  };
}

export async function rearrangeRecords(
  records: Records,
  request: RearrangeRequest,
): Promise<Ordered & { text: string; count: number; noun: string; first: (count: number) => string[] }> {
  const { input, options } = inputOf(records, request);
  const byKeys = usesKeys(request) && repeatsGoByKeys(request);
  const sorting = usesKeys(request)
    ? { ...(await keyOptions(input, options, request)), unique: byKeys && options.unique }
    : UNSORTED;
  const found = await orderRecords(input, { ...options, ...sorting, keep: undefined }, platform, TEXT_TYPE);
  let order = usesKeys(request) ? Array.from(found.order) : Array.from(found.start, (_, index) => index);
  if (options.unique && !byKeys) order = withoutRepeats(input.text, found, order, options);
  if (options.unique && byKeys && options.keep === 'last') {
    const all = await orderRecords(
      input,
      { ...options, ...sorting, unique: false, keep: undefined },
      platform,
      TEXT_TYPE,
    );
    order = lastOfEach(all, new Set(order));
  }
  order = orderWithoutKeys(order, request);

  const text = input.text.slice(0, -eolOf(request.text).length);
  const headerLength = text.length - (records.span[1] - records.span[0]);
  return {
    text: refillRecords(text, found, order).slice(headerLength),
    count: found.start.length,
    noun: RECORD_NOUNS[found.reading.format] ?? 'line',
    first: (count) => order.slice(0, count).map((record) => text.slice(found.start[record], found.end[record])),
    order,
    unreadableKeys: found.unreadableKeys,
    summary: usesKeys(request) ? found.summary : '',
  };
}

/** To turn round the engine's own key, which depends on the format, it must be named. */
async function keyOptions(
  input: ReturnType<typeof inputOf>['input'],
  options: JobOptions,
  request: RearrangeRequest,
): Promise<JobOptions> {
  if (request.order !== 'descending') return {};
  if (options.keys?.length) return { keys: keysOf(request).map(formatKeySpec) };
  const { reading } = await previewColumns([{ ...input, text: headOf(input.text) }], options, platform);
  if (reading.format === 'numbers') return { keys: ['0:desc'] };
  return { format: reading.format, keys: keysOf(request, reading.keys[0].field.name).map(formatKeySpec) };
}

/** In sorted order, the last of equal keys stands before the next of the `firsts`. */
function lastOfEach({ order, reading }: OrderedRecords, firsts: Set<number>): number[] {
  // Under a guessed type only the same spelling repeats, and other spellings may stand in between.
  if (reading.keys.some(({ guessed, type }) => guessed && type !== TEXT_TYPE)) {
    throw new SortError('bad-option', 'To keep the last of equal keys in place, give each key its type.', {
      option: 'keys',
    });
  }
  return Array.from(order).filter((_, at) => at === order.length - 1 || firsts.has(order[at + 1]));
}

function withoutRepeats(text: string, { start, end }: OrderedRecords, order: number[], { keep }: JobOptions): number[] {
  const repeats = repeatsAmong(
    Array.from(start, (from, record) => text.slice(from, end[record])),
    keep === 'last',
  );
  return order.filter((record) => !repeats.has(record));
}

/** Fills the records' places in `order`. Places left over go, each with the gap before it. */
function refillRecords(text: string, { start, end }: OrderedRecords, order: number[]): string {
  if (start.length === 0) return text;
  const pieces = order.map(
    (record, place) =>
      text.slice(place === 0 ? 0 : end[place - 1], start[place]) + text.slice(start[record], end[record]),
  );
  return pieces.join('') + text.slice(end[end.length - 1]);
}
