import { CR, HASH, LF } from '../../base/ascii';
import { type Bytes, Column } from '../../base/bytes';
import { question, quote, SortError } from '../../base/errors';
import type { Field } from '../../base/key';
import { afterLastLine, findByte, findEither, type Newline, skipBlanks } from '../../base/search';
import { Delimiter } from './delimiter';
import type { FieldLocator, Format } from './format';
import { lines } from './lines';

/** Rows of another format, each with the comment lines above it. Its fields are the row's. */
export function withComments(rows: Format, mark: string): Format {
  const commented = new CommentedRows(rows, mark);
  return {
    blankLineBetween: false,
    cut: (...all) => commented.cut(...all),
    scan: commented.scan.bind(commented),
    recordsEnd: (...all) => commented.recordsEnd(...all),
    locator: (field) => commented.locator(field),
  };
}

class CommentedRows {
  private readonly mark: Delimiter;

  constructor(
    private readonly rows: Format,
    mark: string,
  ) {
    this.mark = new Delimiter(mark);
  }

  cut(bytes: Bytes, from: number, to: number, newline: Newline): number {
    const limit = afterLastLine(bytes, from, to, newline);
    let cut = from;
    for (let at = from; (at = this.skipComments(bytes, at, limit, newline)) < limit;) {
      const end = this.nextComment(bytes, at, limit, newline);
      const whole = end < limit ? end : this.rows.cut(bytes, at, limit, newline);
      if (whole > at) cut = whole;
      at = end;
    }
    return cut;
  }

  scan(records: Column, from: number, to: number, newline: Newline): number {
    const { bytes } = records;
    let lineEnds = 0;
    for (let at = from; at < to;) {
      const start = this.skipComments(bytes, at, to, newline);
      for (let end = at; (end = findByte(bytes.view, end, start, newline) + 1) <= start;) lineEnds++;
      const end = this.nextComment(bytes, start, to, newline);
      const first = records.count;
      lineEnds += this.rows.scan(records, start, end, newline);
      if (start > at && records.count > first) records.start[first] = at;
      else if (start > at) throw new SortError('bad-input', 'This comment has no row below it.', { offset: at });
      at = end;
    }
    return lineEnds;
  }

  recordsEnd(bytes: Bytes, from: number, to: number, newline: Newline): number {
    let at = from;
    for (let start; (start = this.skipComments(bytes, at, to, newline)) < to;)
      at = this.nextComment(bytes, start, to, newline);
    return at;
  }

  locator(field: Field): FieldLocator {
    const locate = this.rows.locator(field);
    const rows = new Column();
    return (records, values) => {
      const { bytes } = records;
      rows.bytes = bytes;
      rows.count = 0;
      for (let i = 0; i < records.count; i++) {
        const end = records.end[i];
        rows.push(this.skipComments(bytes, records.start[i], end), end);
      }
      locate(rows, values);
    };
  }

  /** Passes the comment lines at `at`, with the blank lines among and under them. A record may have any line ends. */
  private skipComments({ buffer, view }: Bytes, at: number, to: number, newline?: Newline): number {
    while (at < to && this.mark.isAt(buffer, at, to)) {
      const lineEnd = findEither(view, at, to, newline ?? LF, newline ?? CR);
      at = skipBlanks(buffer, lineEnd, to);
      while (at < to && buffer[at - 1] !== (newline ?? LF) && buffer[at - 1] !== (newline ?? CR)) at--;
    }
    return at;
  }

  /** The next line that starts with the mark and lies in no row, given that one starts at `from`. Else `to`. */
  private nextComment(bytes: Bytes, from: number, to: number, newline: Newline): number {
    for (let at = from; (at = this.mark.find(bytes, at + 1, to)) < to;) {
      if (bytes.buffer[at - 1] !== newline) continue;
      from = this.rows.cut(bytes, from, at, newline);
      if (from === at) return at;
    }
    return to;
  }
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
