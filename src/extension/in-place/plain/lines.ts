// Cuts text that has no grammar into items, by its indentation and brackets.
import { CLOSER, outline } from '../code';
import type { Item, List, Span } from '../list';
import { lineEnd, matchAt, trim, unquote } from '../text';

/** What little is known of a language without a grammar. */
export interface Dialect {
  /** What a comment line starts with. */
  comment: RegExp;
  /** Text has bullets and numbers, where code has keywords that close a block. */
  isText?: boolean;
  /** Brackets, commas and indentation are part of a line, and mean nothing. */
  isFlat?: boolean;
  /** A line's key and ties. */
  describe?: (line: string) => Partial<Item>;
}

export interface Line {
  /** Past its indentation. */
  start: number;
  end: number;
  indent: number;
  role: 'blank' | 'comment' | 'content';
  /** Where its comment starts, less the blanks before that. */
  codeEnd: number;
  /** The number of the last line of the item that starts here. */
  last: number;
}

const TAB_WIDTH = 4;
const GOES_ON =
  /(?:end(?:if|for\w*|while|func\w*|def|case)?|fi|done|esac|else|elif|elsif|elseif|rescue|ensure|catch|finally|then|do)\b(?![-,.]|\s*[=:]\s*\S)|\{\s*$|[)\]}]/my;
