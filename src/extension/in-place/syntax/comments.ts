// Gives each entry its comments and finds its separator.
import type { Tree } from '@lezer/common';
import type { Item, Span } from '../list';
import { beforeBlanks, columnOf, isOneLine, lineStart, matchAt, startsLine, trim } from '../text';
import { isComment } from './entries';
import type { Entry, ListRule } from './language';

export type Place = Pick<Item, 'lead' | 'prefix' | 'start' | 'end' | 'markEnd' | 'tailEnd'>;

/** Comments that speak of the file or of a stretch of it, and not of the item below. */
const OF_THE_PLACE =
  /^(?:#!|\/[/*]!|\/\/\/\s*<reference|\W*#?(?:end)?region\b|\W*(?:eslint|stylelint)-(?:dis|en)able\s)/;
const FILE_HEADER =
  /copyright|licen[cs]e|SPDX|coding[:=]|@(?:ts-(?:no)?check|flow|file|jsx)|\$schema|go:build|generated/i;
const BULLET = /(?:[-*+]|\d+[.)])[ \t]*/y;

function commentAt(tree: Tree, source: string, at: number, side: 1 | -1): Span | undefined {
  if (side > 0 && !/[/#<]/.test(source[at] ?? '')) return undefined;
  const node = tree.resolveInner(at, side);
  const comment = [node, node.parent].find((its) => its && isComment(its));
  return comment ? trim(source, [comment.from, comment.to]) : undefined;
}

/** The places of `entries[from..to)`. */
export function placesOf(tree: Tree, rule: ListRule, entries: Entry[], from: number, to: number): Place[] {
  const places: Place[] = [];
  for (let index = Math.max(0, from - 1); index < to; index++) {
    const { source, start } = entries[index];
    const floor = places.at(-1)?.tailEnd ?? 0;
    const bullet = rule.bullet ? matchAt(BULLET, source, start) : '';
    // A separator that starts the item's line is a bullet too.
    const before = beforeBlanks(source, start) - 1;
    const prefix = before >= floor && source[before] === rule.separator && startsLine(source, before) ? before : start;
    const lead = leadOf(tree, source, prefix, floor);
    const { end, markEnd, tailEnd } = endingOf(tree, rule, entries, index);
    places.push({ lead, prefix, start: Math.min(end, start + bullet.length), end, markEnd, tailEnd });
  }
  return places.slice(from === 0 ? 0 : 1);
}

/** The comments before an item on its line, and those on lines of their own directly above. */
function leadOf(tree: Tree, source: string, prefix: number, floor: number): number {
  let lead = prefix;
  for (;;) {
    const [, end] = trim(source, [floor, lead]);
    const comment = end > floor ? commentAt(tree, source, end, -1) : undefined;
    if (!comment || comment[0] < floor || OF_THE_PLACE.test(source.slice(...comment))) break;
    const lineEnds = source.slice(end, lead).split('\n').length - 1;
    if (lineEnds > 1 || (lineEnds === 1 && !startsLine(source, comment[0]))) break;
    [lead] = comment;
  }
  const isHeader = floor === 0 && /^(?:#!.*|<\?php)?\s*$/.test(source.slice(0, lead));
  return isHeader && FILE_HEADER.test(source.slice(lead, prefix)) ? prefix : lead;
}

function endingOf(
  tree: Tree,
  rule: ListRule,
  entries: Entry[],
  index: number,
): Omit<Place, 'lead' | 'prefix' | 'start'> {
  const { source, start } = entries[index];
  const next = entries[index + 1] as Entry | undefined;
  const marks = rule.separator ?? rule.terminators ?? '';
  const pastBlanks = (at: number): number => at + matchAt(/[ \t]*/y, source, at).length;
  const isMark = (at: number): boolean => at < source.length && marks.includes(source[at]);

  let { end } = entries[index];
  const inner = commentAt(tree, source, pastBlanks(end), 1);
  if (inner && isMark(pastBlanks(inner[1]))) [, end] = inner;
  const markEnd = isMark(pastBlanks(end)) ? pastBlanks(end) + 1 : end;

  // A comment after several items on a line is about them all, and one before an item is about that.
  const sharesLine = index > 0 && isOneLine(source, [entries[index - 1].end, end]);
  if (sharesLine || (next && isOneLine(source, [markEnd, next.start]))) return { end, markEnd, tailEnd: markEnd };

  let tailEnd = markEnd;
  const margin = (at: number): number => matchAt(/[ \t]*(?:- +)*/y, source, lineStart(source, at)).length;
  const depth = (): number =>
    Math.max(columnOf(source, start), next ? Math.min(margin(next.start), columnOf(source, next.start)) : 0);
  for (;;) {
    const at = tailEnd + matchAt(/\s*/y, source, tailEnd).length;
    const comment = commentAt(tree, source, at, 1);
    // On a later line, a comment is this item's if it is indented under it.
    if (!comment || !(isOneLine(source, [tailEnd, at]) || columnOf(source, at) > depth())) break;
    [, tailEnd] = comment;
  }
  return { end, markEnd, tailEnd };
}
