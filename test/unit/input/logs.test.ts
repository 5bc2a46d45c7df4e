import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { asLines } from '../output/sandbox';
import { inParts, sorted } from './jobs';

const SECOND = 1000;
const DAY = 86_400 * SECOND;
const START = Date.UTC(2025, 4, 21, 8);

const iso = (time: number) => new Date(time).toISOString();
const clock = (time: number) => iso(time).slice(11, 19);
const digits = (time: number) => iso(time).replace(/\D/g, '');
const utc = (time: number) => new Date(time).toUTCString().split(/,? /);

/** Each spells a line for a time. Those after `syslog` have no year, and the last no day. */
const DIALECTS: Record<string, (time: number) => string> = {
  iso: (t) => `${iso(t)} up`,
  colon: (t) => `${iso(t).slice(0, 10)} ${clock(t)},000:INFO:up`,
  vdsm: (t) => `Main::INFO::${iso(t)}::up`,
  basic: (t) => `${digits(t).slice(0, 8)}T${digits(t).slice(8, 14)}Z up`,
  compose: (t) => `${t % 3 ? 'db-1   ' : 'web app'} | ${iso(t)} up`,
  json: (t) => JSON.stringify({ msg: `since ${iso(0)}`, created: iso(0), time: iso(t) }),
  pino: (t) => JSON.stringify({ level: 30, id: 1_500_000_000, time: t, msg: 'up' }),
  logfmt: (t) => `level=info ${t % 3 ? '' : 'retry=1 '}ts="${iso(t)}" msg=up`,
  redis: (t) => `${t % 7}:M ${utc(t).slice(1, 5).join(' ')}.000 * up`,
  access: (t) => `::1 - - [${utc(t).slice(1, 4).join('/')}:${clock(t)} +0000] "GET /" 200`,
  hdfs: (t) => `${digits(t).slice(2, 8)} ${digits(t).slice(8, 14)} 148 INFO up`,
  unpadded: (t) => `${digits(t).slice(0, 8)}-${clock(t).replace(/\b0/g, '')}:0|up`,
  squid: (t) => `${t / SECOND}.000 5 TCP_MISS`,
  audit: (t) => `type=LOGIN msg=audit(${t / SECOND}.000:7): up`,
  syslog: (t) => `${utc(t)[2]} ${utc(t)[1]} ${clock(t)} host up`,
  klog: (t) => `I${digits(t).slice(4, 8)} ${clock(t)}.000000 1 main.go:10] up`,
  logcat: (t) => `${iso(t).slice(5, 10)} ${clock(t)}.000 17 23 D up`,
  time: (t) => `${clock(t)}.000 [main] INFO up`,
};

test.each(Object.keys(DIALECTS))('a log in the dialect %s merges with a plain one, traces and all', async (name) => {
  const entries = [0, 1, 2, 3, 4, 5, 6, 7].map(
    (n) => `${(n % 2 ? DIALECTS[name] : DIALECTS.iso)(START + n * SECOND)}${n % 3 ? '' : '\nError: x\n\tat y'}`,
  );
  const [a, b] = [0, 1].map((side) => asLines(entries.filter((_, n) => n % 2 === side)));
  expect((await inParts({ 'b.log': b, 'a.log': a }, { partitions: 3 })).joined).toBe(asLines(entries));
});

test('a log that is in order comes out unchanged, over any number of years or days and at any split size', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.keys(DIALECTS)),
      fc.array(fc.tuple(fc.nat(1000), fc.constantFrom('', '\n  at x', '\n01/02/2003 04:05:06 a row')), {
        minLength: 6,
        maxLength: 12,
      }),
      fc.constantFrom(1, 100, '1m'),
      async (name, steps, splitSize) => {
        const unit = name === 'time' ? 40 * SECOND : 4 * 3600 * SECOND;
        // Beside stamps without a year, a quoted date may happen to fit.
        const mayQuote = !['syslog', 'klog', 'logcat'].includes(name);
        let time = START;
        const entries = steps.map(
          ([step, rest], n) => DIALECTS[name]((time += step * unit)) + (mayQuote && n % 3 === 1 ? rest : ''),
        );
        const text = asLines(entries);
        const { joined, report } = await inParts({ 'a.log': text }, { splitSize, partitions: 2, threads: 1 });
        expect(joined).toBe(text);
        expect(report.reading.format).toBe('log');
      },
    ),
    { seed: 20270104, numRuns: 120 },
  ));

