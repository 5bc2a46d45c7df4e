// Offsets and lines in a document's text.
import type { Span } from './list';

export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);

/** Before the line's CR, if it has one. */
export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : text[end - 1] === '\r' ? end - 1 : end;
}

export const columnOf = (text: string, at: number): number => at - lineStart(text, at);
export const isOneLine = (text: string, [start, end]: Span): boolean => !text.slice(start, end).includes('\n');
export const eolOf = (text: string): string => (text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n');

/** From 1. */
export function lineNumber(text: string, at: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < at; end = text.indexOf('\n', end + 1)) line++;
  return line;
}

/** What a sticky pattern matches at an offset. */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

export function trim(text: string, [start, end]: Span): Span {
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return [start, end];
}

/** The lines that a selection touches, less any that only its caret touches, and without the last line end. */
export function wholeLines(text: string, [start, end]: Span): Span {
  const startsAtEnd = start === lineEnd(text, start) && start > lineStart(text, start) && end > start;
  const from = startsAtEnd ? text.indexOf('\n', start) + 1 : lineStart(text, start);
  return [from, Math.max(from, lineEnd(text, Math.max(from, text[end - 1] === '\n' ? end - 1 : end)))];
}

/** A value as people read it: on one line, and without the quotes around it. */
export function unquote(value: string): string {
  if (!/[\s"'`]/.test(value)) return value;
  const line = value.trim().replace(/\s+/g, ' ');
  return /^(?:[bfrLu]{1,2}|@)?("""|'''|["'`])((?:(?!\1)[^\\]|\\.)*)\1$/i.exec(line)?.[2] ?? line;
}

/** How many characters two texts share at their starts, and how many more at their ends. */
export function sharedEnds(a: string, b: string): [head: number, tail: number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  while (tail < most - head && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;
  return [head, tail];
}

/** Where the blanks start that end at an offset. */
export function beforeBlanks(text: string, at: number): number {
  while (text[at - 1] === ' ' || text[at - 1] === '\t') at--;
  return at;
}

/** It looks no further than the blanks, since one line may be all of a file. */
export function startsLine(text: string, at: number): boolean {
  const start = beforeBlanks(text, at);
  return start === 0 || text[start - 1] === '\n';
}
