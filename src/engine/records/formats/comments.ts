import { CR, HASH, LF } from '../../base/ascii';
import { type Bytes, Column } from '../../base/bytes';
import { question, quote, SortError } from '../../base/errors';
import { afterLastLine, findByte, findEither, type Newline, skipBlanks } from '../../base/search';
import { Delimiter } from './delimiter';
import { type Format, wholeRecord } from './format';
import { lines } from './lines';

/** Rows of another format, each with the comment lines above it. Its fields are the row's. */
export function withComments(rows: Format, text: string): Format {
  const mark = new Delimiter(text);

  /** The next line that starts with the mark and lies in no row, given that one starts at `from`. Else `to`. */
  function nextComment(bytes: Bytes, from: number, to: number, newline: Newline): number {
    for (let at = from; (at = mark.find(bytes, at + 1, to)) < to;) {
      if (bytes.buffer[at - 1] !== newline) continue;
      from = rows.cut(bytes, from, at, newline);
      if (from === at) return at;
    }
    return to;
  }

  return {
    blankLineBetween: false,

    cut(bytes, from, to, newline) {
      const limit = afterLastLine(bytes, from, to, newline);
      let cut = from;
      for (let at = from; (at = skipComments(mark, bytes, at, limit, newline)) < limit;) {
        const end = nextComment(bytes, at, limit, newline);
        const whole = end < limit ? end : rows.cut(bytes, at, limit, newline);
        if (whole > at) cut = whole;
        at = end;
      }
      return cut;
    },

    scan(records, from, to, newline) {
      const { bytes } = records;
      let lineEnds = 0;
      for (let at = from; at < to;) {
        const start = skipComments(mark, bytes, at, to, newline);
        for (let end = at; (end = findByte(bytes.view, end, start, newline) + 1) <= start;) lineEnds++;
        const end = nextComment(bytes, start, to, newline);
        const first = records.count;
        lineEnds += rows.scan(records, start, end, newline);
        if (start > at && records.count > first) records.start[first] = at;
        else if (start > at) throw new SortError('bad-input', 'This comment has no row below it.', { offset: at });
        at = end;
      }
      return lineEnds;
    },

    recordsEnd(bytes, from, to, newline) {
      let at = from;
      for (let start; (start = skipComments(mark, bytes, at, to, newline)) < to;)
        at = nextComment(bytes, start, to, newline);
      return at;
    },

    locator(field) {
      const locate = rows.locator(field);
      const bare = new Column();
      return (records, values) => {
        wholeRecord(records, bare);
        const { bytes, start, end, count } = bare;
        for (let i = 0; i < count; i++) start[i] = skipComments(mark, bytes, start[i], end[i]);
        locate(bare, values);
      };
    },
  };
}

/** Passes the comment lines at `at`, with the blank lines among and under them. A record may have any line ends. */
function skipComments(mark: Delimiter, { buffer, view }: Bytes, at: number, to: number, newline?: Newline): number {
  while (at < to && mark.isAt(buffer, at, to)) {
    const lineEnd = findEither(view, at, to, newline ?? LF, newline ?? CR);
    at = skipBlanks(buffer, lineEnd, to);
    while (at < to && buffer[at - 1] !== (newline ?? LF) && buffer[at - 1] !== (newline ?? CR)) at--;
  }
  return at;
}

/** Asks what to do with a record from `first` on that starts as a comment does, and is no row. */
export function refuseComments(records: Column, first: number, isNoRow: (start: number, end: number) => boolean): void {
  const { buffer } = records.bytes;
  for (let i = first; i < records.count; i++) {
    const [start, end] = [records.start[i], records.end[i]];
    if (buffer[start] !== HASH || start === end || !isNoRow(start, end)) continue;
    const message = `This line among the rows looks like a comment: ${quote(records.text(i))}.`;
    throw question('comment', message, { '#': 'move such lines with the row below them' }, { offset: start });
  }
}

/** Lines under a block of comments, as a guess that there are no others. */
export const linesBelowComments: Format = {
  ...lines,
  scan(records, from, to, newline) {
    const first = records.count;
    const lineEnds = lines.scan(records, from, to, newline);
    refuseComments(records, first, () => true);
    return lineEnds;
  },
};
