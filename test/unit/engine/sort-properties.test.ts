import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asRecords, asText, sortToParts, sortToText } from './jobs';

const check = (property, numRuns = 60) => fc.assert(property, { seed: 20270104, numRuns });

const settings = fc.record({
  memory: fc.constantFrom(0, 200, 1000, 5000, '1g'),
  splitSize: fc.constantFrom(1, 16, 100, 700, '1m'),
  mergeFactor: fc.constantFrom(2, 3, 5, 64),
  reduceBufferPercent: fc.constantFrom(0, 0.3, 1),
  threads: fc.constantFrom(1, 1, 3),
});
const many = (item) => fc.array(item, { maxLength: 400, size: 'max' });

const plainInteger = fc.oneof(fc.integer({ min: -9, max: 30 }), fc.integer()).map(String);
const oddNumber = fc.constantFrom(
  '007',
  '+7',
  '7.0',
  '-0',
  '0.5',
  '-2.25',
  '1e1',
  '2147483648',
  '-2147483649',
  '4294967297',
  '-01',
);
const numbers = fc.oneof(
  many(plainInteger),
  many(fc.oneof({ arbitrary: plainInteger, weight: 30 }, oddNumber)),
  many(fc.oneof(plainInteger, oddNumber)),
);
// Few letters give ties and shared prefixes. 0xff 0x7f spells a NaN to a loop that copies doubles.
const bytesLine = fc.string({
  unit: fc.constantFrom('\0', '\x01', 'a', 'a', 'b', '\x7f', '\xff\xff\xff\x7f', 'shared/prefix/'),
  maxLength: 6,
});
const row = fc.tuple(
  fc.constantFrom('', 'a', 'ab', 'b'),
  fc.constantFrom('1', '01', '2', '10', '-3', '', 'x'),
  fc.nat(3),
);

const byUnits = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const directed = (compare, descending) => (descending ? (a, b) => compare(b, a) : compare);
const spec = (key, descending) => (descending ? `${key}:desc` : key);
const firstOfEach = (records, idOf) => {
  const seen = new Set();
  return records.filter((record) => idOf(record) === undefined || (!seen.has(idOf(record)) && seen.add(idOf(record))));
};

test('numbers sort stably, and each goes to the part that the boundaries give it, whatever the settings', () =>
  check(
    fc.asyncProperty(
      numbers,
      settings,
      fc.boolean(),
      fc.integer({ min: 1, max: 9 }),
      async (words, options, descending, partitions) => {
        const keys = [spec('0:number', descending)];
        const { parts, report } = await sortToParts(words.join(' '), {
          ...options,
          format: 'numbers',
          keys,
          partitions,
        });

        const compare = directed((a, b) => a - b, descending);
        const sorted = words.toSorted(compare);
        const { boundaries } = report;
        expect(boundaries.length + 1).toBe(Math.min(partitions, new Set(words.map((word) => +word + 0)).size || 1));
        const partOf = (word) => boundaries.filter((boundary) => compare(boundary, word) <= 0).length;
        expect(parts).toEqual(
          [...boundaries, 'last'].map((_, part) => asText(sorted.filter((word) => partOf(word) === part))),
        );
        expect(report.totallyOrdered).toBe(true);
      },
    ),
  ));

test('plain numbers of any width and number of decimals keep their spelling', () => {
  const edges = [0n, 1n, 10n ** 8n, 2n ** 31n, 2n ** 32n, 10n ** 16n, 2n ** 53n, 10n ** 18n, 2n ** 63n - 2n ** 17n];
  const nearEdge = fc.tuple(fc.constantFrom(...edges), fc.constantFrom(1n, -1n), fc.bigInt(-2n, 2n));
  const values = fc.constantFrom(7n, 31n, 40n, 63n).chain((bits) => {
    const edge = nearEdge
      .map(([at, sign, offset]) => sign * at + offset)
      .filter((value) => value * value <= 4n ** bits);
    return many(fc.oneof(edge, fc.bigInt(-(2n ** bits), 2n ** bits)));
  });
  const style = fc.record({
    decimals: fc.constantFrom(0, 0, 1, 2, 9),
    descending: fc.boolean(),
    unique: fc.boolean(),
    eol: fc.constantFrom('\n', '\r\n'),
  });
  return check(
    fc.asyncProperty(values, style, settings, async (units, { decimals, descending, unique, eol }, options) => {
      const spell = (value) => {
        const digits = String(value < 0 ? -value : value).padStart(decimals + 1, '0');
        return `${value < 0 ? '-' : ''}${decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits}`;
      };
      const textOf = (some) => some.map((value) => spell(value) + eol).join('');
      const keys = [spec('0:number', descending)];
      const { parts, report } = await sortToParts(textOf(units), { ...options, format: 'lines', keys, unique });
      const sorted = (unique ? [...new Set(units)] : units).toSorted(directed(byUnits, descending));
      expect(parts.join('')).toBe(textOf(sorted));
      if (units.length > 0)
        expect([report.parts[0].firstKey, report.parts.at(-1).lastKey]).toEqual([sorted[0], sorted.at(-1)].map(spell));
    }),
    150,
  );
});

