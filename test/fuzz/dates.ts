import assert from 'node:assert/strict';
import fc from 'fast-check';
import { SortError } from '../../src/engine/base/errors';
import { guessKey } from '../../src/engine/records/keys/guess';
import { compareValues, keyOf, ordersLike, piecesOf, survives } from './key-contract';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const two = (value) => String(value).padStart(2, '0');
const secondsAt = (iso) => Date.parse(iso) / 1000;
const between = (from, to) => fc.integer({ min: secondsAt(from), max: secondsAt(to) });

/** The clock's face at an offset from UTC. */
function face(seconds, offset = 0) {
  const date = new Date(1000 * (seconds + 60 * offset));
  const [Y, M, D, h, m, s] = date.toISOString().split(/\D/);
  const zone = `${offset < 0 ? '-' : '+'}${two(Math.floor(Math.abs(offset) / 60))}:${two(Math.abs(offset) % 60)}`;
  const name = MONTHS[M - 1];
  const clock12 = `${h % 12 || 12}:${m}:${s}`;
  return { Y, M, D, h, m, s, zone, name, mon: name.slice(0, 3), clock12, day: date.toUTCString().slice(0, 3) };
}

const SPELLERS = [
  (f, dot) => `${f.Y}-${f.M}-${f.D}T${f.h}:${f.m}:${f.s}${dot}${f.zone}`,
  (f, dot) => `${f.Y}-${f.M}-${f.D} ${f.h}:${f.m}:${f.s}${dot.replace('.', ',')} ${f.zone.replace(':', '')}`,
  (f, dot) => `${f.Y}${f.M}${f.D}T${f.h}${f.m}${f.s}${dot}${f.zone.replace(':', '')}`,
  (f, dot) => `${f.Y}/${+f.M}/${+f.D} ${+f.h}:${f.m}:${f.s}${dot}${f.zone}`,
  (f, dot) => `[${f.D}/${f.mon}/${f.Y}:${f.h}:${f.m}:${f.s}${dot} ${f.zone.replace(':', '')}]`,
  (f, dot) => `${f.day}, ${+f.D} ${f.mon} ${f.Y} ${f.h}:${f.m}:${f.s}${dot} ${f.zone.replace(':', '')} (local)`,
  (f, dot) => `${f.day} ${f.mon} ${f.D} ${f.h}:${f.m}:${f.s}${dot} ${f.Y} ${f.zone}`,
  (f, dot) => `${f.name} ${+f.D}, ${f.Y} at ${f.clock12}${dot} ${f.h < 12 ? 'AM' : 'p.m.'} GMT${f.zone}`,
  (f, dot) => ` ${f.h}:${f.m}:${f.s}${dot}${f.zone} ${f.D}-${f.M}-${f.Y} `,
];
const instant = fc.record({
  seconds: fc.oneof(
    between('0000-01-02T00:00Z', '9999-12-30T00:00Z'),
    between('2024-02-28T00:00Z', '2024-03-02T00:00Z'),
    between('1999-12-31T23:59:58Z', '2000-01-01T00:00:01Z'),
  ),
  fraction: piecesOf([...'0019'], 12),
  offset: fc.constantFrom(0, 0, 60, -420, 330, 840, -570),
  speller: fc.nat(SPELLERS.length - 1),
});
const spell = ({ seconds, fraction, offset, speller }) =>
  SPELLERS[speller](face(seconds, offset), fraction && `.${fraction}`);
const compareInstants = (a, b) =>
  a.seconds - b.seconds || compareValues(a.fraction.padEnd(12, '0'), b.fraction.padEnd(12, '0'));

const LOCALES = ['en-US', 'en-GB', 'de-DE', 'fr-FR', 'nl-NL', 'es-ES', 'it-IT', 'pt-BR', 'sv-SE', 'ja-JP', 'ko-KR'];
const formatsOf = (locales, styles) =>
  locales.flatMap((locale) => styles.map((style) => new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' })));
const formats = [
  ...formatsOf(LOCALES, [{}, { dateStyle: 'short' }]),
  ...formatsOf(LOCALES.slice(0, 8), [{ dateStyle: 'medium' }, { dateStyle: 'long' }]),
];
// Years of two digits tell their century only if they lie within half of one.
const day = between('1990-01-01', '2035-12-31').map((seconds) => new Date(86_400_000 * Math.floor(seconds / 86_400)));
const columnOf = (choices) => fc.tuple(fc.constantFrom(...choices), fc.array(day, { minLength: 1, maxLength: 6 }));

function assertReadRight(cells, days, spelling) {
  cells.forEach((cell, i) =>
    assert.deepEqual(keyOf('date', cell, spelling), keyOf('date', days[i].toISOString()), cell),
  );
}

const debris = piecesOf(
  [...'-/.:, TZ+[]()1', '2026', '01', '13', '31', '00', 'Jan', 'pm', 'UTC', '2026-01-05', '10:00'],
  14,
);

export const properties = {
  'dates order as their instants do, in any mix of spellings': ordersLike('date', instant, compareInstants, {
    spell,
    spelling: { dateOrder: 'dmy' },
  }),

  'only days of the calendar are dates': fc.property(fc.nat(2400), fc.nat(13), fc.nat(32), (year, month, date) => {
    const text = `${String(year).padStart(4, '0')}-${two(month)}-${two(date)}`;
    assert.equal(keyOf('date', text) !== undefined, new Date(text).toJSON()?.startsWith(text) ?? false);
  }),

  'a column in any local style is read right, given its locale': fc.property(columnOf(formats), ([format, days]) => {
    const cells = days.map((date) => format.format(date));
    assertReadRight(cells, days, guessKey(cells, { type: 'date', locale: format.resolvedOptions().locale }).spelling);
  }),

  'without its locale, a column is read right or refused, whatever the sample': fc.property(
    // Korean's two-digit year comes first, which only a locale or a year past 31 can tell.
    columnOf(formats.filter((format) => format.resolvedOptions().locale !== 'ko-KR')),
    fc.nat(6),
    ([format, days], sampled) => {
      const cells = days.map((date) => format.format(date));
      try {
        assertReadRight(cells, days, guessKey(cells.slice(0, sampled), { type: 'date' }).spelling);
      } catch (error) {
        if (!(error instanceof SortError && error.code === 'ambiguous')) throw error;
      }
    },
  ),

  'dates survive any value': survives('date', debris, [{}, { dateOrder: 'mdy' }, { dateOrder: 'ymd' }]),

  'a guess survives any sample': fc.property(
    fc.array(fc.oneof(debris, fc.string({ unit: 'binary' }))),
    fc.constantFrom('auto', 'date', 'number', 'size'),
    fc.boolean(),
    (samples, type, words) => assert.notEqual(guessKey(samples, { type, words }).type, 'auto'),
  ),
};
