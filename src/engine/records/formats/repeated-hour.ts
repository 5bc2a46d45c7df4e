import { ZERO } from '../../base/ascii';
import { dateOfDay, dayNumber, UNIX_EPOCH } from '../keys/date/calendar';
import type { Zone } from '../keys/date/zone';

// Local stamps run through one hour twice when the clocks go back. These say which hours that may be.

/** Europe, North America, Australia and New Zealand repeat an hour between 1:00 and 4:00 on a Sunday. */
export function isEarlyHour(hour: number): boolean {
  return hour >= 1 && hour <= 3;
}

/** Their Sundays lie from October 25 to November 7, and in the first week of April. */
export function mayRepeat(day: number, hour: number, knowsYear: boolean): boolean {
  if (day < 0 || !isEarlyHour(hour) || (knowsYear && (day - UNIX_EPOCH + 4) % 7 !== 0)) return false;
  const date = dateOfDay(day) % 10_000;
  return (date >= 1025 && date <= 1107) || (date >= 401 && date <= 407);
}

/** False for most of the ISO times at `at` that `mayRepeat` rules out, and for no others. */
export function isoMayRepeat(buffer: Uint8Array, at: number): boolean {
  if (buffer[at + 11] !== ZERO || !isEarlyHour(buffer[at + 12] - ZERO)) return false;
  return buffer[at + 5] !== ZERO || buffer[at + 6] === ZERO + 4;
}

/** The offset in seconds of an hour's second round, if the zone repeats that hour. */
export function secondOffset(zone: Zone, day: number, hour: number): number | undefined {
  const after = zone(day, 3600 * (hour + 1));
  return zone(day, 3600 * hour) - after === 3600 ? after : undefined;
}

/** Whether its clocks are changed nowadays. */
export function hasSummerTime(zone: Zone): boolean {
  return zone(dayNumber(2025, 1, 1), 0) !== zone(dayNumber(2025, 7, 1), 0);
}
