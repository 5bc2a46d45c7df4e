// Reads a document that has no grammar: as records if it is data, else by indentation and brackets.
import { parseKeySpec, SortError } from '../../../engine';
import { isPosition, previewColumns } from '../../../engine/text';
import { platform } from '../../platform';
import { outline } from '../code';
import { cutInlineList } from '../inline-list';
import { bareItem, type List, Refusal, type Span } from '../list';
import { headOf } from '../records';
import { LAYOUT_OPTIONS, type RearrangeRequest } from '../request';
import { readTable } from '../table';
import type { Syntax } from '../reader';
import { isOneLine, lineEnd, lineStart, startsLine, trim, unquote, wholeLines } from '../text';
import { DATA_LANGUAGE, dialectOf, PROSE } from './dialects';
import { children, type Dialect, type Line, listOfLines, readLines, siblings } from './lines';

/** Any sign that a line is more than a record: it is blank, indented, a comment, quoted, a bullet, or open at its end. */
const STRUCTURE = /\n(?:[\s"'`]|#\s|\/[/*]|[-*+•]\s|\d{1,9}[.)]\s)|[,;([{][ \t]*(?:\r?\n|$|\/\/|#\s)/;
/** A selection's parent and children are looked for this far from it. */
const REACH = 2 ** 20;

export async function plainReader(request: RearrangeRequest): Promise<Syntax> {
  const { name, language, text, options } = request;
  const dialect = dialectOf(language, name);
  const isDescribed = LAYOUT_OPTIONS.some((option) => options[option] !== undefined);
  const namesField = options.keys?.some((key) => !isPosition(parseKeySpec(key).field)) ?? false;
  const hasFormat = !['auto', 'lines', undefined].includes(options.format);
  const isData = (DATA_LANGUAGE.test(language) && !dialect.describe) || isDescribed || hasFormat;
  const table = isData ? await readTable(name, headOf(text), options) : undefined;
  const isRow = ([start, end]: Span): boolean =>
    table?.isCertain === true && start === lineStart(text, start) && end === lineEnd(text, end);

  async function areRecords(span: Span): Promise<boolean> {
    if (!isData) return false;
    if (table?.isCertain === true || isDescribed || namesField || hasFormat || language === 'jsonl') return true;
    const passage = text.slice(...span);
    const hasChildren = /^\r?\n[ \t]/.test(text.slice(span[1], span[1] + 3));
    if (!STRUCTURE.test(`\n${passage}`) && !hasChildren) return true;
    const head = headOf(passage);
    return (
      isRightAligned(head) ||
      (await previewColumns([{ kind: 'text', name, text: head }], options, platform).then(
        ({ reading }) => reading.format === 'log',
        (error: unknown) => {
          if (error instanceof SortError) return false;
          throw error;
        },
      ))
    );
  }

  return {
    async targetAt(selection) {
      const isCaret = selection[0] === selection[1];
      const span = wholeLines(text, isCaret ? [0, text.length] : selection);
      const line = isOneLine(text, selection) && !isCaret ? selection : span;
      const inline = isOneLine(text, line) && !isRow(line) && !hasFormat ? inlineList(text, line) : undefined;
      // A whole line of a program is a statement, unless commas make it a list.
      const isStatement =
        dialect.isProgram && (isCaret || (startsLine(text, line[0]) && inline && !hasCommas(text, inline)));
      if (inline && !isStatement) return inline;
      if (line === selection && !hasFormat) throw nothingToSort(selection[0]);
      if (await areRecords(span)) return { span, table };
      const bracketed = isCaret && dialect.isProgram ? bracketsAround(text, selection[0]) : undefined;
      if (bracketed) return bracketed;
      const list = isCaret ? aroundCaret(text, selection[0], dialect, request.allLevels) : inLines(text, span, dialect);
      if (list) return list;
      if (!isCaret || !dialect.isProgram) throw nothingToSort(selection[0]);
      throw new Refusal('There is no list around the caret. Select the lines to sort.', selection[0]);
    },

    listAt(selection) {
      const [start, end] = trim(text, selection);
      const bracketed = text.slice(Math.max(0, start - 1), end + 1);
      const isList = /^[([{].*[)\]}]$/.test(bracketed) || /^[([{].*[)\]}]$/.test(text.slice(start, end));
      return isList && /[,;|]/.test(bracketed) ? inlineList(text, selection) : undefined;
    },

    levels(current, spans) {
      const levels: List[][] = [];
      for (const span of spans) {
        const lines = readLines(current, [lineStart(current, span[0]), span[1]], dialect);
        const add = (heads: number[], floor: number, depth: number): void => {
          levels[depth] ??= [];
          if (heads.length > 1) levels[depth].push(listOfLines(current, lines, heads, floor, dialect));
          for (const head of heads) add(children(current, lines, head), head + 1, depth + 1);
        };
        add(siblings(lines, 0, lines.length - 1), 0, 0);
      }
      return levels;
    },
  };
}

const hasCommas = (text: string, { items }: List): boolean => text[items[0].end] === ',';

export function nothingToSort(at: number): Refusal {
  return new Refusal('There is nothing to sort here. Select two or more items, or put the caret in a list.', at);
}

/** Padding that lines up the ends of the first words is no indentation. */
function isRightAligned(head: string): boolean {
  const firstWords = head.match(/^ *\S+/gm) ?? [];
  return (
    firstWords.some((word) => word.startsWith(' ')) &&
    firstWords.every((word) => word.length === firstWords[0]?.length && /^ *[-+]?\d/.test(word))
  );
}

/** With `marksOnly`, blanks do not part items. */
export function inlineList(text: string, [from, to]: Span, marksOnly = false): List | undefined {
  const list = cutInlineList(text.slice(from, to));
  if (!list || (marksOnly && list.kind === 'blanks')) return undefined;
  const spans = list.items.map(([start, end]): Span => [from + start, from + end]);
  return { noun: 'item', items: spans.map((span) => bareItem(span, unquote(text.slice(...span)))) };
}

/** The list in square or curly brackets that a caret is in, on its line. Round ones may hold arguments. */
function bracketsAround(text: string, caret: number): List | undefined {
  let [from, to] = [lineStart(text, caret), lineEnd(text, caret)];
  let list: List | undefined;
  for (;;) {
    const group = outline(text.slice(from, to)).groups.find(
      ([start, end]) => from + start <= caret && caret <= from + end,
    );
    if (!group) return list;
    [from, to] = [from + group[0], from + group[1]];
    const inner = /[[{]/.test(text[from - 1]) ? inlineList(text, [from, to], true) : undefined;
    if (inner && hasCommas(text, inner)) list = inner;
  }
}

/** Text inside a string, a comment or a paragraph. */
export function proseAt(text: string, selection: Span, within: Span): List | undefined {
  const span = trim(text, selection);
  if (isOneLine(text, span)) return inlineList(text, span);
  const [start, end] = wholeLines(text, span);
  const lines = readLines(text, [Math.max(start, within[0]), Math.min(end, within[1])], PROSE);
  const heads = siblings(lines, 0, lines.length - 1);
  return heads.length > 1 ? listOfLines(text, lines, heads, 0, PROSE) : undefined;
}

function linesNear(text: string, [start, end]: Span, dialect: Dialect): Line[] {
  const from = lineStart(text, Math.max(0, start - REACH));
  return readLines(text, [from, lineEnd(text, Math.min(text.length, end + REACH))], dialect);
}

/** The outermost siblings of which a span touches two. */
function inLines(text: string, span: Span, dialect: Dialect): List | undefined {
  const lines = linesNear(text, span, dialect);
  const isTouched = (head: number): boolean => lines[head].start < span[1] && lines[lines[head].last].end > span[0];
  let heads = siblings(lines, 0, lines.length - 1).filter(isTouched);
  while (heads.length === 1) heads = children(text, lines, heads[0]).filter(isTouched);
  const floor = lines.findIndex(({ end }) => end >= span[0]);
  if (heads.length > 1) return listOfLines(text, lines, heads, floor, dialect);

  // The selection may lie in comments, or in the second half of a block.
  const own = readLines(text, span, dialect);
  heads = siblings(own, 0, own.length - 1);
  const areLevel = heads.length > 1 && heads.every((head) => own[head].indent === own[heads[0]].indent);
  return areLevel ? listOfLines(text, own, heads, 0, dialect) : undefined;
}

/** The innermost siblings around the caret. In a program they must be parted by commas. */
function aroundCaret(
  text: string,
  caret: number,
  dialect: Dialect & { isProgram: boolean },
  outermost = false,
): List | undefined {
  const lines = readLines(text, [0, text.length], dialect);
  const at = lines.findIndex(({ end }) => end >= caret);
  const around: { heads: number[]; floor: number }[] = [];
  let [heads, floor] = [siblings(lines, 0, lines.length - 1), 0];
  while (heads.length > 0) {
    if (heads.length > 1) around.push({ heads, floor });
    const isOnly = heads.length === 1 && around.length === 0 && !dialect.isProgram;
    const parent = isOnly ? heads[0] : heads.find((head) => head < at && at <= lines[head].last);
    if (parent === undefined) break;
    [heads, floor] = [children(text, lines, parent), parent + 1];
  }
  const found = around.at(outermost && !dialect.isProgram ? 0 : -1);
  if (!found) return undefined;
  const list = listOfLines(text, lines, found.heads, found.floor, dialect);
  return !dialect.isProgram || hasCommas(text, list) ? list : undefined;
}
