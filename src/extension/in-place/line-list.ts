import { outline } from './code';

/** A line of a list, without the mark that parts it from the next. A blank or comment line is all `tail`. */
export interface ListLine {
  element: string;
  /** The blanks and the comment after the mark. */
  tail: string;
}

/** A list with one element a line. Its marks belong to the places, so that it is valid in any order. */
export interface LineList {
  /** The lines that only open and close the list, if they were selected too. */
  opening: string[];
  closing: string[];
  lines: ListLine[];
  mark: string;
  lastHasMark: boolean;
}

/** Undefined unless every element but perhaps the last ends in the same comma or semicolon. */
export function cutLineList(lines: string[]): LineList | undefined {
  const isFramed = /[[({]\s*$/.test(lines[0]) && /^\s*[\])}]/.test(lines[lines.length - 1]);
  const list = cutElements(isFramed ? lines.slice(1, -1) : lines);
  return list && { ...list, opening: isFramed ? lines.slice(0, 1) : [], closing: isFramed ? lines.slice(-1) : [] };
}

function cutElements(texts: string[]): Omit<LineList, 'opening' | 'closing'> | undefined {
  const lines: ListLine[] = [];
  const markCounts = new Set<number>();
  let mark: string | undefined;
  let lastHasMark = true;

  for (const text of texts) {
    const code = outline(text).topLevel.trimEnd();
    if (code === '') {
      lines.push({ element: '', tail: text });
      continue;
    }
    mark ??= /[,;]$/.exec(code)?.[0];
    if (mark === undefined || !lastHasMark || code.trim() === mark) return undefined;
    lastHasMark = code.endsWith(mark);
    markCounts.add(code.split(mark).length - 1);
    lines.push({ element: text.slice(0, code.length - (lastHasMark ? 1 : 0)), tail: text.slice(code.length) });
  }

  // Rows that all have as many marks are a table whose last column has empty cells.
  const isTable = markCounts.size === 1 && !(lastHasMark && markCounts.has(1));
  return mark === undefined || isTable ? undefined : { lines, mark, lastHasMark };
}

/** The list's lines, with its elements in `order`. */
export function joinLineList(list: LineList, order: Iterable<number>): string[] {
  const lines = Array.from(order, (index) => list.lines[index]);
  const bare = list.lastHasMark ? -1 : lines.findLastIndex(({ element }) => element !== '');
  const marked = lines.map(
    ({ element, tail }, at) => element + (element === '' || at === bare ? '' : list.mark) + tail,
  );
  return [...list.opening, ...marked, ...list.closing];
}
