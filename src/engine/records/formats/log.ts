import { CR, LF } from '../../base/ascii';
import { Bytes, Column } from '../../base/bytes';
import type { StampLayout } from '../../base/input-schema';
import type { Field } from '../../base/key';
import { afterLastLine, findEither, lineStart, type Newline, textEnd } from '../../base/search';
import { isoTimeEnd } from '../keys/date/iso-time';
import { type FieldLocator, type Format, prepareValues, wholeRecord, wordLocator } from './format';
import { lines } from './lines';
import { LogClock, type LogContext } from './log-clock';
import { isoMayRepeat } from './repeated-hour';
import { StampFinder } from './stamp';

export const TIMESTAMP: Field = { name: 'timestamp', path: ['timestamp'] };

interface AnyFile {
  /** How many layouts the finder was made for. */
  layouts?: number;
  finder: StampFinder;
  clock: LogClock;
}

/** A stamped line and the unstamped ones under it are a record. Lines above an input's first stamp join its entry. */
export class Log implements Format {
  readonly blankLineBetween = false;
  private known?: AnyFile;

  /** Entries that come with no context, as those of an output do, may have any of the `layouts`. The list may grow. */
  constructor(private readonly layouts?: readonly StampLayout[]) {}

  cut(bytes: Bytes, from: number, to: number, newline: Newline): number {
    const { finder } = this.anyFile();
    let last = from;
    for (let end = afterLastLine(bytes, from, to, newline); end > from;) {
      const start = lineStart(bytes.buffer, from, end - 1, newline);
      if (finder.find(bytes, start, textEnd(bytes.buffer, start, end - 1))) {
        // It takes a stamp further up to show that what lies above the last one is an entry of its own.
        if (last > from) return last;
        last = start;
      }
      end = start;
    }
    return from;
  }

  scan(records: Column, from: number, to: number, newline: Newline, context?: LogContext): number {
    const first = records.count;
    const lineEnds = lines.scan(records, from, to, newline);
    const stamps = (records.stamps ??= new Column());
    stamps.bytes = records.bytes;
    stamps.count = first;
    stamps.reserve(records.count - first);
    const finder = context ? new StampFinder(context.layouts) : this.anyFile().finder;
    records.count = stamps.count = joinLines(records, first, stamps, finder, context);
    return lineEnds;
  }

  locator(field: Field): FieldLocator {
    return field.path ? (records, values) => this.locateStamps(records, values) : wordLocator(field);
  }

  private locateStamps(records: Column, values: Column): void {
    if (records.stamps?.count === records.count) return wholeRecord(records.stamps, values);
    prepareValues(records, values);
    const { bytes } = records;
    const { finder, clock } = this.anyFile();
    for (let i = 0; i < records.count; i++) {
      const found = findInEntry(finder, bytes, records.start[i], records.end[i]);
      if (found) clock.read(bytes);
      values.start[i] = found ? clock.start : records.end[i];
      values.end[i] = found ? clock.end : records.end[i];
    }
  }

  private anyFile(): AnyFile {
    if (this.known && this.known.layouts === this.layouts?.length) return this.known;
    const finder = new StampFinder(this.layouts);
    return (this.known = { layouts: this.layouts?.length, finder, clock: new LogClock(finder) });
  }
}

/** Finds the stamp of the first line that has one. */
export function findInEntry(finder: StampFinder, bytes: Bytes, start: number, end: number): boolean {
  for (let lineEnd; start < end; start = lineEnd + 1) {
    lineEnd = findEither(bytes.view, start, end, LF, CR);
    if (finder.find(bytes, start, lineEnd)) return true;
  }
  return false;
}

/** Whether a line that starts with an ISO time has just that for its stamp, and the clock has nothing to check in it. */
function isPlainIso({ layouts: [main = {}, ...others], shifted, spelling }: LogContext): boolean {
  const isOnly = others.every(({ example }) => example === undefined);
  const example = Bytes.from(main.example ?? '');
  const isIso = isoTimeEnd(example, 0, example.length) === example.length;
  return isIso && isOnly && main.after === undefined && !shifted && spelling?.nearMonth !== undefined;
}

/** Joins the lines from `first` on into entries, notes their stamps, and returns the new count. */
function joinLines(records: Column, first: number, stamps: Column, finder: StampFinder, context?: LogContext): number {
  const clock = new LogClock(finder, context);
  const mayCutShort = context !== undefined && isPlainIso(context);
  const watchesHours = context?.watchesHours ?? false;
  const { bytes, start, end, count } = records;
  let last = first - 1;
  let sawStamp = false;
  stamps.start[first] = stamps.end[first] = 0;
  for (let i = first; i < count; i++) {
    const isoEnd = mayCutShort && sawStamp ? isoTimeEnd(bytes, start[i], end[i]) : -1;
    if (isoEnd >= 0 && !(watchesHours && isoMayRepeat(bytes.buffer, start[i]))) {
      clock.openHour = -1;
      stamps.start[++last] = start[last] = start[i];
      stamps.end[last] = isoEnd;
      end[last] = end[i];
      continue;
    }
    const stamped = finder.find(bytes, start[i], end[i]);
    if (i === first || (stamped && sawStamp)) start[++last] = start[i];
    end[last] = end[i];
    // Above the first stamped line, one may hide behind a stray line end, as after a progress bar.
    const counts = sawStamp
      ? stamped
      : stamps.end[first] === 0 && (stamped || findInEntry(finder, bytes, start[i], end[i]));
    sawStamp ||= stamped;
    if (!counts) continue;
    clock.read(bytes);
    stamps.start[last] = clock.start;
    stamps.end[last] = clock.end;
  }
  return last + 1;
}