test('lines of any bytes come out in byte order, unchanged', () =>
  check(
    fc.asyncProperty(
      many(bytesLine),
      settings,
      fc.boolean(),
      fc.boolean(),
      async (body, options, descending, unique) => {
        const lines = ['a plain first line', ...body];
        const keys = [spec('0:text', descending)];
        const input = Buffer.from(asText(lines), 'latin1');
        const { text } = await sortToText(input, { ...options, format: 'lines', keys, unique }, { encoding: 'latin1' });
        const kept = unique ? firstOfEach(lines, (line) => line) : lines;
        expect(text).toBe(asText(kept.toSorted(directed(byUnits, descending))));
      },
    ),
  ));

test('several keys sort each in its direction, with unreadable values last, by their text; no empty or unreadable key repeats', () =>
  check(
    fc.asyncProperty(
      many(row).map((rows) => [...rows, ['a', '1', 0]]),
      settings,
      fc.array(fc.boolean(), { minLength: 4, maxLength: 4 }),
      async (rows, options, [first, second, unique, collated]) => {
        const keys = [spec(collated ? '1:locale' : '1:text', first), spec('2:number', second)];
        const half = rows.length >> 1;
        const files = [rows.slice(0, half), rows.slice(half)].map((some) => asText(['t,n,i', ...some]));
        const { text, report } = await sortToText(files, { ...options, keys, unique, header: true }, { name: 'a.csv' });

        const unreadable = ([, n]) => n === '' || n === 'x';
        const sorted = rows.toSorted(
          (a, b) =>
            directed(byUnits, first)(a[0], b[0]) ||
            (unreadable(a) || unreadable(b)
              ? unreadable(a) - unreadable(b) || byUnits(a[1], b[1])
              : directed((x, y) => x - y, second)(a[1], b[1])),
        );
        const kept = unique
          ? firstOfEach(sorted, (r) => (unreadable(r) || !r[0] ? undefined : `${r[0]} ${+r[1]}`))
          : sorted;
        expect(text).toBe(asText(['t,n,i', ...kept]));
        expect(report.records).toMatchObject({
          duplicates: rows.length - kept.length,
          unreadableKeys: rows.filter(unreadable).length,
        });
      },
    ),
  ));

test("locale keys follow the collator, also where a language's rules span letters", () => {
  const unit = fc.constantFrom(...'aAäcChHlsSßzå-\u00ad1阿中😀😁', 'a z', 'ch', 'aa', 'ss', 'x'.repeat(130));
  return check(
    fc.asyncProperty(
      many(fc.string({ unit, maxLength: 4 })),
      settings,
      fc.constantFrom('en', 'cs', 'da', 'de-u-co-phonebk', 'fr-CA', 'zh'),
      fc.boolean(),
      async (names, options, locale, descending) => {
        const rows = ['z', ...names].map((name, i) => [name, i]);
        const job = { ...options, locale, keys: [spec('1:locale', descending)], delimiter: ',', header: false };
        const { text } = await sortToText(asText(rows), job, { name: 'a.csv' });
        const { compare } = new Intl.Collator(locale);
        expect(text).toBe(asText(rows.toSorted(directed(([a], [b]) => compare(a, b) || byUnits(a, b), descending))));
      },
    ),
    40,
  );
});

test('unique drops equal numbers with a key, and only identical ones without', () =>
  check(
    fc.asyncProperty(numbers, settings, fc.boolean(), async (words, options, keyed) => {
      const keys = keyed ? ['0:number'] : undefined;
      const { parts } = await sortToParts(asText(words), { ...options, format: 'numbers', keys, unique: true });
      expect(asRecords(parts.join(''))).toEqual(firstOfEach(words, keyed ? Number : String).toSorted((a, b) => a - b));
    }),
  ));

