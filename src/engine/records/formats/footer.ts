import type { Bytes } from '../../base/bytes';
import { SortError } from '../../base/errors';
import { afterLastLine, findByte, type Newline, skipBlanks } from '../../base/search';
import type { Format } from './format';

/** The lines above the first blank one. What follows is the input's trailer. */
export function withFooter(rows: Format): Format {
  return {
    ...rows,
    cut: (bytes, from, to, newline) => firstBlankLine(bytes, from, afterLastLine(bytes, from, to, newline), newline),
    recordsEnd: firstBlankLine,
    scan(records, from, to, newline) {
      const offset = firstBlankLine(records.bytes, from, to, newline);
      if (offset === to) return rows.scan(records, from, to, newline);
      const message = 'The table ends at this blank line, and the text below it cannot keep its place. Remove it.';
      throw new SortError('bad-input', message, { offset });
    },
  };
}

function firstBlankLine({ buffer, view }: Bytes, from: number, to: number, newline: Newline): number {
  for (let at = from, end; at < to; at = end + 1) {
    end = findByte(view, at, to, newline);
    if (skipBlanks(buffer, at, end) === end) return at;
  }
  return to;
}
