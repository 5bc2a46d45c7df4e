import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bytes, Column } from '../../../src/engine/base/bytes';
import { isoTimeEnd, writeIsoTimes } from '../../../src/engine/records/keys/date/iso-time';
import { StampScanner, Words } from '../../../src/engine/records/keys/date/stamp-scanner';
import { keyOf } from '../../fuzz/key-contract';
import { failureOf, resorted, sortColumn } from './column';

test.each([
  ['2026-03-05T00:00:00Z', ['2026-03-05', '20260305', '2026/3/5', '2026.03.05', '2026年3月5日', '2026-03-04T24:00']],
  ['2026-03-05', ['5 March 2026', 'March 5th, 2026', '05-MAR-26', '5. März 2026', 'Thursday, Mar. 5, 2026']],
  ['2026-03-01', ['2026-03', '03/2026', 'March 2026', 'Mar-26']],
  ['2026-03-05T12:30Z', ['2026-03-05 12:30 PM', '2026-03-05 12:30\u202fpm', '2026-03-05T13:30+01:00[Europe/Paris]']],
  [
    '2026-03-05T00:30Z',
    ['2026-03-05 12:30 a.m.', '20260305003000', '2026-03-05  0:30:00', 'Wed, 04 Mar 2026 19:30:00 EST'],
  ],
  ['2000-10-10T20:55:36Z', ['10/Oct/2000:13:55:36 -0700', 'Tue Oct 10 20:55:36 2000', 'Tue Oct 10 22:55:36 CEST 2000']],
  [
    '2000-10-10T20:55:36.12Z',
    ['2000-10-10 20:55:36,120', '2000-10-10 17:55:36:120 -03', '[2000-10-10t20:55:36.120000z]'],
  ],
  ['1969-12-25', ['25/12/69', '12/25/69', '25.12.1969']],
])('spellings of %s', (iso, spellings) => {
  expect(keyOf('date', iso)).toBeDefined();
  for (const value of spellings) expect(keyOf('date', value), value).toEqual(keyOf('date', iso));
});

test('the short cut for ISO dates agrees with the general reader, which a comma in front leads to', () => {
  const two = (limit) => fc.nat(limit).map((value) => String(value).padStart(2, '0'));
  const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
  const [one, perhaps] = [fc.constantFrom, (part) => fc.option(part, { nil: '', freq: 3 })];
  const day = joined(two(99), two(99), one('-'), two(13), one('-'), two(32));
  const fraction = joined(one('.', ','), fc.string({ unit: one('0', '0', '1', '9'), maxLength: 10 }));
  const zone = fc.oneof(
    one('Z', ' UTC', 'cet', ' ACST', ' PM', ' Mar', ' XYZ'),
    joined(one('+', '-', ' +'), two(24), perhaps(joined(one('', ':'), two(60)))),
  );
  const time = joined(one('T', ' '), two(25), one(':'), two(60), one(':'), two(61), perhaps(fraction), perhaps(zone));
  let taken = 0;
  const slip = fc.option(fc.tuple(fc.nat(30), one('/', ':', '0', 'x', '\xb1')), { freq: 2 });
  fc.assert(
    fc.property(fc.noBias(joined(day, perhaps(time))), slip, (exact, change) => {
      const text = change ? exact.slice(0, change[0]) + change[1] + exact.slice(change[0] + 1) : exact;
      const general = keyOf('date', Buffer.from(`,${text}`, 'latin1'));
      expect(keyOf('date', Buffer.from(text, 'latin1'))).toEqual(general);
      const [values, keys] = [new Column(Bytes.from(Buffer.from(text, 'latin1'))), new Column()];
      values.push(0, text.length);
      if (writeIsoTimes(values, 0, keys) > 0) expect([...keys.at(0)]).toEqual([...general!]);
      const line = Bytes.from(Buffer.from(`${text} up`, 'latin1'));
      const end = isoTimeEnd(line, 0, line.length);
      if (end < 0) return;
      expect(new StampScanner().scanStamp(line.buffer, 0, line.length, Words.none)).toBe(end);
      taken++;
    }),
    { seed: 20270104, numRuns: 5000 },
  );
  expect(taken).toBeGreaterThan(200);
});

test('a month in Windows-1252 is read', () => {
  expect(keyOf('date', Buffer.from('5 d\xe9c. 2026', 'latin1'))).toEqual(keyOf('date', '2026-12-05'));
});

