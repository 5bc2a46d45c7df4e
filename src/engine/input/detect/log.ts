import { least, max, min } from 'd3-array';
import { decodeUtf8, encodeUtf8 } from '../../base/bytes';
import type { StampLayout } from '../../base/input-schema';
import type { ValueFormat } from '../../base/value-format';
import { Log, TIMESTAMP } from '../../records/formats/log';
import { isPartial } from '../../records/formats/log-clock';
import {
  assumedYears,
  DATE_ORDERS,
  dateOfDay,
  type DateOrder,
  dayInOrder,
  dayNumber,
  isoDay,
  needsOrder,
  NO_SUCH_DAY,
  NO_YEAR,
  SECONDS_A_DAY,
} from '../../records/keys/date/calendar';
import { DateScanner } from '../../records/keys/date/date-scanner';
import { Kind } from '../../records/keys/date/stamp-scanner';
import { guessKey, guessType } from '../../records/keys/guess';
import type { Head } from '../head';
import { stampsOf } from '../log-follower';
import { type Clues, type Detector, Evidence } from './detector';
import { jsonlDetector } from './json';
import { SampleRecords } from './sample';
import { addLayouts, learnStamps, type LogStamps } from './stamps';

const ENDING = /\.log(?:[.-][\d.-]+)?(?:\.(?:gz|bz2|xz|zst))?$/i;
/** Logs that start so few hours before midnight may be the start of those that start after it. */
const EVENING_HOURS = 6;

export const logDetector: Detector = {
  format: 'log',
  label: 'sort its entries by their time',

  evidence(clues) {
    if (clues.options.header) return Evidence.none;
    const most = max(clues.sample.heads, (head) => evidenceIn(head, clues)) ?? Evidence.none;
    // JSON Lines beside a log are one too, whatever their name.
    const named = clues.queue.listed.filter(({ name }) => jsonlDetector.ending?.test(name));
    const isMixed = named.length > 0 && named.length < clues.queue.listed.length && wantsTime(clues);
    return isMixed && most >= Evidence.clear ? Evidence.certain : most;
  },

  async propose(clues) {
    const { queue, options } = clues;
    const logs: LogStamps[] = [];
    for (const { input } of clues.sample.heads) logs.push(...[(await stampsOf(input)) ?? []].flat());
    // Logs that are merged come from different programs and months, so the first does not speak for the others.
    const sample =
      clues.sample.whole || queue.listed.length === 1 ? clues.sample : await clues.sample.withLaterInputs(queue);
    const stamps: StampLayout[] = [];
    for (const { layouts } of logs) addLayouts(stamps, layouts);
    // A glimpse may not show all of a layout, so the job learns these again.
    const later = sample.heads.slice(clues.sample.heads.length).flatMap((head) => learnStamps(head) ?? []);
    const glimpsed = [...stamps];
    for (const { layouts } of later) addLayouts(glimpsed, layouts);
    logs.push(...later);
    const records = new SampleRecords(sample, new Log(glimpsed), []);
    const values = records.values(TIMESTAMP, 200).filter(Boolean);
    const { spelling } = guessKey(values, { type: 'date', locale: options.locale, zone: options.zone });
    const dateOrder =
      spelling.dateOrder ??
      glimpsed.find((layout) => layout.dateOrder)?.dateOrder ??
      closestOrder(sample.whole ? records.values(TIMESTAMP) : values, sample.whole, queue.listed.length === 1);
    return {
      layout: { format: 'log', stamps },
      sample,
      records,
      defaultField: TIMESTAMP.name,
      inDoubt: !dateOrder && values.some((value) => /^\d\d?[-/.]\d\d?[-/.]/.test(value)),
      fields: () => ({
        known: [TIMESTAMP],
        typeOf: (field, asked) =>
          field === TIMESTAMP && (asked === 'auto' || asked === 'date')
            ? { type: 'date', spelling: placePartialStamps({ ...spelling, ...(dateOrder && { dateOrder }) }, logs) }
            : undefined,
      }),
    };
  },
};

function wantsTime({ fields }: Clues): boolean {
  return fields.every((field) => field === TIMESTAMP.name);
}

