import { outline } from './code';

/** An element of a list. It spans the lines of its brackets, and takes the comments above it along. */
export interface Element {
  /** The blank lines above it, and any comment above those. They belong to the place, and stay there. */
  gap: string[];
  comments: string[];
  /** Its lines, without the mark that parts it from the next. */
  lines: string[];
  /** The blanks and the comment after the mark. */
  tail: string;
  /** Where its `lines` start among the list's. */
  firstLine: number;
}

/** A list whose elements each start a line. Its marks belong to the places, so that it is valid in any order. */
export interface LineList {
  /** The lines before the first element and after the last, such as those that open and close the list. */
  opening: string[];
  closing: string[];
  elements: Element[];
  mark: string;
  lastHasMark: boolean;
}

/** The second and later lines of a block comment. */
const COMMENT_GOES_ON = /^\s*\*(?:\s|\/|$)/;

/** Undefined unless there are several elements, and each but perhaps the last ends in the same comma or semicolon. */
export function cutLineList(lines: string[]): LineList | undefined {
  const mayBeFramed = outline(lines[0]).opens > 0 && /^\s*[\])}]/.test(lines[lines.length - 1]);
  return (mayBeFramed ? cutElements(lines, 1, lines.length - 1) : undefined) ?? cutElements(lines, 0, lines.length);
}

function cutElements(texts: string[], from: number, to: number): LineList | undefined {
  const elements: Element[] = [];
  const markCounts = new Set<number>();
  let mark: string | undefined;
  let lastHasMark = true;
  // The element that is being read: where its gap, its comments and its own lines start.
  let [gap, comments, first] = [from, from, from];
  let depth = 0;

  for (let at = from; at < to; at++) {
    const text = texts[at];
    const { topLevel, opens } = outline(text);
    const code = topLevel.trimEnd();
    if (at === first && (code === '' || (at > comments && COMMENT_GOES_ON.test(text)))) {
      first = at + 1;
      if (text.trim() === '') comments = first;
      continue;
    }
    depth += opens;
    if (depth > 0) continue;

    mark ??= /[,;]$/.exec(code)?.[0];
    if (depth < 0 || mark === undefined || !lastHasMark || code.trim() === mark) return undefined;
    lastHasMark = code.endsWith(mark);
    markCounts.add(code.split(mark).length - 1);
    elements.push({
      gap: texts.slice(gap, comments),
      comments: texts.slice(comments, first),
      lines: [...texts.slice(first, at), text.slice(0, code.length - (lastHasMark ? 1 : 0))],
      tail: text.slice(code.length),
      firstLine: first,
    });
    gap = comments = first = at + 1;
  }

  // Rows that all have as many marks are a table whose last column has empty cells.
  const isTable = markCounts.size === 1 && !(lastHasMark && markCounts.has(1));
  if (mark === undefined || depth > 0 || elements.length < 2 || isTable) return undefined;
  return { opening: texts.slice(0, from), closing: texts.slice(gap), elements, mark, lastHasMark };
}

/** The list's lines, with its elements in `order`. */
export function joinLineList(list: LineList, order: ArrayLike<number>): string[] {
  const filled = Array.from(order, (index, place) => {
    const { comments, lines, tail } = list.elements[index];
    const mark = list.lastHasMark || place < order.length - 1 ? list.mark : '';
    return [...list.elements[place].gap, ...comments, ...lines.with(-1, lines[lines.length - 1] + mark + tail)];
  });
  // The places that `unique` leaves over lose their blank lines, but no comment.
  const leftOver = list.elements.slice(order.length).flatMap(({ gap }) => gap.filter((line) => line.trim() !== ''));
  return [...list.opening, ...filled.flat(), ...leftOver, ...list.closing];
}
