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

  test('an unknown zone is refused', async () => {
    await expect(sorted({ a: '2025-03-30 01:30:00 a\n' }, { zone: 'Mars' })).rejects.toThrow(/no time zone/);
  });
});

test.each([
  ['a listing', '-rw-r--r-- 1 b May  1 08:00 x\n-rw-r--r-- 1 a May  2 08:00 y\n-rw-r--r-- 1 c May  3 08:00 z\n'],
  ['a timetable', '18:00:00 dinner\n08:00:00 breakfast\n13:00:00 lunch\n12:00:00 walk\n'],
  ['records', '{"a":2,"time":1700000000}\n{"a":1,"time":1700000001}\n{"a":3,"time":1700000002}\n'],
])('%s with times in it is no log', async (_, text) => {
  expect(await sorted({ a: text })).toBe(asLines(text.trimEnd().split('\n').sort()));
});
