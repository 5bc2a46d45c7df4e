import type { JobOptions, Report } from '../../engine';
import { type OrderedRecords, orderItems, orderRecords } from '../../engine/text';
import { platform } from '../platform';
import { cutInlineList, type InlineList } from './inline-list';
import { cutLineList, joinLineList, type LineList } from './line-list';
import { type Passage, readTable, type Table, withHeader } from './table';

export interface RearrangeRequest {
  /** The document's. Its ending counts like a file's. */
  name: string;
  /** The document's first lines, which tell whether it is a table. */
  head: string;
  eol: string;
  passages: Passage[];
  options: JobOptions;
}

/** What a report can say of a sort that writes no parts. */
export type InPlaceReport = Pick<Report, 'version' | 'totallyOrdered' | 'boundaries' | 'parts' | 'records' | 'summary'>;

export interface Rearranged {
  /** One for each passage. Null where it is in order already. */
  texts: (string | null)[];
  report: InPlaceReport;
}

interface Sorted {
  texts: string[];
  ordered?: OrderedRecords;
}

/** Cuts passages into items and gaps, and puts the items back between the same gaps in the engine's order. */
export async function rearrange(request: RearrangeRequest): Promise<Rearranged> {
  const { name, head, passages, options } = request;
  const table = await readTable(name, head, options);
  const sorted: Sorted[] = [];
  if (areFragments(passages, table)) {
    sorted.push(await tradePlaces(request));
  } else {
    for (const passage of passages) sorted.push(await sortPassage(passage, table, request));
  }
  return {
    texts: sorted.flatMap(({ texts }) => texts).map((text, index) => (text === passages[index].text ? null : text)),
    report: reportOn(sorted.flatMap(({ ordered }) => ordered ?? [])),
  };
}

const isOneLine = ({ text }: Passage): boolean => !text.includes('\n');

/** A table's row is no list: its cells belong to their columns. */
function inlineListOf(passage: Passage, table: Table | undefined): InlineList | undefined {
  return table?.isCertain && passage.wholeLines ? undefined : cutInlineList(passage.text);
}

/** Several one-line selections trade places, unless each is plainly a list of its own. */
function areFragments(passages: Passage[], table: Table | undefined): boolean {
  const isList = (passage: Passage): boolean => {
    const kind = inlineListOf(passage, table)?.kind;
    return kind === 'marks' || (kind === 'blanks' && /^[\d\s.+-]+$/.test(passage.text));
  };
  return passages.length > 1 && passages.every(isOneLine) && !passages.every(isList);
}

async function tradePlaces({ name, passages, options }: RearrangeRequest): Promise<Sorted> {
  const fragments = passages.map(({ text }) => text);
  const ordered = await orderItems(name, fragments, options, (index) => passages[index].firstLine, platform);
  // The places that `unique` leaves over are emptied.
  return { texts: fragments.map((_, place) => fragments[ordered.order[place]] ?? ''), ordered };
}

async function sortPassage(passage: Passage, table: Table | undefined, request: RearrangeRequest): Promise<Sorted> {
  if (isOneLine(passage)) {
    const list = inlineListOf(passage, table);
    return list ? sortInlineList(passage, list, request) : { texts: [passage.text] };
  }
  const { format = 'lines' } = request.options;
  const mayBeList = (format === 'lines' || format === 'auto') && !table?.isCertain && /[,;]/.test(passage.text);
  const list = mayBeList ? cutLineList(passage.text.split(request.eol)) : undefined;
  return list ? sortLineList(passage, list, request) : sortRecords(passage, table, request);
}

async function sortInlineList(
  { text, firstLine }: Passage,
  list: InlineList,
  request: RearrangeRequest,
): Promise<Sorted> {
  const items = list.items.map(([start, end]) => text.slice(start, end));
  const ordered = await orderItems(request.name, items, request.options, () => firstLine, platform);
  const places = { start: list.items.map(([start]) => start), end: list.items.map(([, end]) => end) };
  return { texts: [refill(text, places, ordered.order)], ordered };
}

async function sortLineList({ firstLine }: Passage, list: LineList, request: RearrangeRequest): Promise<Sorted> {
  const { name, options, eol } = request;
  // A comment would spoil a number, but elements whose comments differ are no duplicates.
  const keys = list.elements.map(({ comments, lines, tail }) =>
    options.unique ? [lines.join(' ') + tail, ...comments].join(' ') : lines.join(' '),
  );
  const ordered = await orderItems(
    name,
    keys,
    options,
    (index) => firstLine + list.elements[index].firstLine,
    platform,
  );
  return { texts: [joinLineList(list, ordered.order).join(eol)], ordered };
}

async function sortRecords(passage: Passage, table: Table | undefined, request: RearrangeRequest): Promise<Sorted> {
  const { name, options, eol } = request;
  const { text, firstLine, pinned } = withHeader(passage, table);
  const ordered = await orderRecords(
    { kind: 'text', name, text: text + eol, firstLine },
    { ...options, ...pinned },
    platform,
  );
  return { texts: [refill(text, ordered, ordered.order).slice(text.length - passage.text.length)], ordered };
}

/** Fills the items' places in `order`. Places left over go, each with the gap before it. */
function refill(text: string, { start, end }: Record<'start' | 'end', ArrayLike<number>>, order: Int32Array): string {
  if (start.length === 0) return text;
  const pieces: string[] = [];
  order.forEach((item, place) => {
    pieces.push(text.slice(place === 0 ? 0 : end[place - 1], start[place]), text.slice(start[item], end[item]));
  });
  return pieces.join('') + text.slice(end[end.length - 1]);
}

function reportOn(sorts: OrderedRecords[]): InPlaceReport {
  const sum = (count: (sort: OrderedRecords) => number): number => sorts.reduce((all, sort) => all + count(sort), 0);
  const read = sum(({ start }) => start.length);
  const written = sum(({ order }) => order.length);
  const unreadableKeys = sum((sort) => sort.unreadableKeys);
  return {
    version: 1,
    totallyOrdered: true,
    boundaries: [],
    parts: [],
    records: { read, written, skipped: 0, duplicates: read - written, unreadableKeys },
    summary: [...new Set(sorts.map(({ summary }) => summary))].join(' '),
  };
}
