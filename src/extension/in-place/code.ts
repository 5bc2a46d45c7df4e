import type { Span } from './list';

/** A line as far as lists care, in any of the usual languages. */
export interface Outline {
  /** The line up to its comment, with what stands in quotes or brackets blotted out. Offsets are the line's own. */
  topLevel: string;
  /** The insides of the outermost pairs of brackets. */
  groups: Span[];
  /** The brackets that have no partner on the line. */
  unpaired: string;
}

const BLOT = '_';
/** An apostrophe inside a word opens no quote. */
const QUOTED = /"(?:[^"\\]|\\.)*"|(?<![\p{L}\d])'(?:[^'\\]|\\.)*'|`[^`]*`/gu;
/** Neither the `//` of an address nor the `#` of a colour. */
const COMMENT = /(?<=^|[\s,;])(?:\/\/|\/\*|(?:#|--)(?=\s))/;
/** `<` is a bracket only where it opens type arguments. */
const BRACKET = /[()[\]{}>]|(?<=\w)</g;
export const CLOSER: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };

export function outline(line: string): Outline {
  const unquoted = line.replace(QUOTED, (quoted) => BLOT.repeat(quoted.length));
  const code = unquoted.slice(0, COMMENT.exec(unquoted)?.index);

  const open: number[] = [];
  const groups: Span[] = [];
  for (const { 0: bracket, index } of code.matchAll(BRACKET)) {
    if (bracket in CLOSER) {
      open.push(index);
      continue;
    }
    // A `<` that is still open here was a comparison.
    while (bracket !== '>' && code[open.at(-1) ?? -1] === '<') open.pop();
    const opener = open.at(-1);
    if (opener === undefined || CLOSER[code[opener]] !== bracket) continue;
    open.pop();
    while ((groups.at(-1)?.[0] ?? 0) > opener) groups.pop();
    groups.push([opener + 1, index]);
  }

  let topLevel = '';
  for (const [start, end] of groups) topLevel += code.slice(topLevel.length, start) + BLOT.repeat(end - start);
  topLevel += code.slice(topLevel.length);
  return { topLevel, groups, unpaired: topLevel.replace(/\(_*\)|\[_*\]|\{_*\}|[^()[\]{}]/g, '') };
}
