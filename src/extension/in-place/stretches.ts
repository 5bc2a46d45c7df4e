/** Lines and characters count from 0, as in VS Code. */
export interface Point {
  line: number;
  character: number;
}

export interface Stretch {
  start: Point;
  end: Point;
}

export interface Lines {
  count: number;
  lengthOf(line: number): number;
}

const isEmpty = ({ start, end }: Stretch): boolean => start.line === end.line && start.character === end.character;

/**
 * What sorting in place may touch, in document order: for a selection over several lines those whole lines, less any
 * that only its caret touches; for one within a line, itself; with nothing selected, the document. No stretch holds its
 * last line end, so that one stays put.
 */
export function stretchesToSort(selections: readonly Stretch[], lines: Lines): Stretch[] {
  const endOf = (line: number): Point => ({ line, character: lines.lengthOf(line) });
  const selected = selections.filter((selection) => !isEmpty(selection));
  if (selected.length === 0) selected.push({ start: { line: 0, character: 0 }, end: endOf(lines.count - 1) });

  const widened = selected.map(({ start, end }): Stretch => {
    if (start.line === end.line) return { start, end };
    const from = start.character > 0 && start.character === lines.lengthOf(start.line) ? start.line + 1 : start.line;
    const to = Math.max(from, end.character === 0 ? end.line - 1 : end.line);
    return { start: { line: from, character: 0 }, end: endOf(to) };
  });
  widened.sort((a, b) => a.start.line - b.start.line || a.start.character - b.start.character);

  // Two selections that were apart may now share a line.
  const stretches: Stretch[] = [];
  for (const next of widened) {
    const last = stretches.at(-1);
    if (!last || !isBefore(next.start, last.end)) stretches.push(next);
    else if (isBefore(last.end, next.end)) last.end = next.end;
  }
  return stretches;
}

function isBefore(a: Point, b: Point): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}
