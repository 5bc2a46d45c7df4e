import { COLON } from '../../../base/ascii';
import { decodeUtf8 } from '../../../base/bytes';
import { quote, SortError } from '../../../base/errors';
import { ignoringPadding, type KeyType } from '../key-type';
import {
  assumedDays,
  assumedYears,
  type DateOrder,
  dayInOrder,
  dayOf,
  isStamp,
  lacksYear,
  needsOrder,
  NO_SUCH_DAY,
  possibleOrders,
} from './calendar';
import { DateScanner } from './date-scanner';
import { SECONDS_BYTES, writeFraction, writeSeconds } from './instant';
import { writeIsoTimes } from './iso-time';
import { zoneNamed } from './zone';

const CHOICES: Record<DateOrder, { value: string; label: string }> = {
  dmy: { value: 'en-GB', label: 'day/month/year' },
  mdy: { value: 'en-US', label: 'month/day/year' },
  ymd: { value: 'en-CA', label: 'year/month/day' },
};

export const date: KeyType = (spelling) => {
  const { dateOrder, minutesFirst } = spelling;
  const refusesYears = spelling.yearless && !spelling.nearMonth;
  const years = assumedYears(spelling);
  const days = assumedDays(spelling);
  const zone = spelling.zone === undefined ? undefined : zoneNamed(spelling.zone);
  const scanned = new DateScanner(spelling.firstYear);
  const encode = ignoringPadding((source, start, end, key) => {
    if (!scanned.scan(source.buffer, start, end)) return false;
    // A time on its own may be a duration.
    if (scanned.hour > 24 && (scanned.count > 0 || scanned.month > 0)) return false;
    if (minutesFirst && isTwoPartTime(source.buffer, start, end)) scanned.readAsMinutes();
    let day: number;
    if (needsOrder(scanned)) {
      day = dateOrder ? dayInOrder(scanned, dateOrder) : NO_SUCH_DAY;
      if (day === NO_SUCH_DAY) day = dayInOnlyOrder(scanned, dateOrder, decodeUtf8(source.buffer.subarray(start, end)));
    } else if (scanned.count === 0 && scanned.month === 0 && scanned.hour >= 0) {
      day = days[Math.min(scanned.hour, 24)];
    } else {
      day = dayOf(scanned, years);
    }
    if (day === NO_SUCH_DAY) return false;
    if (refusesYears && isStamp(scanned) && !lacksYear(scanned))
      throw lateYear(decodeUtf8(source.buffer.subarray(start, end)));
    const { hour, seconds, offsetMinutes, fractionStart, fractionEnd } = scanned;
    key.reserve((fractionEnd - fractionStart) >> 1);
    const local = 3600 * Math.max(hour, 0) + seconds;
    writeSeconds(day, local - (zone && !scanned.zoned ? zone(day, local) : 60 * offsetMinutes), key.view, key.length);
    key.length = writeFraction(source.view, fractionStart, fractionEnd, key.view, key.length + SECONDS_BYTES);
    return true;
  });
  return zone || refusesYears ? encode : Object.assign(encode, { encodeRun: writeIsoTimes });
};

/** Of a value that has been scanned: `9:58` or `59:10`. */
function isTwoPartTime(bytes: Uint8Array, start: number, end: number): boolean {
  return end - start <= 5 && bytes[end - 3] === COLON;
}

export function lateYear(value: string): SortError {
  const problem = `${quote(value)} has a year, but the stamps that the input starts with have none.`;
  return new SortError('bad-input', `${problem} Put a log with years first, so that the others are placed by it.`);
}

/** For a date that the key's order, if there is one, does not explain. */
function dayInOnlyOrder(scanned: DateScanner, known: DateOrder | undefined, value: string): number {
  const orders = possibleOrders(scanned);
  if (orders.length === 0) return NO_SUCH_DAY;
  // Those who put the year first have no rule for a year of four digits that comes last.
  if (known && !(known === 'ymd' && scanned.widths[2] === 4)) {
    throw new SortError(
      'bad-input',
      `${quote(value)} does not fit the order ${CHOICES[known].label} that this key is read in. ` +
        'Spell all its dates one way, or sort it as text.',
    );
  }
  const days = new Set(orders.map((order) => dayInOrder(scanned, order)));
  if (days.size === 1) return dayInOrder(scanned, orders[0]);
  throw new SortError('ambiguous', `The data does not show which number in ${quote(value)} is the day.`, {
    option: 'locale',
    choices: orders.map((order) => CHOICES[order]),
  });
}