test.each([
  '',
  'soon',
  '2026-02-29',
  '2026-01-05 25:00',
  '2026-01-05 10:60',
  '2026-01-05 13:00 PM',
  '13/13/2026',
  '1.2.3',
  '2026-01-05 up',
  '2026-01-05 10:00 XYZ',
])('%j is unreadable', (value) => expect(keyOf('date', value)).toBeUndefined());

test.each([
  [['Jan  5 10:00:00', 'Feb 29 09:00:00', 'Jun 30 00:00:00', 'Jul  1 00:00:00', 'Dec  1 00:00:00']],
  [['Nov 20 10:00:00', 'Dec 31 23:59:59', 'Feb  1 00:00:00']],
  [['Dec 30 10:00:00', 'Dec 31 23:59:59', 'Jan  1 00:00:00']],
  [['Dec 31 23:00:00', '2025-01-01T08:00:00Z', 'Jan  1 09:00:00', '2025-01-02T08:00:00Z']],
  [['2024-12-31T08:00:00Z', 'Dec 31 23:00:00', 'Jan  1 09:00:00']],
  [['9:58', '59:10', '1:02:03']],
  [['09:58:30', '09:59', '10:02:03']],
  [['12:15 AM', '9:30 AM', '12:00 PM', '1:00 PM']],
  [['2026-01-05T10:00:00.0000000001Z', '2026-01-05T10:00:00.0000000002Z']],
  [['0000-01-01T00:00+23:59', '9999-12-31T23:59-23:59']],
])('dates sort as %j', (dates) => expect(resorted(dates)).toEqual(dates));

test('a stamp after the sample takes its year from it, or stops the job if that has none to give', () => {
  const stamps = ['2025-05-01T08:00:00Z', 'May  1 09:00:00'];
  expect(sortColumn(stamps.toReversed(), {}, [stamps[0]]).sorted).toEqual(stamps);
  expect(failureOf(() => sortColumn(stamps, {}, [stamps[1]])).message).toMatch(/has a year/);
});

describe('the order of day and month', () => {
  test.each([
    [['02/01/2026', '13/01/2026', '01/02/2026'], {}],
    [['01/02/2026', '01/13/2026', '02/01/2026'], {}],
    [['02.01.2026', '01.02.2026'], {}],
    [['02/01/2026', '01/02/2026'], { locale: 'en-GB' }],
    [['01/02/2026', '02/01/2026'], { locale: 'en-US' }],
    [['01/02/2026', '01/13/2026', '02/01/2026'], { locale: 'de' }],
    [['25/12/26', '26/01/05'], { locale: 'ja' }],
    [['28/12/23', '02/01/24', '15/03/24'], {}],
    [['28.11.23', '02.01.24'], {}],
    [['98/12/05', '24/03/15'], {}],
  ])('of %j with %j', (dates, hints) => expect(resorted(dates, hints)).toEqual(dates));

  test.each([
    ['01/02/2026', ['en-GB', 'en-US']],
    ['26-01-05', ['en-GB', 'en-CA']],
    ['26/01/05', ['en-GB', 'en-CA']],
    ['26.01.05', ['en-GB', 'en-CA']],
  ])('of %s is ambiguous, and each choice settles it its own way', (value, locales) => {
    const { code, option, choices } = failureOf(() => sortColumn([value]));
    expect([code, option, choices.map((choice) => choice.value)]).toEqual(['ambiguous', 'locale', locales]);
    const [a, b] = locales.map((locale) => sortColumn([value, '2026-01-04'], { locale }).sorted);
    expect(a).toEqual(b.toReversed());
  });

  test('is asked for where the last number varies as a day does', () => {
    const dates = ['23/12/28', '24/01/02', '24/03/15'];
    expect(failureOf(() => sortColumn(dates))).toMatchObject({ code: 'ambiguous', option: 'locale' });
    expect(resorted(dates, { locale: 'en-CA' })).toEqual(dates);
  });

  test('is never changed in silence by values after the sample', () => {
    expect(failureOf(() => sortColumn(['01/13/2026'], {}, ['13/01/2026'])).message).toMatch(/day\/month\/year/);
    expect(failureOf(() => sortColumn(['01/02/2026'], {}, ['2026-01-01'])).code).toBe('ambiguous');
  });
});
