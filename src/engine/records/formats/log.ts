import { CR, LF } from '../../base/ascii';
import { type Bytes, Column } from '../../base/bytes';
import type { Field } from '../../base/input-schema';
import { afterLastLine, findEither, lineStart, type Newline } from '../../base/search';
import { type FieldLocator, type Format, prepareValues, wholeRecord, wordLocator } from './format';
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
  const stamps = (records.found ??= new Column(records.bytes));
  stamps.count = first;
  stamps.reserve(records.count - first);
  records.count = stamps.count = joinLines(records, first, stamps);
  // Only this one may start with lines that have no stamp.
  if (first < records.count) locateStamp(records, first, stamps);
  return lineEnds;
}

/** Joins the lines from `first` on into entries, notes the stamps that they start with, and returns the new count. */
function joinLines({ bytes, start, end, count }: Column, first: number, stamps: Column): number {
  const { start: stampStart, end: stampEnd } = stamps;
  let last = (first - 1) | 0;
  let sawStamp = false;
  for (let i = first | 0; i < count; i++) {
    const stamped = stamp.find(bytes, start[i], end[i]);
    if (i === first || (stamped && sawStamp)) start[(last = (last + 1) | 0)] = start[i];
    end[last] = end[i];
    if (!stamped) continue;
    stampStart[last] = stamp.start;
    stampEnd[last] = stamp.end;
    sawStamp = true;
  }
  return last + 1;
}

function locateStamps(records: Column, values: Column): void {
  if (records.found?.count === records.count) return wholeRecord(records.found, values);
  prepareValues(records, values);
  for (let i = 0; i < records.count; i++) locateStamp(records, i, values);
}

function locateStamp(records: Column, index: number, values: Column): void {
  const { bytes } = records;
  const end = records.end[index];
  let start = records.start[index];
  while (start < end && !stamp.find(bytes, start, end)) start = findEither(bytes.view, start, end, LF, CR) + 1;
  values.start[index] = start < end ? stamp.start : end;
  values.end[index] = start < end ? stamp.end : end;
}