describe('stamps without a year or a day', () => {
  const syslog = (days: number[]) => asLines(days.map((day) => DIALECTS.syslog(Date.UTC(2026, 0, 1) + day * DAY)));

  test('a late entry at New Year goes back to the old one', async () => {
    expect(await sorted({ a: syslog([-9, -8, -7, -6, -5, -0.2, 0.1, -0.1, 0.2]) })).toBe(
      syslog([-9, -8, -7, -6, -5, -0.2, -0.1, 0.1, 0.2]),
    );
  });

  test('a log with its newest entry first is turned round', async () => {
    expect(await sorted({ a: syslog([40, 3, -2, -50]) })).toBe(syslog([-50, -2, 3, 40]));
  });

  test('logs that start on either side of midnight are merged', async () => {
    const files = { 'a.log': '00:01:00 b\n00:03:00 d\n', 'b.log': '23:58:00 a\n00:02:00 c\n' };
    expect(await sorted(files)).toBe('23:58:00 a\n00:01:00 b\n00:02:00 c\n00:03:00 d\n');
  });

  test('verify still finds two entries that have changed places', async () => {
    const { box, verify } = await inParts({ a: syslog([-2, -1, 1, 2]) }, { partitions: 1 });
    box.write('out/part-r-00000', syslog([-2, -1, 2, 1]));
    expect((await verify()).summary).toMatch(/line 4: Out of order/);
  });
});

test('each file has its own order of day and month, and its own words after the time', async () => {
  const files = {
    a: '21/05/2025 09:00:00 a\n01/06/2025 09:00:00 PM told\n01/06/2025 10:00:00 c\n',
    b: '05/21/2025 01:00:00 PM b\n06/01/2025 11:00:00 AM d\n',
  };
  expect((await inParts(files, { partitions: 1 })).joined.match(/\w+$/gm)).toEqual(['a', 'b', 'told', 'c', 'd']);
});

test('the services of one Compose log each have their own stamp', async () => {
  const entries = ['redis', 'access', 'redis', 'iso', 'redis'].map(
    (name, n) => `${name}-1 | ${DIALECTS[name](START + n * SECOND)}`,
  );
  expect(await sorted({ 'a.log': asLines(entries.toSorted()) })).toBe(asLines(entries));
});

test('JSON Lines merge with a log, whichever comes first and however long it is', async () => {
  const json = asLines(Array(1000).fill(DIALECTS.json(START + SECOND)));
  const plain = `${DIALECTS.iso(START)}\n`;
  expect(await sorted({ 'a.jsonl': json, 'b.log': plain })).toBe(plain + json);
  expect(await sorted({ 'b.log': plain, 'a.jsonl': json })).toBe(plain + json);
});

test('a log with a banner and aligned columns is no table', async () => {
  const banner = 'mysqld, started with:\nTcp port: 3306\nTime     Id Command\n';
  const text =
    banner + asLines(['Query\tz', 'Quit\t', 'Query\ta'].map((rest, n) => `${iso(START + n)}\t    9 ${rest}`));
  expect(await sorted({ 'a.log': text })).toBe(text);
});

test('a log whose times cannot be read is not sorted as lines', async () => {
  await expect(sorted({ 'a.log': 'TCF 59:47.191: b\nTCF 00:01.100: a\n' })).rejects.toThrow(
    /no line with a time stamp/,
  );
});

test('a file may change its stamps past the sample', async () => {
  const early = asLines(Array.from({ length: 2000 }, (_, n) => DIALECTS.iso(START + n * SECOND)));
  const late = `${DIALECTS.access(START - SECOND)}\n`;
  expect(await sorted({ a: early + late })).toBe(late + early);
});

describe('zones', () => {
  test('a named zone follows its changes of the clocks', async () => {
    const local = '2025-03-30 01:30:00 a\n2025-03-30 03:10:00 c\n';
    const files = { local, utc: '2025-03-30T00:45:00Z b\n2025-03-30T01:15:00Z d\n' };
    expect((await sorted(files, { zone: 'Europe/Oslo' })).match(/\w$/gm)).toEqual(['a', 'b', 'c', 'd']);
    expect((await sorted(files, { zone: '-05:00' })).match(/\w$/gm)).toEqual(['b', 'd', 'a', 'c']);
  });

  test('an offset past the sample is asked about too', async () => {
    const london = `${'2025-03-30T00:45:00+00:00 up\n'.repeat(5000)}2025-03-30T02:00:00+01:00 up\n`;
    await expect(sorted({ local: '2025-03-30 01:30:00 a\n', london })).rejects.toMatchObject({
      failure: { option: 'zone', place: { line: 5001 } },
    });
  });

  test('a zone that no key can use is pointed out', async () => {
    const notesOn = async (a: string) => (await inParts({ a }, { zone: 'UTC', partitions: 1 })).report.notes;
    expect(await notesOn('b\na\n')).toEqual(['The zone UTC was not used, because no key is a date.']);
    expect(await notesOn('2025-03-30 01:30:00 a\n')).toEqual([]);
  });

  test('an unknown zone is refused', async () => {
    await expect(sorted({ a: '2025-03-30 01:30:00 a\n' }, { zone: 'Mars' })).rejects.toThrow(/no time zone/);
  });
});

