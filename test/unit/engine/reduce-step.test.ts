import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asRecords, asText, sortToParts, sortToText } from './jobs';

const check = (property, numRuns = 50) => fc.assert(property, { seed: 20270104, numRuns });
const settings = fc.record({
  memory: fc.constantFrom(0, 1000, '1g'),
  splitSize: fc.constantFrom(8, 100, 700, '1m'),
  mergeFactor: fc.constantFrom(2, 3, 64),
  threads: fc.constantFrom(1, 1, 3),
});
const many = (item) => fc.array(item, { minLength: 2, maxLength: 300, size: 'max' });
const byUnits = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const bodyOf = (parts) => parts.flatMap((part) => asRecords(part).slice(1));
const tally = (values) => [...values.reduce((all, one) => all.set(one, (all.get(one) ?? 0) + 1), new Map())];

test('keep last keeps the last of each repeat, and the spellings of a guessed value in their order', () =>
  check(
    fc.asyncProperty(many(fc.constantFrom('3.1', '3.10', '2', '7', '')), settings, async (values, options) => {
      const rows = ['5', ...values].map((value, i) => [value, i]);
      const job = { ...options, keys: ['v'], unique: true, keep: 'last' };
      const { text } = await sortToText(asText(['v,i', ...rows]), job, { name: 'a.csv' });
      const kept = rows.filter((row) => !row[0] || row === rows.findLast(([value]) => value === row[0]));
      expect(text).toBe(asText(['v,i', ...kept.toSorted(([a], [b]) => (a || 9) - (b || 9))]));
    }),
  ));

test('count gives each key once with its number, in one text and in parts, and with top the most frequent', () =>
  check(
    fc.asyncProperty(
      many(
        fc.oneof(
          fc.constantFrom('', 'a', '"b', 'a\tb', 'é'),
          fc.nat(40).map((n) => `k${n}`),
        ),
      ),
      settings,
      fc.option(fc.integer({ min: 1, max: 9 }), { nil: undefined }),
      async (lines, options, top) => {
        const counts = tally(lines).sort(([a], [b]) => byUnits(a, b));
        const wanted = top ? counts.toSorted((a, b) => b[1] - a[1]).slice(0, top) : counts;
        const expected = asText(wanted.map((row) => row.join('\t')));
        const job = { ...options, format: 'lines', count: true, top };
        expect((await sortToText(asText(lines), job)).text).toBe(expected);
        const { parts, report } = await sortToParts(asText(lines), job);
        expect(parts.join('')).toBe(expected);
        expect(report.records).toMatchObject({ read: lines.length, written: wanted.length });
        expect(report.totallyOrdered).toBe(true);
      },
    ),
  ));

test('keys that differ only in their length or in one byte are counted apart', async () => {
  const lengths = Array.from({ length: 20 }, (_, i) => i + 1);
  const keys = lengths.flatMap((length) => ['a', 'b', '\x0b'].map((last) => 'a'.repeat(length) + last));
  const lines = keys.flatMap((_, round) => keys.slice(round));
  const { text } = await sortToText(asText(lines), { format: 'lines', count: true });
  const counts = tally(lines).sort(([a], [b]) => byUnits(a, b));
  expect(text).toBe(asText(counts.map((row) => row.join('\t'))));
});

test('the count of a table is a table, of its keys or with no key of its rows', async () => {
  const input = 'id;city;n\n1;Ulm;10\n2;"Au; ""CH""";9\n3;Ulm;10\n1;Ulm;10\n';
  const count = async (keys) => (await sortToParts(input, { keys, count: true }, { name: 'a.csv' })).parts;
  expect(await count(['n', 'city'])).toEqual(['n;city;count\n9;"Au; ""CH""";1\n', 'n;city;count\n10;Ulm;3\n']);
  expect(bodyOf(await count())).toEqual(['1;Ulm;10;2', '2;"Au; ""CH""";9;1', '3;Ulm;10;1']);
});

test('counted keys stay on one line, and apart', async () => {
  const input = '{"a":"x\\ny","b":"p\\tq"}\n{"a":"x\\ny","b":"p\\tq"}\n{"b":"r"}\n';
  const { text } = await sortToText(input, { keys: ['a', 'b'], count: true }, { name: 'a.jsonl' });
  expect(text).toBe('\tr\t1\nx\\ny\tp\\tq\t2\n');
});

test("the log and the report give the combiner's saving", async () => {
  const { report, log } = await sortToParts('a\nb\na\na\n', { count: true, splitSize: '1m' });
  expect(report.records).toMatchObject({ read: 4, written: 2, duplicates: 2, combined: 2 });
  expect(log).toContain('The combiner left 2 of them');
});

