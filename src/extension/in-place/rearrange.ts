import { type JobOptions, SortError } from '../../engine';
import { type List, Refusal, type Span, spanOf } from './list';
import { type Ordered, orderList, usesKeys } from './order';
import type { Target } from './reader';
import { rearrangeRecords } from './records';
import { refill } from './refill';
import {
  type Edit,
  type InPlaceReport,
  LAYOUT_OPTIONS,
  type Rearranged,
  type RearrangeRequest,
  type Refused,
} from './request';
import { narrowed, type Reader, readerOf } from './targets';
import { lineEnd, lineNumber, lineStart, sharedEnds } from './text';

/** One target in its new order. */
interface Moved extends Ordered, Edit {
  count: number;
  noun: string;
  list?: List;
  placed?: Span[];
}

/** The saved options that describe data, and so may describe other data than this. */
const MAY_NOT_FIT: (keyof JobOptions)[] = ['keys', 'format', ...LAYOUT_OPTIONS];

/** Finds the items that the selections mean, and gives the edits that put them in order, or the reason not to. */
export async function rearrange(whole: RearrangeRequest): Promise<Rearranged | Refused> {
  const [request, offset] = await narrowed(whole);
  try {
    const result = await rearrangeWithWhatFits(request);
    const edits = result.edits.map(({ span, text }): Edit => ({ span: [offset + span[0], offset + span[1]], text }));
    return { ...result, edits };
  } catch (error) {
    return refused(error, whole.text, offset);
  }
}

async function rearrangeWithWhatFits(request: RearrangeRequest): Promise<Rearranged> {
  const { options, saved = [] } = request;
  const doubtful = MAY_NOT_FIT.filter((name) => saved.includes(name) && options[name] !== undefined);
  let unfit: typeof doubtful;
  try {
    const result = await rearrangeAsAsked(request);
    const { read, unreadableKeys } = result.report.records;
    if (!doubtful.includes('keys') || 2 * unreadableKeys <= read) return result;
    unfit = ['keys'];
  } catch (error) {
    if (!(error instanceof SortError) || !['bad-option', 'bad-input'].includes(error.code)) throw error;
    unfit = doubtful.filter((name) => name === error.failure.option);
    if (unfit.length === 0) unfit = doubtful;
    if (unfit.length === 0) throw error;
  }
  const fitting = Object.fromEntries(Object.entries(options).filter(([name]) => !unfit.some((its) => its === name)));
  const result = await rearrangeWithWhatFits({ ...request, options: fitting });
  return { ...result, unfit: [...unfit, ...result.unfit] };
}

/** A refusal as plain data. Any other error is thrown again. */
export function refused(error: unknown, text: string, offset: number): Refused {
  if (!(error instanceof Refusal)) throw error;
  return { refusal: { message: error.message, way: error.way, line: lineNumber(text, offset + error.at) } };
}

async function rearrangeAsAsked(request: RearrangeRequest): Promise<Rearranged> {
  const reader = await readerOf(request);
  const targets = await reader.targets();
  const all: Moved[] = [];
  let { text } = request;
  let edits: Edit[];

  if (request.allLevels && targets.every((target) => 'items' in target)) {
    // A level at a time, from the inside out, since a list's key may be the text of the lists inside it.
    let spans = targets.map(spanOf);
    const deepest = (await reader.levels(text, spans)).length - 1;
    for (let level = deepest; level >= 0; level--) {
      const moved = await moveAll((await reader.levels(text, spans))[level] ?? [], { ...request, text });
      spans = spans.map((span) => shifted(span, moved));
      text = await applied(text, moved, reader);
      for (const one of moved) all.push(one);
    }
    if (all.length === 0)
      throw new Refusal('Arrays keep their order here, and these hold no keys to sort.', spans[0][0]);
    edits = text === request.text ? [] : [difference(request.text, text)];
  } else {
    for (const one of await moveAll(targets, request)) all.push(one);
    edits = all.filter((moved) => moved.text !== text.slice(...moved.span)).map(({ span, text }) => ({ span, text }));
    if (edits.length > 0 && reader.breaks) await applied(text, all, reader);
  }

  const noun = all.every((moved) => moved.noun === all[0].noun) ? all[0].noun : 'item';
  return { edits, noun, report: reportOn(all, request), kept: all.find(({ kept }) => kept)?.kept, unfit: [] };
}

async function moveAll(targets: Target[], request: RearrangeRequest): Promise<Moved[]> {
  const moved: Moved[] = [];
  for (const target of targets) {
    if ('items' in target) {
      const ordered = await orderList(target, request);
      const { noun, items } = target;
      const refilled = refill(request.text, target, ordered.order);
      moved.push({ ...ordered, ...refilled, span: spanOf(target), count: items.length, noun, list: target });
    } else {
      moved.push({ ...(await rearrangeRecords(target, request)), span: target.span });
    }
  }
  return moved;
}

const growthOf = ({ span, text }: Edit): number => text.length - (span[1] - span[0]);

/** Where a span lies after edits that are inside it or apart from it. */
function shifted([start, end]: Span, edits: Edit[]): Span {
  const growthBefore = (at: number): number =>
    edits.reduce((sum, edit) => (edit.span[0] < at ? sum + growthOf(edit) : sum), 0);
  return [start + growthBefore(start), end + growthBefore(end)];
}

/** The text with its targets moved. It throws unless that text parses as well as before, and into the same items. */
async function applied(before: string, all: Moved[], reader: Reader): Promise<string> {
  let after = '';
  let at = 0;
  const starts = all.map(({ span, text }) => {
    after += before.slice(at, span[0]) + text;
    at = span[1];
    return after.length - text.length;
  });
  after += before.slice(at);
  if (after === before) return before;

  if (await reader.breaks?.(before, after)) {
    throw new Refusal('The new order would be a syntax error, so nothing was changed.', all[0].span[0]);
  }
  for (const [index, { list, span, text, placed = [] }] of all.entries()) {
    if (!list?.survives || text === before.slice(...span)) continue;
    const bodies = placed.map(([start, end]): Span => [starts[index] + start, starts[index] + end]);
    if (!(await list.survives(after, bodies))) {
      throw new Refusal('In the new order, some items would run into each other, so nothing was changed.', span[0]);
    }
  }
  return after;
}

/** One edit of whole lines. */
function difference(before: string, after: string): Edit {
  const [head, tail] = sharedEnds(before, after);
  const start = lineStart(before, head);
  const end = tail === 0 ? before.length : lineEnd(before, before.length - tail + 1);
  return { span: [start, end], text: after.slice(start, after.length - (before.length - end)) };
}

function reportOn(all: Moved[], request: RearrangeRequest): InPlaceReport {
  const sum = (count: (moved: Moved) => number): number => all.reduce((total, moved) => total + count(moved), 0);
  const read = sum(({ count }) => count);
  const written = sum(({ order }) => order.length);
  const unreadableKeys = sum((moved) => moved.unreadableKeys);
  return {
    version: 1,
    totallyOrdered: usesKeys(request) && !all.some(({ kept }) => kept),
    boundaries: [],
    parts: [],
    records: { read, written, skipped: 0, duplicates: read - written, unreadableKeys },
    summary: [...new Set(all.map(({ summary }) => summary))].join('. '),
  };
}