test('under a guessed type, unique drops only the same text, and the spellings of one value keep their order', () =>
  check(
    fc.asyncProperty(
      many(fc.constantFrom('3.1', '3.10', '3.100', '2', '2.0', '')),
      settings,
      async (values, options) => {
        const rows = ['5', ...values].map((value, i) => [value, i]);
        const job = { ...options, keys: ['v'], unique: true };
        const { parts, report } = await sortToParts(asText(['v,i', ...rows]), job, { name: 'a.csv' });
        const kept = firstOfEach(rows, ([value]) => value || undefined);
        const sorted = kept.toSorted(([a], [b]) => (a || 9) - (b || 9));
        expect(parts.flatMap((part) => asRecords(part).slice(1))).toEqual(sorted.map(String));
        expect(report.options.keys).toEqual(['v']);
      },
    ),
  ));

test('a table with no key goes by its first column and then by the row, and its parts by the column alone', () =>
  check(
    fc.asyncProperty(many(row), settings, fc.boolean(), async (rows, options, unique) => {
      const named = rows.map(([text, ...rest]) => [`k${text}`, ...rest]);
      const job = { ...options, unique, header: true, partitions: 9 };
      const { parts, report } = await sortToParts(asText(['t,n,i', ...named]), job, { name: 'a.csv' });
      const sorted = (unique ? firstOfEach(named, String) : named).map(String).sort();
      const names = [...new Set(sorted.map((line) => line.split(',')[0]))];
      expect(report.boundaries).toEqual(names.slice(1));
      const expected = names.map((name) => sorted.filter((line) => line.startsWith(`${name},`)));
      expect(parts.map((part) => asRecords(part).slice(1))).toEqual(rows.length > 0 ? expected : [[]]);
    }),
    40,
  ));

test('unique keeps the input order of different log entries with one stamp', () =>
  check(
    fc.asyncProperty(many(fc.tuple(fc.nat(2), fc.nat(40))), settings, async (entries, options) => {
      const lines = entries.map(([second, event]) => `2025-01-01 00:00:0${second} event ${event}`);
      const { text } = await sortToText(asText(lines), { ...options, format: 'log', unique: true });
      expect(text).toBe(asText([...new Set(lines)].toSorted((a, b) => a[18] - b[18])));
    }),
    40,
  ));

test.each([{ memory: '1g' }, { memory: '300k', mergeFactor: 3, reduceBufferPercent: 0.2 }])(
  'batches that are large enough for every radix width sort on three threads with %o',
  async (options) => {
    const values = fc.sample(fc.noBias(fc.integer()), { seed: 5, numRuns: 120_000 });
    const integers = await sortToParts(asText(values), { ...options, threads: 3, splitSize: '16k', partitions: 7 });
    expect(integers.parts.join('')).toBe(asText(values.toSorted((a, b) => a - b)));

    const urls = values.map(
      (value) =>
        `https://host${value & 3}.example/${(value >>> 20).toString(36)}/${value}${'x'.repeat(value % 997 ? 0 : 3000)}`,
    );
    const lines = await sortToText(asText(urls), { ...options, threads: 3, splitSize: '200k' });
    expect(lines.text).toBe(asText(urls.toSorted()));
  },
);

test.each([0, 2 ** 31 - 1, -(2 ** 31), 10 ** 6])(
  'close integers around %d keep their digits in both directions',
  async (middle) => {
    const offsets = fc.sample(fc.noBias(fc.integer({ min: -30_000, max: 30_000 })), { seed: 7, numRuns: 20_000 });
    // Past either end they wrap around, which puts the largest number next to the smallest.
    const values = offsets.map((offset) => (middle + offset) | 0);
    for (const descending of [false, true]) {
      const { text } = await sortToText(values.join('\r\n'), {
        keys: [spec('0:number', descending)],
        splitSize: '100k',
      });
      expect(text).toBe(`${values.toSorted(directed((a, b) => a - b, descending)).join('\r\n')}\r\n`);
    }
  },
);

test('a job large enough to be rehearsed reads each line once, whether lines are long or short', async () => {
  const values = fc.sample(fc.noBias(fc.nat(40_000)), { seed: 9, numRuns: 60_000 });
  const lines = values.map((value, i) => `k${value}`.padEnd(i & 2048 ? 150 + (value % 9) : 0, '.'));
  const { text, report } = await sortToText(lines.join('\n'), { unique: true, threads: 2 });
  const distinct = [...new Set(lines)].sort();
  expect(text).toBe(asText(distinct));
  expect(report.records).toMatchObject({ read: lines.length, duplicates: lines.length - distinct.length });
});
