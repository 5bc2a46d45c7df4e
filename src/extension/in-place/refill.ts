import type { Item, List, Span } from './list';
import { columnOf, eolOf, lineEnd, lineStart, matchAt } from './text';

export interface Refilled {
  /** Replaces the list's span. */
  text: string;
  /** The bodies in it. */
  placed: Span[];
}

/** Puts the items into the list's places in `order`. The place of an item that is not in it goes, with its gap. */
export function refill(source: string, list: List, order: number[]): Refilled {
  const { items } = list;
  const eol = eolOf(source);
  const places = placesLeft(source, items, order);
  const placed: Span[] = [];
  let text = '';
  let filled = 0;

  items.forEach((place, index) => {
    const gap = index === 0 ? '' : source.slice(items[index - 1].tailEnd, place.lead);
    if (!places[index]) {
      // A comment that stands alone is not lost with the place.
      if (/[^\s,;|&>]/.test(gap)) text += gap.trimEnd();
      return;
    }
    const item = items[order[filled++]];
    const isLast = filled === order.length;
    const ending = isLast ? items[items.length - 1] : place;

    // If the first places have gone, so has the need for a gap.
    text += (text === '' ? '' : gap) + source.slice(item.lead, item.prefix) + source.slice(place.prefix, place.start);
    const body = list.hangs ? rehang(source, item, place) : source.slice(item.start, item.end);
    placed.push([text.length, text.length + body.length]);
    text += body;
    const marked = item.closed || (ending.closed && item.markEnd > item.end) ? item : ending;
    text += source.slice(marked.end, marked.markEnd) || (!item.closed && ending.closed ? (list.separator ?? '') : '');

    const tail = source.slice(item.markEnd, item.tailEnd);
    text += tail;
    // A comment that runs to the end of its line must not swallow what follows the place.
    if (tail !== '' && !/(?:\*\/|-->)$/.test(tail) && goesOn(source, ending)) {
      text += eol + matchAt(/[ \t]*/y, source, lineStart(source, ending.start));
    }
  });
  return { text, placed };
}

function goesOn(source: string, { tailEnd }: Item): boolean {
  return source.slice(tailEnd, lineEnd(source, tailEnd)).trim() !== '';
}

/** Which places remain. A numbered list loses its last ones, so that its numbers have no hole. */
function placesLeft(source: string, items: Item[], order: number[]): boolean[] {
  const isNumbered = /\d/.test(source.slice(items[0].prefix, items[0].start));
  const left = items.map(() => false);
  order.forEach((item, place) => (left[isNumbered ? place : item] = true));
  return left;
}

/** An item's body, with its later lines indented for another prefix. */
function rehang(source: string, item: Item, place: Item): string {
  const body = source.slice(item.start, item.end);
  const [from, to] = [columnOf(source, item.start), columnOf(source, place.start)];
  if (from === to) return body;
  const margin = to > from ? `[ >]{${from}}` : `[ >]{${to}}(?= {${from - to}})`;
  const excess = to > from ? '' : ` {${from - to}}`;
  return body.replace(new RegExp(`(\\n${margin})${excess}`, 'g'), `$1${' '.repeat(Math.max(0, to - from))}`);
}
