// What Sort By… shows before it sorts.
import type { Input, InputSchema, JobOptions, KeyTypeName } from '../../engine';
import { type ColumnPreview, orderItems, orderRecords, previewColumns } from '../../engine/text';
import { platform } from '../platform';
import { howMany, type List } from './list';
import { columnOf, fieldNames, orderList, TEXT_TYPE } from './order';
import { DATA_LANGUAGE } from './plain/dialects';
import { refused } from './rearrange';
import { headOf, inputOf, RECORD_NOUNS, type Records, rearrangeRecords, UNSORTED } from './records';
import type { RearrangeRequest, Refused } from './request';
import { narrowed, readerOf } from './targets';
import { isOneLine, lineStart } from './text';

export interface Survey {
  /** Such as "7 imports". */
  what: string;
  columns: ColumnPreview[];
  /** Only for records, which a job reads the same way. */
  reading?: InputSchema;
  /** The options under which a job finds the same items, if it can. It knows nothing of syntax and children. */
  jobOptions?: JobOptions;
}

const SAMPLED_ITEMS = 100;
const MAX_COLUMNS = 100;
const MAX_WORDS = 12;

/** What Sort in Place would act on, and the fields that it could go by. */
export async function survey(whole: RearrangeRequest): Promise<Survey | Refused> {
  const [request, offset] = await narrowed(whole);
  try {
    const targets = await (await readerOf(request)).targets();
    const [first] = targets;
    const found = 'items' in first ? await surveyList(first, request) : await surveyRecords(first, request);
    const more = targets.length > 1 ? ` and ${howMany(targets.length - 1, 'more list')}` : '';
    return { ...found, what: found.what + more };
  } catch (error) {
    return refused(error, whole.text, offset);
  }
}

function jobOptionsFor(
  { noun, items }: List,
  { language, text, selections }: RearrangeRequest,
): JobOptions | undefined {
  const isRootArray =
    /^\s*\[\s*$/.test(text.slice(0, items[0].lead)) && /^\s*\]\s*$/.test(text.slice(items[items.length - 1].tailEnd));
  if (language === 'json' && isRootArray && selections.every(([start, end]) => start === end))
    return { format: 'json' };
  if (!DATA_LANGUAGE.test(language)) return undefined;
  if (noun === 'value' || isOneLine(text, [items[0].start, items[items.length - 1].end])) return {};
  const areLines = items.every(({ lead, start, end, tailEnd }) => lead === start && end === tailEnd);
  return noun === 'line' && areLines && items[0].start === lineStart(text, items[0].start)
    ? { format: 'lines' }
    : undefined;
}

async function surveyList(list: List, request: RearrangeRequest): Promise<Survey> {
  const { name, options } = request;
  const sample = { ...list, items: list.items.slice(0, SAMPLED_ITEMS) };
  const words = Math.min(MAX_WORDS, ...sample.items.map(({ key }) => key.split(/\s+/).length));
  const named = fieldNames(sample.items).slice(0, MAX_COLUMNS);
  const fields = named.length > 0 || words < 2 ? named : Array.from({ length: words }, (_, at) => `${at + 1}`);

  const columns: ColumnPreview[] = [];
  // A row has no name apart from its cells, nor an object apart from its fields.
  const areObjects = named.length > 0 && sample.items.every(({ start }) => request.text[start] === '{');
  for (const field of areObjects || (list.noun === 'row' && fields.length > 0) ? fields : ['0', ...fields]) {
    const values = columnOf(sample, field);
    // Of the types that are guessed, only numbers and dates can read two ways. The sort itself will ask.
    const type = await orderItems(
      name,
      values,
      { locale: options.locale ?? 'en-US' },
      () => 1,
      platform,
      TEXT_TYPE,
    ).then(
      ({ reading }) => reading.keys[0].type,
      (): KeyTypeName => 'date',
    );
    columns.push({ field, type, samples: [...new Set(values.filter(Boolean))].slice(0, 5) });
  }
  return { what: howMany(list.items.length, list.noun), columns, jobOptions: jobOptionsFor(list, request) };
}

/** Without a key, JSON lines in a file of another ending pass for plain lines. Here their fields are wanted. */
export async function columnsOf(sample: Input[], options: JobOptions): ReturnType<typeof previewColumns> {
  const found = await previewColumns(sample, options, platform);
  const lines = found.columns.find(({ field }) => field === '0')?.samples ?? [];
  const isJson = lines.length > 0 && lines.every((line) => /^\s*\{\s*".*\}\s*$/s.test(line));
  return isJson && !options.format ? previewColumns(sample, { ...options, format: 'jsonl' }, platform) : found;
}

async function surveyRecords(records: Records, request: RearrangeRequest): Promise<Survey> {
  const { input, options } = inputOf(records, request);
  const found = await orderRecords(input, { ...options, ...UNSORTED }, platform);
  const { format } = found.reading;
  const head = [{ ...input, text: headOf(input.text) }];
  const areJson = format === 'lines' && input.text.trimStart().startsWith('{');
  const { reading, columns } = await columnsOf(head, areJson ? options : { ...options, format });
  return {
    what: howMany(found.start.length, RECORD_NOUNS[format] ?? 'line'),
    columns: columns.map((column) => (column.type === 'text' ? { ...column, type: TEXT_TYPE } : column)),
    reading,
    jobOptions: {},
  };
}

/** The first items in the order that the request would give, as far as one line shows them. */
export async function firstResults(whole: RearrangeRequest, count: number): Promise<string[]> {
  const [request] = await narrowed(whole);
  const [target] = await (await readerOf(request)).targets();
  if ('items' in target) {
    const { order } = await orderList(target, request);
    const bodies = order.slice(0, count).map((item) => target.items[item]);
    return bodies.map(({ start, end }) => request.text.slice(start, Math.min(end, start + 200)));
  }
  return (await rearrangeRecords(target, request)).first(count);
}
