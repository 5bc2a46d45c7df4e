// Says what a command acts on. Every command asks here, so that they all mean the same items.
import { type JobOptions, SortError } from '../../engine';
import { bareItem, type List, Refusal, type Span, spanOf } from './list';
import { nothingToSort, plainReader } from './plain/reader';
import type { Syntax, Target } from './reader';
import { LAYOUT_OPTIONS, type RearrangeRequest } from './request';
import { LANGUAGES } from './syntax/languages';
import { embeddedAt, syntaxReader } from './syntax/reader';
import { isOneLine, lineEnd, lineStart, trim, unquote, wholeLines } from './text';

export interface Reader extends Syntax {
  /** In document order, and apart from each other. There is at least one. */
  targets(): Promise<Target[]>;
}

const RECORD_FORMATS = /^(?:numbers|words|csv|jsonl|log|paragraphs)$/;

/** The request for the stretch of another language that holds the selections, such as a page's script, and its offset. */
export async function narrowed(request: RearrangeRequest): Promise<[RearrangeRequest, number]> {
  const language = LANGUAGES.get(request.language);
  const inner = language && (await embeddedAt(language, request));
  if (!inner) return [request, 0];
  const [from, to] = inner.span;
  const inside = (at: number): number => Math.min(Math.max(at, from), to) - from;
  const selections = request.selections.map(([start, end]): Span => [inside(start), inside(end)]);
  return [{ ...request, language: inner.language, text: request.text.slice(from, to), selections }, from];
}

export async function readerOf(request: RearrangeRequest): Promise<Reader> {
  const language = LANGUAGES.get(request.language);
  const syntax = await (language ? syntaxReader(language, request) : plainReader(request));
  return { ...syntax, targets: async () => apart(await findTargets(syntax, request)) };
}

async function findTargets(syntax: Syntax, request: RearrangeRequest): Promise<Target[]> {
  const { text, byColumn, way } = request;
  if (!/\S/.test(text)) throw nothingToSort(0);
  if (request.options.array !== undefined) {
    throw new SortError('bad-option', 'In place, the caret or the selection says which array is meant.', {
      option: 'array',
    });
  }
  if (byColumn) return [await byKeyColumn(syntax, request)];
  const selected = request.selections.filter(([start, end]) => end > start);
  // A format that the caller gave says what the items are. One from the settings may be meant for other files.
  const given = <Name extends keyof JobOptions>(name: Name): JobOptions[Name] =>
    request.saved?.includes(name) ? undefined : request.options[name];
  const format = given('format');
  const areRecords = RECORD_FORMATS.test(format ?? '') || LAYOUT_OPTIONS.some((name) => given(name) !== undefined);
  const areBlocks = selected.every((span) => !isOneLine(text, span));
  const areLines = way === 'lines' || (format === 'lines' && areBlocks);
  if (areLines || (syntax.breaks && areRecords && areBlocks)) {
    return blocksOf(text, selected).map((span) => ({ span, areLines }));
  }

  if (selected.length > 1 && selected.every((span) => isOneLine(text, span))) {
    const lists = selected.flatMap((span) => syntax.listAt(span) ?? []);
    if (lists.length === selected.length) return lists;
    const values = { noun: 'value', items: selected.map((span) => bareItem(span, unquote(text.slice(...span)))) };
    return [(await wholeItems(syntax, selected, request)) ?? values];
  }
  const targets: Target[] = [];
  for (const span of selected.length > 0 ? joined(text, selected) : request.selections) {
    targets.push(await syntax.targetAt(span));
  }
  return targets;
}

/** The items of one list, if each fragment is just one of them. They then keep their separators and their ties. */
async function wholeItems(
  syntax: Syntax,
  fragments: Span[],
  { text, options }: RearrangeRequest,
): Promise<List | undefined> {
  const spans = fragments.map((span) => trim(text, span));
  let target: Target;
  try {
    target = await syntax.targetAt([spans[0][0], spans[spans.length - 1][1]]);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
  if (!('items' in target)) return undefined;
  const endOf = new Map(spans);
  const items = target.items.filter(({ prefix, start, end, tailEnd }) => {
    const selectedEnd = endOf.get(prefix) ?? endOf.get(start) ?? -1;
    return end <= selectedEnd && selectedEnd <= tailEnd;
  });
  if (items.length < spans.length) return undefined;
  if (items.length === target.items.length) return target;
  // The items between them are gaps now, which a place that goes would take along.
  return options.unique ? undefined : { ...target, items, survives: undefined };
}

/** Selections of several lines that share a line are one. */
function joined(text: string, selections: Span[]): Span[] {
  const result: Span[] = [];
  const extent = (span: Span): Span => (isOneLine(text, span) ? span : wholeLines(text, span));
  for (const [start, end] of selections) {
    const last = result.at(-1);
    if (last && extent([start, end])[0] < extent(last)[1]) last[1] = end;
    else result.push([start, end]);
  }
  return result;
}

function blocksOf(text: string, selected: Span[]): Span[] {
  return joined(text, selected.length > 0 ? selected : [[0, text.length]]).map((span) => wholeLines(text, span));
}

/** The items that a column selection runs through, each with its part of the column as its key. */
async function byKeyColumn(syntax: Syntax, { text, selections }: RearrangeRequest): Promise<List> {
  const keys = selections.map(([start, end]) => unquote(text.slice(start, end > start ? end : lineEnd(text, start))));
  const lines = selections.map(([start]): Span => [lineStart(text, start), lineEnd(text, start)]);
  const target = await syntax.targetAt([lines[0][0], lines[lines.length - 1][1]]);
  if (!('items' in target)) return { noun: 'line', items: lines.map((line, index) => bareItem(line, keys[index])) };

  // An item's key is in the first of its lines that is selected. One with none stays out of the sort.
  let next = 0;
  const items = target.items.map((item) => {
    while (next < lines.length && trim(text, lines[next])[1] <= item.start) next++;
    const isSelected = next < lines.length && lines[next][0] < item.end;
    return isSelected ? { ...item, key: keys[next] } : { ...item, fixed: 'lines outside the column stay in place' };
  });
  return { ...target, items };
}

/** Two carets in one list mean it once. */
function apart(targets: Target[]): Target[] {
  const extent = (target: Target): Span => ('items' in target ? spanOf(target) : target.span);
  return targets
    .toSorted((a, b) => extent(a)[0] - extent(b)[0])
    .filter((target, index, sorted) => {
      if (index === 0) return true;
      const [before, own] = [extent(sorted[index - 1]), extent(target)];
      if (before[0] === own[0] && before[1] === own[1]) return false;
      if (own[0] < before[1]) throw new Refusal('Two of these lists overlap. Sort them one after the other.', own[0]);
      return true;
    });
}
