import { isDigit } from '../../base/ascii';
import { Column, encodeUtf8 } from '../../base/bytes';
import type { Field, Key } from '../../base/key';
import { type Format, wholeRecord } from './format';

/** The number at the end of a counted record. */
export const COUNT: Field = { name: 'count', path: ['count'] };

/** The format of what `count` writes: a record of another format, then `delimiter` and a number. */
export function withCounts(format: Format, delimiter = '\t'): Format {
  const gap = encodeUtf8(delimiter).length;
  return {
    ...format,
    locator(field) {
      const rest = new Column();
      const locate = format.locator(field.path ? WHOLE_TEXT.field : field);
      return (records, values) => {
        wholeRecord(records, rest);
        const { start, end, count, bytes } = rest;
        for (let i = 0; i < count; i++) {
          let digits = end[i];
          while (digits > start[i] && isDigit(bytes.buffer[digits - 1])) digits--;
          if (field.path) start[i] = digits;
          else end[i] = Math.max(start[i], digits - gap);
        }
        locate(rest, values);
      };
    },
  };
}

export const WHOLE_TEXT: Key = { field: { name: '0' }, type: 'text', descending: false, spelling: {} };
