import { Bytes } from '../../base/bytes';
import { attempt } from '../../base/errors';
import type { InputSchema, StampLayout } from '../../base/input-schema';
import { findInEntry } from '../../records/formats/log';
import { cycleOf, isPartial, localDay } from '../../records/formats/log-clock';
import { mayRepeat } from '../../records/formats/repeated-hour';
import { StampFinder, USUAL_STAMP } from '../../records/formats/stamp';
import { NO_YEAR } from '../../records/keys/date/calendar';
import { secondsIn } from '../../records/keys/date/instant';
import { KeyEncoder } from '../../records/keys/key-encoder';

/** One way to read an entry's stamp. A step back of more than `slack` seconds may be one into a new year or day. */
interface Time {
  seconds: number;
  slack: number;
}

/**
 * An output no longer shows which file an entry came from, nor the entries that stood above it there. This tells whether
 * two that seem out of order may be in order all the same: by another file's layout, across a new year or day, or in
 * an hour that the clocks repeat.
 */
export function mayFollow(reading: InputSchema, above: Uint8Array, below: Uint8Array): boolean {
  const [key] = reading.keys;
  if (!reading.stamps || !key.field.path || key.type !== 'date') return false;
  const [earlier, later] = (key.descending ? [below, above] : [above, below]).map((entry) => timesOf(entry, reading));
  const isOpen = [earlier, later].some((times) => new Set(times.map(({ seconds }) => seconds)).size > 1);
  return earlier.some((one) =>
    later.some(
      ({ seconds, slack }) => (isOpen && one.seconds <= seconds) || one.seconds - seconds > Math.min(one.slack, slack),
    ),
  );
}

function timesOf(entry: Uint8Array, reading: InputSchema): Time[] {
  const [key] = reading.keys;
  const timeBy = (layout: StampLayout): Time[] => {
    const finder = new StampFinder([layout]);
    if (!findInEntry(finder, Bytes.from(entry), 0, entry.length)) return [];
    const spelling = { ...key.spelling, dateOrder: layout.dateOrder ?? key.spelling.dateOrder };
    const encoder = new KeyEncoder({ ...reading, keys: [{ ...key, spelling, descending: false }], stamps: [layout] });
    const { kind, hour } = finder.stamp;
    const isOpenHour = mayRepeat(localDay(finder, NO_YEAR, spelling.dateOrder), hour, !isPartial(kind));
    const seconds = attempt(() => secondsIn(encoder.keyOf(entry)));
    if (seconds === undefined) return [];
    const slack = isPartial(kind) ? cycleOf(kind) / 2 : Infinity;
    const rounds = spelling.zone !== undefined && isOpenHour ? [0, 3600] : [0];
    return rounds.map((shift) => ({ seconds: seconds + shift, slack }));
  };
  const learned = (reading.stamps ?? []).filter(({ example }) => example).flatMap(timeBy);
  return learned.length > 0 ? learned : timeBy(USUAL_STAMP);
}
