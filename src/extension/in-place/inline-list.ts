import { outline } from './code';
import type { Span } from './list';

/** The items of a list on one line. Everything between them is a gap, and stays where it is. */
export interface InlineList {
  items: Span[];
  /** What parts the items: punctuation, punctuation inside the line's one bracketed list, or only blanks. */
  kind: 'marks' | 'brackets' | 'blanks';
}

/** In a list with blanks in it, the comma of `1,000` is part of the number. */
const COMMA_BETWEEN_AMOUNTS = /(?<!\d),|,(?!\d{3}(?!\d))/g;

/** One amount, and not a list of numbers that all have three digits. */
const AMOUNT = /^\s*[-+]?\p{Sc}?(?!(?:[1-9]\d\d,)+[1-9]\d\d\s*$)\d{1,3}(?:,\d{3})+(?:\.\d+)?\s*$/u;
/** What a line calls its list: `tags: web, api`. */
const LABEL = /^\s*[^,;|:=]+(?::\s|=)\s*(?=[^:=]*$)/;

function split(text: string, separator: RegExp): Span[] {
  const items: Span[] = [];
  let from = 0;
  const add = (to: number): void => {
    const padded = text.slice(from, to);
    const end = from + padded.trimEnd().length;
    if (end > from) items.push([to - padded.trimStart().length, end]);
  };
  for (const { 0: mark, index } of text.matchAll(separator)) {
    add(index);
    from = index + mark.length;
  }
  add(text.length);
  return items;
}

/** Tries the rarer marks first, since items parted by them may hold commas: `1,5; 0,25`. */
function splitAtMarks(topLevel: string): Span[] | undefined {
  const comma = /\S\s+\S/.test(topLevel) || AMOUNT.test(topLevel) ? COMMA_BETWEEN_AMOUNTS : /,/g;
  for (const separator of [/;/g, /\|/g, comma, /\t/g]) {
    const items = split(topLevel, separator);
    if (items.length > 1) return items;
  }
  return undefined;
}

/** Undefined if the line holds fewer than two items, or several bracketed lists and nothing says which is meant. */
export function cutInlineList(line: string): InlineList | undefined {
  if (AMOUNT.test(line)) return undefined;
  const { topLevel: labelled, groups } = outline(line);
  const topLevel = labelled.replace(LABEL, (label) => ' '.repeat(label.length));
  const marked = splitAtMarks(topLevel);
  if (marked) return { items: marked, kind: 'marks' };

  const words = split(topLevel, /\s+/g);
  const inner = groups.flatMap(([start, end]) => {
    const inside = outline(line.slice(start, end)).topLevel;
    const items = splitAtMarks(inside) ?? (words.length === 1 ? split(inside, /\s+/g) : []);
    return items.length > 1 ? [items.map(([from, to]): Span => [start + from, start + to])] : [];
  });
  if (inner.length > 0) return inner.length === 1 ? { items: inner[0], kind: 'brackets' } : undefined;
  return words.length > 1 ? { items: words, kind: 'blanks' } : undefined;
}