test('a count with top tells the repeats that it folded from the keys that it left out', async () => {
  const { report } = await sortToParts('a\nb\na\nc\na\nb\nd\n', { count: true, top: 1 });
  expect(report.records).toMatchObject({ read: 7, written: 1, duplicates: 3, leftOut: 3 });
});

test('top gives the start of the whole sort, stably', () =>
  check(
    fc.asyncProperty(
      many(fc.oneof({ arbitrary: fc.nat(60).map(String), weight: 40 }, fc.constantFrom('007', 'N/A'))),
      settings,
      fc.record({
        top: fc.integer({ min: 1, max: 320 }),
        unique: fc.boolean(),
        keys: fc.constantFrom(['0:number'], ['0:number:desc'], ['0:text']),
      }),
      async (values, options, { top, ...order }) => {
        const input = asText(['1', ...values]);
        const job = { ...options, ...order, format: 'lines' };
        const expected = asRecords((await sortToText(input, job)).text).slice(0, top);
        const { parts, report } = await sortToParts(input, { ...job, top });
        expect(parts.join('')).toBe(asText(expected));
        expect(report.records).toMatchObject({
          written: expected.length,
          leftOut: values.length + 1 - expected.length,
        });
      },
    ),
    100,
  ));

test.each(['0:text', '0:text:desc', '0:nocase:desc', '0:locale'])(
  'top by %s tells keys apart past a long start',
  async (key) => {
    const lines = Array.from({ length: 600 }, (_, i) => 'x'.repeat(254 + (i % 5)) + ((i * 7919) % 601));
    const job = { format: 'lines', keys: [key], splitSize: '4k' };
    const whole = asRecords((await sortToText(asText(lines), job)).text);
    expect((await sortToText(asText(lines), { ...job, top: 5 })).text).toBe(asText(whole.slice(0, 5)));
  },
);

test('top keeps few records, also of input whose best come last', async () => {
  const values = Array.from({ length: 200_000 }, (_, i) => 200_000 - i);
  for (const lines of [values, values.map((value) => `k${String(value).padStart(6, '0')}`)]) {
    const { text, report } = await sortToText(asText(lines), { top: 50, splitSize: '2k', memory: '200k' });
    expect(text).toBe(asText(lines.slice(-50).reverse()));
    expect(report.spilledRecords).toBeLessThan(lines.length / 4);
  }
});

test('a shuffle depends on the seed and the input alone, and its parts are an even split', async () => {
  const lines = Array.from({ length: 1000 }, (_, i) => `line ${i % 900}`);
  const shuffled = async (options) => asRecords((await sortToText(asText(lines), { shuffle: true, ...options })).text);
  const order = await shuffled({ seed: 7 });
  expect(order.toSorted()).toEqual(lines.toSorted());
  expect(await shuffled({ seed: 8 })).not.toEqual(order);
  expect(await shuffled({ seed: 7, top: 10 })).toEqual(order.slice(0, 10));
  expect((await shuffled({ unique: true })).toSorted()).toEqual([...new Set(lines)].sort());
  await check(
    fc.asyncProperty(settings, async (options) => {
      const { parts, report } = await sortToParts(asText(lines), { ...options, shuffle: true, seed: 7 });
      expect(parts).toEqual([0, 1, 2, 3].map((part) => asText(order.slice(250 * part, 250 * part + 250))));
      expect([report.totallyOrdered, report.options.seed]).toEqual([false, 7]);
    }),
    10,
  );
});

test('every order of three records is about as likely', async () => {
  const orders = [];
  for (let seed = 0; seed < 600; seed++) orders.push((await sortToText('a\nb\nc\n', { shuffle: true, seed })).text);
  const counts = tally(orders).map(([, count]) => count);
  expect(counts).toHaveLength(6);
  expect(Math.min(...counts)).toBeGreaterThan(70);
});

test.each([
  [{ keep: 'last' }, 'keep'],
  [{ unique: true, count: true }, 'unique'],
  [{ seed: 1 }, 'seed'],
  [{ shuffle: true, keys: ['1'] }, 'keys'],
  [{ shuffle: true, boundaries: ['m'] }, 'partitioner'],
  [{ top: 3, partitioner: 'hash' }, 'partitioner'],
])('%j is refused', async (options, option) => {
  await expect(sortToParts('a\nb\n', options)).rejects.toMatchObject({ failure: { option } });
});
