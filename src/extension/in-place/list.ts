/** `[start, end)` in a text. */
export type Span = [start: number, end: number];

/** What ties an item to its place, or to other items. */
export interface Ties {
  /** Why it stays where it is. Nothing moves past it. */
  fixed?: string;
  /** Why no item of its list moves unless the user insists. */
  ask?: string;
  /** An item moves only among neighbours of its own kind. */
  kind?: string;
  /** Two items keep their order if one defines a name that the other defines or uses. */
  defines?: string[];
  uses?: string[];
}

/**
 * In the text an item is `lead prefix body mark tail`. The lead, the body and the tail move. The prefix, the mark and
 * the gap up to the next item belong to the place.
 */
export interface Item extends Ties {
  /** Where the comments above it start. */
  lead: number;
  /** Where its bullet, number or leading separator starts. */
  prefix: number;
  start: number;
  end: number;
  /** The end of its separator, which is `end` if it has none. */
  markEnd: number;
  /** The end of the comments after it. */
  tailEnd: number;
  /** Its name, on one line. */
  key: string;
  /** It needs no separator, as a block does not. */
  closed?: boolean;
  /** By name or dotted path, and by position from 1. */
  fields?: () => Map<string, string>;
}

/** The siblings that one sort moves. */
export interface List {
  /** What an item is called. */
  noun: string;
  items: Item[];
  /** For an item that comes to the place of a closed one. */
  separator?: string;
  /** An item's later lines are indented by the width of its prefix. */
  hangs?: boolean;
  /** Whether `text`, in which the items now have the bodies `placed`, still reads as this list. */
  survives?: (text: string, placed: Span[]) => Promise<boolean>;
}

/** What the user may choose after a refusal: to move what order ties down, or to sort bare lines. */
export type Way = 'anyway' | 'lines';

/** Says why the text is left as it is. `at` is an offset in it. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly at: number,
    readonly way?: Way,
  ) {
    super(message);
  }
}

/** An item with nothing around it. */
export function bareItem([start, end]: Span, key: string): Item {
  return { lead: start, prefix: start, start, end, markEnd: end, tailEnd: end, key };
}

export function spanOf({ items }: List): Span {
  return [items[0].lead, items[items.length - 1].tailEnd];
}

export function plural(noun: string): string {
  return noun.replace(/(?<![aeiou])y$/, 'ie').replace(/s$/, 'se') + 's';
}

export function howMany(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural(noun)}`;
}
