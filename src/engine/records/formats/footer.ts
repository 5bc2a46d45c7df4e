import type { Bytes } from '../../base/bytes';
import { SortError } from '../../base/errors';
import { afterLastLine, findByte, type Newline, skipBlanks } from '../../base/search';
import type { Format } from './format';

/** Rows up to the line that `findEnd` finds, where the input's trailer starts. `message` refuses rows below that. */
export function endingAt(rows: Format, findEnd: Format['cut'], message: string): Format {
  return {
    ...rows,
    cut: (bytes, from, to, newline) => findEnd(bytes, from, afterLastLine(bytes, from, to, newline), newline),
    recordsEnd: findEnd,
    scan(records, from, to, newline) {
      const offset = findEnd(records.bytes, from, to, newline);
      if (offset === to) return rows.scan(records, from, to, newline);
      throw new SortError('bad-input', message, { offset });
    },
  };
}

/** The lines above the first blank one. */
export function withFooter(rows: Format): Format {
  const message = 'The table ends at this blank line, and the text below it cannot keep its place. Remove it.';
  return endingAt(rows, firstBlankLine, message);
}

function firstBlankLine({ buffer, view }: Bytes, from: number, to: number, newline: Newline): number {
  for (let at = from, end; at < to; at = end + 1) {
    end = findByte(view, at, to, newline);
    if (skipBlanks(buffer, at, end) === end) return at;
  }
  return to;
}
