import { QUOTE } from '../../base/ascii';
import type { Column } from '../../base/bytes';
import type { Field } from '../../base/key';
import { findByte } from '../../base/search';
import { type FieldLocator, type Format, prepareValues } from './format';
import { JsonPath, type JsonUnit } from './json-path';
import { appendUnescaped, BACKSLASH } from './json-string';
import { filledLines } from './lines';

/** A JSON value on each line. Its locators check the lines, since finding a field takes the same walk. */
export const jsonl: Format = { ...filledLines, locator: (field) => jsonLocator(field, 'line') };

export function jsonLocator({ path = [] }: Field, unit: JsonUnit): FieldLocator {
  const finder = new JsonPath(path, unit);
  return (records, values) => locate(records, values, finder);
}

function locate(records: Column, values: Column, finder: JsonPath): void {
  prepareValues(records, values);
  const { bytes } = records;
  for (let i = 0; i < records.count; i++) {
    finder.find(bytes, records.start[i], records.end[i]);
    let { start, end } = finder;
    if (start < end && bytes.buffer[start] === QUOTE) {
      start++;
      end--;
      if (findByte(bytes.view, start, end, BACKSLASH) < end) {
        const copy = bytes.length;
        appendUnescaped(bytes, start, end);
        start = copy;
        end = bytes.length;
      }
    }
    values.start[i] = start;
    values.end[i] = end;
  }
}