function evidenceIn(head: Head, clues: Clues): Evidence {
  const { sample, queue, options } = clues;
  // Each long number might be a stamp, but a log says more.
  if (!/[^\d.+\r\n-]/.test(decodeUtf8(head.bytes))) return Evidence.none;
  const stamps = learnStamps(head);
  const isNamed = queue.listed.some(({ name }) => ENDING.test(name));
  if (!stamps) {
    // Its times are spelled in some unknown way, and sorting its lines would tear the entries.
    const hasTimes = 2 * sample.lines.filter((line) => /^\S.{0,30}\d:\d\d/.test(line)).length > sample.lines.length;
    return isNamed && hasTimes && !options.keys ? Evidence.likely : Evidence.none;
  }
  const { stamped, lines, onFirstLine, isUsual, before, after, direction } = stamps;
  const isMost = 2 * stamped >= lines;
  // Sorting the lines would tear the traces from their entries, so that is at least a question.
  const hasTraces = onFirstLine && !options.keys && sample.lines.some((line) => /^(?:\t| {2})/.test(line));
  const isExact = /:\d\d?:|\d{6}/.test(stamps.layouts[0].example ?? '');
  const otherwise = hasTraces && isExact && (isUsual || stamped > 1) ? Evidence.possible : Evidence.none;
  if (isUsual) {
    // In a list of dates, those without a time are records too.
    if (stamped < lines && guessType(sample.lines) === 'date') return Evidence.none;
    // Stack traces may outnumber the entries, so a `.log` file needs only one stamp.
    if (isNamed && wantsTime(clues) && (/^[^,;\t]/.test(after) || stamped < lines - 1)) return Evidence.named;
    const isBelowBanner = stamped === 1 && sample.lines.slice(0, -1).every((line) => line.startsWith('#'));
    return isNamed || isMost || isBelowBanner || (onFirstLine && stamped > 1) ? Evidence.clear : otherwise;
  }
  if (stamps.isHeading && isExact && wantsTime(clues)) return Evidence.confirmed;
  // Many texts have a time somewhere in each line, so any other stamp needs a second sign.
  if (!wantsTime(clues) || !/[a-z]/i.test(before + after)) return Evidence.none;
  const fillsCell = /(?:^|[,;\t])"?$/.test(before) && /^"?(?:[,;\t]|$)/.test(after);
  if (isNamed)
    return 10 * stamped >= lines || onFirstLine ? (fillsCell ? Evidence.likely : Evidence.clear) : Evidence.none;
  const isRecord = before.startsWith('{') && !/"(?:msg|message|level|log|severity|@m|@mt)"/i.test(before + after);
  if (fillsCell || isRecord) return Evidence.none;
  const isChronicle = direction > 0 && (stamped > 1 || queue.listed.length > 1) && isExact;
  return isChronicle && (4 * stamped >= lines || onFirstLine) ? Evidence.clear : otherwise;
}

/** A log's days follow each other, so of the orders that its numbers allow, that which keeps them closest is meant. */
function closestOrder(values: string[], whole: boolean, isOneLog: boolean): DateOrder | undefined {
  const date = new DateScanner();
  const days = DATE_ORDERS.map((): number[] => []);
  for (const bytes of values.map(encodeUtf8)) {
    if (!date.scan(bytes, 0, bytes.length) || !needsOrder(date)) continue;
    DATE_ORDERS.forEach((order, index) => days[index].push(dayInOrder(date, order)));
  }
  const spans = days.map((list) =>
    list.length === 0 || list.includes(NO_SUCH_DAY) ? Infinity : max(list)! - min(list)!,
  );
  const [closest, next] = spans.toSorted((a, b) => a - b);
  // Within one day, the order changes nothing.
  const isClear = closest === 0 ? whole : isOneLog && 10 * closest < next;
  return isClear ? DATE_ORDERS[spans.indexOf(closest)] : undefined;
}

/** Says in which year and on which day the logs start whose stamps have none: near the others, and near each other. */
function placePartialStamps(guessed: ValueFormat, logs: LogStamps[]): ValueFormat {
  const spelling = { ...guessed, spansNewYear: undefined, firstYear: undefined };
  const startsOf = ({ times, direction }: LogStamps): number[] => (direction > 0 ? times.slice(0, 1) : times);
  const monthAt = (position: number): number =>
    Math.floor(dateOfDay(dayNumber(NO_YEAR, 1, 1) + Math.floor(position / SECONDS_A_DAY)) / 100) % 100;
  const yearless = logs.filter(({ kind }) => kind === Kind.monthAndDay);
  const dated = logs.filter(({ kind }) => !isPartial(kind));
  const latest = max(dated, ({ times }) => max(times)) ?? -1;
  if (latest >= 0) spelling.nearMonth ??= isoDay(Math.floor(latest / SECONDS_A_DAY)).slice(0, 7);
  if (!spelling.nearMonth && yearless.length > 0) {
    const months = [...new Set(yearless.flatMap(({ times }) => times.map(monthAt)))];
    const spanFrom = (first: number): number => Math.max(...months.map((month) => (month - first + 12) % 12));
    spelling.firstMonth = least(
      new Set(yearless.flatMap(startsOf).map(monthAt)),
      (first) => spanFrom(first) + first / 100,
    );
  }
  if (!spelling.nearMonth) spelling.yearless = undefined;

  const hours = logs
    .filter(({ kind }) => kind === Kind.time)
    .flatMap(startsOf)
    .map((position) => Math.floor(position / 3600) % 24);
  const years = assumedYears(spelling);
  const inYear = (position: number): number => position + SECONDS_A_DAY * dayNumber(years[monthAt(position) - 1], 1, 1);
  const others = min([...dated.map(({ times }) => times[0]), ...yearless.map(({ times }) => inYear(times[0]))]);
  const earliest = min(hours) ?? 0;
  const evening = min(hours.filter((hour) => hour > earliest && earliest + 24 - hour <= EVENING_HOURS));
  const first =
    others === undefined ? 24 * dayNumber(NO_YEAR, 1, 1) + (evening ?? earliest) : Math.floor(others / 3600) - 12;
  if (first >= 0) spelling.timesFrom = `${isoDay(Math.floor(first / 24))}T${String(first % 24).padStart(2, '0')}`;
  return spelling;
}
