import type { Column } from '../../bytes';
import type { Field } from '../../reading';
import type { FieldLocator } from '../format';
import { findBlank, skipBlanks } from '../search';

/** Gives `values` one entry per record, for a locator to fill in. */
export function prepareValues(records: Column, values: Column): void {
  values.bytes = records.bytes;
  values.count = 0;
  values.reserve(records.count);
  values.count = records.count;
}

export const wholeRecord: FieldLocator = (records, values) => {
  prepareValues(records, values);
  values.start.set(records.start.subarray(0, records.count));
  values.end.set(records.end.subarray(0, records.count));
};

/** The locator of formats whose fields are the words between blanks. */
export function wordLocator({ position }: Field): FieldLocator {
  return position === undefined ? wholeRecord : (records, values) => locateWords(records, values, position);
}

function locateWords(records: Column, values: Column, position: number): void {
  prepareValues(records, values);
  const { buffer, view } = records.bytes;
  for (let i = 0; i < records.count; i++) {
    const end = records.end[i];
    let start = skipBlanks(buffer, records.start[i], end);
    for (let word = 1; word < position && start < end; word++) {
      start = skipBlanks(buffer, findBlank(view, start, end), end);
    }
    values.start[i] = start;
    values.end[i] = findBlank(view, start, end);
  }
}
