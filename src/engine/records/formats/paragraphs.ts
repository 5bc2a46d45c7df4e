import type { Bytes, Column } from '../../base/bytes';
import { afterLastLine, findByte, lineStart, type Newline, skipBlanks, textEnd } from '../../base/search';
import { type Format, wordLocator } from './format';

/** The lines between blank lines are a record. */
export const paragraphs: Format = {
  blankLineBetween: true,
  cut: afterLastBlankLine,
  scan: scanParagraphs,
  locator: wordLocator,
};

function afterLastBlankLine(bytes: Bytes, from: number, to: number, newline: Newline): number {
  let end = afterLastLine(bytes, from, to, newline);
  while (end > from) {
    const start = lineStart(bytes.buffer, from, end - 1, newline);
    if (skipBlanks(bytes.buffer, start, end) === end) break;
    end = start;
  }
  return end;
}

function scanParagraphs(records: Column, from: number, to: number, newline: Newline): number {
  const { buffer, view } = records.bytes;
  let lineEnds = 0;
  let inParagraph = false;
  for (let start = from; start < to;) {
    const end = findByte(view, start, to, newline);
    const hasText = skipBlanks(buffer, start, end) < end;
    if (hasText && inParagraph) records.end[records.count - 1] = textEnd(buffer, start, end);
    else if (hasText) records.push(start, textEnd(buffer, start, end));
    inParagraph = hasText;
    if (end < to) lineEnds++;
    start = end + 1;
  }
  return lineEnds;
}