test.each([
  ['a listing', '-rw-r--r-- 1 b May  1 08:00 x\n-rw-r--r-- 1 a May  2 08:00 y\n-rw-r--r-- 1 c May  3 08:00 z\n'],
  ['a timetable', '18:00:00 dinner\n08:00:00 breakfast\n13:00:00 lunch\n12:00:00 walk\n'],
  ['a list of laps', 'Ulla 01:23.456 soft tyres\nAnna 01:24.001 hard tyres\nMona 01:25.120 soft tyres\n'],
  ['a list of ids', 'id 1202555014\nAnna\nid 1415555010\nBob\nid 1302555014\nCy\n'],
  ['a list of phones', '+1202555014\nAnna\n+1302555010\nBob\n+1415555014\nCy\n'],
  ['a list below a date', 'made 2025-05-01 08:00:00\npear\n  plum\napple\nfig\n'],
  ['records', '{"a":2,"time":1700000000}\n{"a":1,"time":1700000001}\n{"a":3,"time":1700000002}\n'],
])('%s with times in it is no log', async (_, text) => {
  expect(await sorted({ a: text })).toBe(asLines(text.trimEnd().split('\n').sort()));
});

describe('the hour that is repeated when the clocks go back', () => {
  const times = ['00:50:00', '01:10:00', '01:55:00', '01:05:00', '01:40:00', '01:58:00', '02:01:00', '02:30:00'];
  const logOn = (day: string) => asLines(times.map((time, n) => `${day} ${time} host entry ${n}`));
  const zone = 'America/Chicago';

  test.each(['2025-11-02', 'Nov  2', '11/02/2025'])('is asked about and then kept in order, on %s', async (day) => {
    const files = { a: logOn(day) };
    for (const splitSize of [1, 70, 130, '1m']) {
      const options = { splitSize, locale: 'en-US' };
      await expect(sorted(files, options)).rejects.toMatchObject({ failure: { option: 'zone', place: { line: 4 } } });
      expect((await inParts(files, { ...options, zone, partitions: 3 })).joined).toBe(files.a);
    }
  });

  test('takes its place among stamps in UTC', async () => {
    const files = { a: logOn('2025-11-02'), b: '2025-11-02T06:30:00Z x\n2025-11-02T07:30:00Z y\n' };
    const { joined } = await inParts(files, { zone, partitions: 2 });
    expect(joined.match(/\w$/gm)?.join('')).toBe('01x23y4567');
  });

  test.each([
    ['in a zone that has none', '2025-11-02', { zone: 'UTC' }],
    ['in a zone that has it on another day', '2025-11-02', { zone: 'Europe/Oslo' }],
    ['on a Monday', '2025-11-03', {}],
    ['in June', 'Jun  1', {}],
  ])('is no excuse for a step back %s', async (_, day, options) => {
    expect((await sorted({ a: logOn(day) }, options)).match(/\d$/gm)?.join('')).toBe('03142567');
  });
});

describe('a time without a date that steps back', () => {
  const logTo = (last: string) =>
    asLines([...[1, 2, 3, 4, 5, 6].map((hour) => `0${hour}:00:00 up ${hour}`), `${last} up 7`]);
  const order = (text: string) => text.match(/\d$/gm)?.join('');

  test('by hours is asked about, until the user names the key', async () => {
    const files = { a: logTo('02:30:00') };
    await expect(sorted(files)).rejects.toMatchObject({ failure: { option: 'keys', place: { line: 7 } } });
    expect(order(await sorted(files, { keys: ['timestamp'] }))).toBe('1273456');
  });

  test('by seconds is a late entry', async () => {
    expect(order(await sorted({ a: logTo('05:59:58') }))).toBe('1234576');
  });
});

test.each([
  ['a shell history', (t: number, n: number) => `#+${t / SECOND}\nmake target${9 - n}`],
  ['a slow log', (t: number, n: number) => `# Time: ${iso(t + 500)}\nSET timestamp=${t / SECOND};\nSELECT ${9 - n};`],
  ['a dump', (t: number, n: number) => `== state at ${iso(t)} ==\nroot ${n} Jun01 0:14 a\nroot 9 Jun01 0:00 b\n==`],
])('in %s, a stamped heading keeps the lines below it', async (_, entry) => {
  const entries = (order: number[]) => asLines(order.map((n) => entry(START + n * SECOND, n)));
  expect(await sorted({ a: entries([1, 2, 0]) })).toBe(entries([0, 1, 2]));
});

test('a single entry keeps its banner as it is', async () => {
  const text = `#Software: server\n#Version: 1.0\n#Fields: date time method\n${iso(START)} GET\n`;
  expect(await sorted({ a: text })).toBe(text);
});

test.each([
  ['stamps without an hour', 'DBG 59:47.191: link is up\nDBG 59:58.002: sent a ping\nDBG 00:01.100: got a pong\n'],
  ['traces and no order', asLines([5, 1, 9, 2].map((n) => `${DIALECTS.vdsm(START + n * DAY)}\n    at step${n}`))],
])('a log with %s is sorted as lines only if the user says so', async (_, text) => {
  await expect(sorted({ a: text })).rejects.toMatchObject({ code: 'ambiguous', failure: { option: 'format' } });
  expect(await sorted({ a: text }, { format: 'lines' })).toBe(asLines(text.trimEnd().split('\n').sort()));
});

test('a serial number is no stamp', async () => {
  await expect(sorted({ a: 'id 00000000-0000-4000 up\nid none\n' }, { format: 'log' })).rejects.toThrow(/no line with/);
});
