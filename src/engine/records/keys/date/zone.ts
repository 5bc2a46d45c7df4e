import { badOption, quote } from '../../../base/errors';
import { SECONDS_A_DAY, UNIX_EPOCH } from './calendar';

/** The offset, in seconds, of a local time that is given as a day and the seconds since its start. */
export type Zone = (day: number, seconds: number) => number;

/** Clocks are changed only at the start of a quarter of an hour. */
const QUARTER_SECONDS = 900;
const MAX_CACHED = 2 ** 16;

function offsetIn(text: string): number | undefined {
  const match = /^(?:utc|gmt|z$)?(?:([-+])([01]?\d):?([0-5]\d)?(?::(\d\d))?)?$/i.exec(text);
  if (!match) return undefined;
  const [, sign, hours = 0, minutes = 0, seconds = 0] = match as (string | undefined)[];
  return (sign === '-' ? -1 : 1) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
}

/** An IANA name or an offset. A time that a change of the clocks repeats or skips has the offset from before it. */
export function zoneNamed(name: string): Zone {
  const fixed = offsetIn(name);
  if (fixed !== undefined) return () => fixed;
  const format = formatIn(name);
  const offsetAt = (unix: number): number => offsetIn(format.format(1000 * unix).replace(/^.*(?=GMT)/, '')) ?? 0;
  const known = new Map<number, number>();
  return (day, seconds) => {
    const quarter = Math.floor(((day - UNIX_EPOCH) * SECONDS_A_DAY + seconds) / QUARTER_SECONDS);
    let offset = known.get(quarter);
    if (offset !== undefined) return offset;
    const local = quarter * QUARTER_SECONDS;
    const [before, after] = [offsetAt(local - SECONDS_A_DAY), offsetAt(local + SECONDS_A_DAY)];
    offset =
      before !== after && offsetAt(local - before) !== before && offsetAt(local - after) === after ? after : before;
    if (known.size === MAX_CACHED) known.clear();
    known.set(quarter, offset);
    return offset;
  };
}

function formatIn(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    const message = `${quote(timeZone)} is no time zone. Give a name such as Europe/Oslo, or an offset such as +02:00.`;
    throw badOption('zone', message);
  }
}
