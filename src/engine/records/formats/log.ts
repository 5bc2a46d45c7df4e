import { CR, LF } from '../../base/ascii';
import type { Bytes, Column } from '../../base/bytes';
import type { Field } from '../../base/key';
import { afterLastLine, findEither, lineStart, type Newline } from '../../base/search';
import { type FieldLocator, type Format, prepareValues, wordLocator } from './format';
import { lines } from './lines';
import { STAMP_WINDOW, StampFinder } from './stamp';

export const TIMESTAMP: Field = { name: 'timestamp', path: ['timestamp'] };

/** A stamped line and the unstamped ones under it are a record. Lines above an input's first stamp join its entry. */
export const log: Format = {
  blankLineBetween: false,
  cut: startOfLastEntry,
  scan: scanEntries,
  locator: (field): FieldLocator => (field.path ? locateStamps : wordLocator(field)),
};

const stamp = new StampFinder();

function startOfLastEntry(bytes: Bytes, from: number, to: number, newline: Newline): number {
  const unfinished = afterLastLine(bytes, from, to, newline);
  let last = to - unfinished >= STAMP_WINDOW && stamp.find(bytes, unfinished, to) ? unfinished : from;
  for (let end = unfinished; end > from;) {
    const start = lineStart(bytes.buffer, from, end - 1, newline);
    if (stamp.find(bytes, start, end - 1)) {
      // It takes a stamp further up to show that what lies above the last one is an entry of its own.
      if (last > from) return last;
      last = start;
    }
    end = start;
  }
  return from;
}

function scanEntries(records: Column, from: number, to: number, newline: Newline): number {
  const first = records.count;
  const lineEnds = lines.scan(records, from, to, newline);
  const { bytes, start, end, count } = records;
  let last = first - 1;
  let sawStamp = false;
  for (let i = first; i < count; i++) {
    const stamped = stamp.find(bytes, start[i], end[i]);
    if (i === first || (stamped && sawStamp)) start[++last] = start[i];
    end[last] = end[i];
    sawStamp ||= stamped;
  }
  records.count = last + 1;
  return lineEnds;
}

function locateStamps(records: Column, values: Column): void {
  prepareValues(records, values);
  const { bytes } = records;
  for (let i = 0; i < records.count; i++) {
    const end = records.end[i];
    let start = records.start[i];
    while (start < end && !stamp.find(bytes, start, end)) start = findEither(bytes.view, start, end, LF, CR) + 1;
    values.start[i] = start < end ? stamp.start : end;
    values.end[i] = start < end ? stamp.end : end;
  }
}
