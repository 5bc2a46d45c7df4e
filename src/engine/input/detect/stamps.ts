import { Column, decodeLatin1, decodeUtf8 } from '../../base/bytes';
import type { StampLayout } from '../../base/input-schema';
import { filledLines } from '../../records/formats/lines';
import { cycleOf, isPartial, positionOf } from '../../records/formats/log-clock';
import { scanExample, StampFinder, USUAL_STAMP } from '../../records/formats/stamp';
import {
  assumedYears,
  type DateOrder,
  dayInOrder,
  dayOf,
  needsOrder,
  possibleOrders,
  SECONDS_A_DAY,
} from '../../records/keys/date/calendar';
import { Kind, StampScanner, Words } from '../../records/keys/date/stamp-scanner';
import type { Head } from '../head';

// Learns from the start of one log where its lines have their stamps, and how those are spelled.

/** So many lines that are not indented are learned from, and so many of them may bring a layout of their own. */
const MAX_LINES = 100;
const MAX_SEARCHED_LINES = 30;
const MAX_LAYOUTS = 4;
const WORD_PLACES = Array.from({ length: 12 }, (_, index) => ({ after: ' ', nth: index + 1 }));
const MARK_PLACES = ['[', '|', ']', '>', '(', ',', ';', '\t', '#', ':', '+'].flatMap((after) =>
  [1, 2, 3].map((nth) => ({ after, nth })),
);
/** Spares the search most lines that have no stamp. */
const TIME_OF_DAY = /\d:\d\d?:\d|\d:\d\d\b|\d{6}[ T.]?\d{4}/;
const NAMES = /"[\w@$.-]+"(?=\s*:)|(?<=^|\s)[\w.-]+=/g;
const TIME_NAME = /^"?[@$_]*(?:t|ts|time|timestamp|date|datetime|asctime)["=]$/i;
const LIKELY_TIME_NAME = /time|date|(?:_at|[a-z]At|_ts)["=]/i;
/** What Docker Compose puts before each line, when it gathers the logs of several programs. */
const SERVICE = /^\S+-\d+ +\| /;
/** A line that heads an entry is set off as a comment or a rule. */
const HEADING = /^(?:#|[-=*]{2})/;
/** A log is chronological if so many of its steps go one way. */
const MOSTLY = 0.8;
const YEARS = assumedYears({});

/** A stamp in a line of the sample. */
interface Hit {
  line: number;
  start: number;
  end: number;
  /** In seconds: from the start of its year or day if it is partial, else one for each order that its numbers allow. */
  times: number[];
  words: number;
  orders?: DateOrder[];
}

interface Candidate {
  layout: StampLayout;
  kind: number;
  hits: Hit[];
  isHeading?: boolean;
}

/** What the start of a log shows. Apart from `layouts`, it is about the stamp that most entries have. */
export interface LogStamps {
  layouts: StampLayout[];
  kind: number;
  /** 1 if it runs forward in time, -1 if the newest entry comes first, 0 if neither. */
  direction: number;
  /** See `Hit.times`. */
  times: number[];
  /** How many lines are stamped, of how many that are not indented. */
  stamped: number;
  lines: number;
  onFirstLine: boolean;
  /** Whether it is a day and a time in one of the usual places. */
  isUsual: boolean;
  /** Whether it stands in a line that heads each entry, as `# Time: ` does in MySQL's slow log. */
  isHeading: boolean;
  /** What its first line holds before and after it. */
  before: string;
  after: string;
}

/** Undefined if no line is stamped. */
export function learnStamps(head: Head, maxLines = MAX_LINES): LogStamps | undefined {
  const { bytes } = head;
  const all = head.read(filledLines).batch.records;
  const lines = new Column(all.bytes);
  for (let i = 0; i < all.count && lines.count < maxLines; i++) {
    if (!/^[ \t]/.test(String.fromCharCode(bytes[all.start[i]]))) lines.push(all.start[i], all.end[i]);
  }
  const candidates = findCandidates(lines).sort(
    (a, b) => weightOf(b) - weightOf(a) || a.hits[0].start - b.hits[0].start,
  );
  const main = candidates.at(0);
  if (!main) return undefined;

  const taken = new Set(main.hits.map(({ line }) => line));
  const layouts = [settle(main, lines)];
  const usual = hitsOf(new StampFinder(), lines);
  const isShared = SERVICE.test(lines.text(main.hits[0].line));
  let takesUsual = true;
  for (const other of candidates.slice(1)) {
    const hits = other.hits.filter(({ line }) => !taken.has(line));
    const isUsual = hits.length > 0 && usual.some(({ start }) => start === hits[0].start);
    // Below a heading, a named time is a field of its entry.
    const joins = isUsual || (!main.isHeading && mayJoin(other, isShared));
    if (hits.length === 0 || layouts.length === MAX_LAYOUTS || !joins) continue;
    if (isQuoted({ ...other, hits }, main)) {
      takesUsual &&= !isUsual;
      continue;
    }
    layouts.push(settle({ ...other, hits }, lines));
    for (const { line } of hits) taken.add(line);
  }
  const { kind, hits } = main;
  const [{ line, start, end }] = hits;
  const times = hitsOf(new StampFinder(layouts.slice(0, 1)), lines).map((hit) => hit.times[0]);
  return {
    layouts: takesUsual ? [...layouts, USUAL_STAMP] : layouts,
    kind,
    direction: directionOf(times, isPartial(kind) ? cycleOf(kind) : Infinity),
    times,
    stamped: taken.size,
    lines: lines.count,
    onFirstLine: taken.has(0),
    isUsual: usual.some((hit) => hit.start === start),
    isHeading: main.isHeading ?? false,
    before: decodeUtf8(bytes.subarray(lines.start[line], start)),
    after: decodeUtf8(bytes.subarray(end, lines.end[line])),
  };
}

/** The places in a line where a stamp might stand. */
function placesIn(line: string): StampLayout[] {
  const named = [...new Set(line.match(NAMES))].filter((name) => TIME_NAME.test(name) || LIKELY_TIME_NAME.test(name));
  const places = line.startsWith('{')
    ? []
    : [{}, ...MARK_PLACES.filter(({ after }) => line.includes(after)), ...WORD_PLACES];
  return [...named.map((after) => ({ after })), ...places];
}

/** Each place and spelling that some line shows, with all the lines that have it. */
function findCandidates(lines: Column): Candidate[] {
  const found = new Map<string, Candidate>();
  const finders = new Map<string, StampFinder>();
  const explained = new Set<number>();
  for (let line = 0, searched = 0; line < lines.count && searched < MAX_SEARCHED_LINES; line++) {
    const text = explained.has(line) ? '' : decodeLatin1(lines.at(line));
    if (!TIME_OF_DAY.test(text)) continue;
    const before = found.size;
    for (const place of placesIn(text)) {
      const name = `${place.after} ${place.nth}`;
      const finder = finders.get(name) ?? new StampFinder([place], true);
      finders.set(name, finder);
      if (!finder.find(lines.bytes, lines.start[line], lines.end[line])) continue;
      const { kind, shape } = finder.stamp;
      const id = `${name} ${shape}`;
      if (found.has(id)) continue;
      const hits = hitsOf(finder, lines, shape);
      // A serial number may be spelled like a stamp, but names no real day.
      if (hits.every(({ times }) => times[0] < 0)) continue;
      found.set(id, { layout: place, kind, hits, isHeading: kind !== Kind.time && areHeadings(hits, lines) });
      if (place.after === undefined || TIME_NAME.test(place.after)) for (const hit of hits) explained.add(hit.line);
    }
    if (found.size > before) searched++;
  }
  return [...found.values()];
}

/** Whether the text starts with one of these lines, they all start alike, and each has other lines below it. */
function areHeadings(hits: Hit[], lines: Column): boolean {
  if (hits.length < 2 || hits[0].line > 0) return false;
  const leadOf = ({ line, start }: Hit): string => decodeLatin1(lines.bytes.buffer.subarray(lines.start[line], start));
  const lead = leadOf(hits[0]);
  return HEADING.test(lead) && hits.slice(1).every((hit, i) => hit.line > hits[i].line + 1 && leadOf(hit) === lead);
}

function hitsOf(finder: StampFinder, lines: Column, shape?: number): Hit[] {
  const hits: Hit[] = [];
  const { stamp } = finder;
  for (let line = 0; line < lines.count; line++) {
    if (!finder.find(lines.bytes, lines.start[line], lines.end[line])) continue;
    if (shape !== undefined && stamp.shape !== shape) continue;
    const isOpen = stamp.kind === Kind.monthAndDay && stamp.count === 2;
    const orders = needsOrder(stamp)
      ? possibleOrders(stamp)
      : isOpen && stamp.numbers[0] > 12
        ? (['dmy'] as DateOrder[])
        : undefined;
    const inOrder = finder.dateOrder ? [finder.dateOrder] : orders;
    const days = needsOrder(stamp) ? inOrder?.map((order) => dayInOrder(stamp, order)) : undefined;
    const time = 3600 * stamp.hour + stamp.seconds - 60 * stamp.offsetMinutes;
    const times = isPartial(stamp.kind)
      ? [positionOf(finder)]
      : (days?.length ? days : [dayOf(stamp, YEARS)]).map((day) => day * SECONDS_A_DAY + time);
    hits.push({ line, start: finder.start, end: finder.end, times, words: stamp.words, orders });
  }
  return hits;
}

/** Messages hold times too. They seldom start a line or an entry, or have the name that loggers give the time of an entry. */
function weightOf({ layout: { after }, kind, hits, isHeading }: Candidate): number {
  if (isHeading) return hits.length * 100;
  const isDated = kind === Kind.date || kind === Kind.monthAndDay;
  if (after === undefined && hits.length > 1 && (isDated || hits[0].line === 0)) {
    return hits.length * (hits[0].line === 0 ? 200 : 100);
  }
  const place = after === undefined ? 4 : TIME_NAME.test(after) ? 3 : 1;
  return hits.length * place * (kind === Kind.time ? 0.4 : 1);
}

/** Whether it could be the stamp of another program that writes to the same file. */
function mayJoin({ layout: { after }, kind }: Candidate, isShared: boolean): boolean {
  if (isShared) return kind === Kind.date || kind === Kind.monthAndDay;
  return kind !== Kind.time && (after === undefined ? kind !== Kind.epoch : TIME_NAME.test(after));
}

/** Whether these are dates in messages: between the log's own entries, and more than a day from the one above. */
function isQuoted(other: Candidate, main: Candidate): boolean {
  const cycle = isPartial(other.kind) || isPartial(main.kind) ? 365.2425 * SECONDS_A_DAY : Infinity;
  const isNear = (one: number, two: number): boolean => {
    const distance = Math.abs(one - two) % cycle;
    return Math.min(distance, cycle - distance) < (cycle < Infinity ? 3 : 1) * SECONDS_A_DAY;
  };
  const between = other.hits.filter(
    ({ line }) => line > main.hits[0].line && line < main.hits[main.hits.length - 1].line,
  );
  const below = other.hits.filter(({ line }) => line > main.hits[0].line);
  // Several lines after the last entry are another log that was appended.
  const suspects = below.length === 1 ? below : between;
  const isFar = ({ line, times }: Hit): boolean => {
    const above = main.hits.findLastIndex((hit) => hit.line < line);
    return !main.hits
      .slice(above, above + 2)
      .some((hit) => hit.times.some((one) => times.some((two) => isNear(one, two))));
  };
  return suspects.length > 0 && (main.kind === Kind.time || suspects.every(isFar));
}

/** The candidate's layout, with what holds for all its stamps. A word is part of them only if each has one. */
function settle({ layout, hits }: Candidate, { bytes: { buffer } }: Column): StampLayout {
  const words = hits.reduce<number>((common, hit) => common & hit.words, Words.all);
  const [{ start, end }] = hits;
  const example = decodeUtf8(buffer.subarray(start, new StampScanner().scanStamp(buffer, start, end, words)));
  const dateOrder = hits.find(({ orders }) => orders?.length === 1)?.orders?.[0];
  return { ...layout, example, ...(dateOrder && { dateOrder }) };
}

function directionOf(times: number[], cycle: number): number {
  const steps = times.slice(1).flatMap((time, index) => time - times[index] || []);
  const mostlyGo = (direction: number): boolean =>
    steps.filter((step) => direction * step > 0 || direction * step < -cycle / 2).length >= MOSTLY * steps.length;
  return mostlyGo(1) ? 1 : mostlyGo(-1) ? -1 : 0;
}

/** Adds the layouts that read some stamp as none of the `known` does. */
export function addLayouts(known: StampLayout[], layouts: readonly StampLayout[]): void {
  const idOf = (layout: StampLayout): string => {
    const { shape, words, zoned, offsetMinutes } = scanExample(layout);
    return JSON.stringify([
      layout.after,
      layout.nth,
      layout.dateOrder,
      !layout.example,
      shape,
      words,
      zoned,
      offsetMinutes !== 0,
    ]);
  };
  const ids = new Set(known.map(idOf));
  known.push(...layouts.filter((layout) => !ids.has(idOf(layout))));
}