/** What opens a string of several lines. The first or second group closes it. */
const LONG_STRING = /("""|''')(?!.*\1)(?<!\1.*\1)|<<[-~]?['"]?([A-Z_]+)\b/;
const BULLET = /(?:[-*+•]|\d{1,9}[.)])[ \t]+(?=\S)/y;

export function readLines(text: string, [from, to]: Span, dialect: Dialect): Line[] {
  const lines: Line[] = [];
  const unpaired: string[] = [];
  let inComment = false;
  let stringEnd: string | undefined;
  for (let at = from; at <= to; at = text.indexOf('\n', at) + 1 || Infinity) {
    const end = Math.min(to, lineEnd(text, at));
    const margin = dialect.isFlat ? '' : matchAt(/[ \t]*/y, text, at).slice(0, end - at);
    const start = at + margin.length;
    const own = text.slice(start, end);
    const indent = margin.replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
    if (stringEnd !== undefined) {
      if (own.includes(stringEnd)) stringEnd = undefined;
      lines.push({ start, end, indent, role: 'content', codeEnd: end, last: lines.length });
      unpaired.push(stringEnd === undefined ? '>' : '');
      continue;
    }
    const isComment: boolean = inComment || dialect.comment.test(own);
    inComment = (inComment || (isComment && own.startsWith('/*'))) && !own.includes('*/');
    const role = isComment ? 'comment' : own.trim() === '' ? 'blank' : 'content';
    const code = role === 'content' && !dialect.isFlat && /[()[\]{}#/-]/.test(own) ? outline(own) : undefined;
    const codeEnd = start + (code?.topLevel ?? own).trimEnd().length;
    lines.push({ start, end, indent, role, codeEnd: Math.max(codeEnd, start + 1), last: lines.length });
    const opened = role === 'content' && !dialect.isText && !dialect.isFlat ? LONG_STRING.exec(own) : null;
    stringEnd = opened?.slice(1).find(Boolean);
    // A long string counts as a fourth kind of bracket.
    unpaired.push((code?.unpaired ?? '') + (opened ? '<' : ''));
  }
  // Where all lines are comments, they are what is to be sorted.
  if (!lines.some(({ role }) => role === 'content')) {
    for (const line of lines) if (line.role === 'comment') line.role = 'content';
  }
  if (!dialect.isFlat) findEnds(text, lines, closingLines(unpaired), dialect);
  return lines;
}

/** For each line that leaves a bracket open, the line that closes it. A stray one, as in a shell's `case`, closes nothing. */
function closingLines(unpaired: string[]): Map<number, number> {
  const closedAt = new Map<number, number>();
  const open: { line: number; closer: string }[] = [];
  unpaired.forEach((brackets, line) => {
    for (const bracket of brackets) {
      if (bracket in CLOSER) open.push({ line, closer: CLOSER[bracket] });
      else if (open.at(-1)?.closer === bracket) closedAt.set(open.pop()?.line ?? line, line);
    }
  });
  return closedAt;
}

/** An item takes the lines up to its closing bracket, those that are indented under it, and those that continue it. */
function findEnds(text: string, lines: Line[], closedAt: Map<number, number>, { isText }: Dialect): void {
  const endsOpen = (index: number): boolean => !isText && index >= 0 && text[lines[index].end - 1] === '\\';
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index];
    if (line.role !== 'content') continue;
    line.last = closedAt.get(index) ?? index;
    for (let next = line.last + 1; next < lines.length; next++) {
      const { role, indent, start, last } = lines[next];
      const isUnder = role !== 'blank' && indent > line.indent;
      // The lines that continue another are its children, and each other's siblings.
      const isContinued = next === line.last + 1 && endsOpen(line.last) && !endsOpen(index - 1);
      const goesOn = !isText && indent === line.indent && matchAt(GOES_ON, text, start) !== '';
      if (isUnder || isContinued || (goesOn && role === 'content')) next = line.last = last;
      else if (role === 'content') break;
    }
  }
}

/** The numbers of the lines that start the items among `lines[from..to]`. */
export function siblings(lines: Line[], from: number, to: number): number[] {
  const heads: number[] = [];
  for (let index = from; index <= to; index++) {
    if (lines[index].role !== 'content') continue;
    heads.push(index);
    index = lines[index].last;
  }
  return heads;
}

/** The items inside the one that starts at `head`, less the line that closes it. */
export function children(text: string, lines: Line[], head: number): number[] {
  const { last, indent } = lines[head];
  const closes = last > head && /^[)\]}]/.test(text[lines[last].start]);
  const heads = siblings(lines, head + 1, closes ? last - 1 : last);
  // Past an `else` the lines are another list.
  const end = closes ? -1 : heads.findIndex((index) => lines[index].indent <= indent);
  return end < 0 ? heads : heads.slice(0, end);
}

/** The comma, semicolon or backslash that ends each item but perhaps the last. */
function markOf(text: string, lines: Line[], heads: number[]): string | undefined {
  const endOf = (head: number): string => text[lines[lines[head].last].codeEnd - 1];
  const mark = endOf(heads[0]);
  if (!/[,;\\]/.test(mark) || !heads.slice(0, -1).every((head) => endOf(head) === mark)) return undefined;
  // Rows that all have as many marks are a table whose last column has empty cells.
  const counts = heads.map((head) => {
    const { start, end } = lines[lines[head].last];
    return outline(text.slice(start, end)).topLevel.split(mark).length - 1;
  });
  return counts.every((count) => count === counts[0] && count > 1) ? undefined : mark;
}

/** Numbers that count up are numbering, and stay. Any others are part of their lines. */
function bulletsOf(text: string, lines: Line[], heads: number[]): string[] | undefined {
  const bullets = heads.map((head) => matchAt(BULLET, text, lines[head].start));
  const first = parseInt(bullets[0]);
  const fits = (bullet: string, at: number): boolean =>
    bullet !== '' && (isNaN(first) ? isNaN(parseInt(bullet)) : parseInt(bullet) === first + at);
  return bullets.every(fits) ? bullets : undefined;
}

/** The text of the line that names the item around another line. */
function parentOf(text: string, lines: Line[], child: number): string {
  for (let index = child - 1; index >= 0; index--) {
    const { start, codeEnd, last } = lines[index];
    if (last >= child && text[start] !== '{') return text.slice(start, codeEnd);
  }
  return '';
}

/** `floor` is the first line that a comment above the first item may be on. */
export function listOfLines(text: string, lines: Line[], heads: number[], floor: number, dialect: Dialect): List {
  const mark = dialect.isFlat ? undefined : markOf(text, lines, heads);
  const bullets = dialect.isText ? bulletsOf(text, lines, heads) : undefined;
  const isEnum = !dialect.isText && /\benum\b/.test(parentOf(text, lines, heads[0]));
  const items = heads.map((head, at): Item => {
    const [first, last] = [lines[head], lines[lines[head].last]];
    let above = head;
    const limit = at === 0 ? floor : lines[heads[at - 1]].last + 1;
    while (above > limit && lines[above - 1].role === 'comment' && text[lines[above - 1].start + 1] !== '!') above--;

    const start = first.start + (bullets?.[at].length ?? 0);
    const markEnd = mark ? last.codeEnd : last.end;
    const end = mark && text[markEnd - 1] === mark ? trim(text, [start, markEnd - 1])[1] : markEnd;
    const name = text.slice(start, Math.max(start + 1, Math.min(end, first.codeEnd)));
    // A line that only opens a bracket has no name of its own.
    const key = unquote(/^[([{]$/.test(name) ? text.slice(start + 1, end) : name).replace(/^(["'])(.*?)\1/, '$2');
    const item = { lead: lines[above].start, prefix: first.start, start, end, markEnd, tailEnd: last.end, key };
    const ask = isEnum && !name.includes('=') ? 'a member without a value is numbered by its place' : undefined;
    return dialect.describe ? Object.assign(item, { ask }, dialect.describe(text.slice(start, first.end))) : item;
  });
  return { noun: heads.every((head) => lines[head].last === head) ? 'line' : 'item', items };
}
