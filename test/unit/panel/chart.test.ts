import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Axis } from '../../../src/engine/results/axis';
import { Census } from '../../../src/engine/results/census';
import { Distribution, idOf } from '../../../src/webview/model/boundaries';
import { ticksFor } from '../../../src/webview/model/ticks';
import { sorted } from './scratch';

async function chartOf(values, options) {
  const job = await sorted('a.txt', values.join('\n'), { format: 'lines', ...options });
  const { report, folder } = job;
  const axis = new Axis(folder.encoder, report);
  const census = new Census(folder, axis);
  const distribution = new Distribution(axis.chart, report.records.written);
  const ranksOf = async (boundaries) => {
    const ranks = await census.ranks(boundaries.map(({ key }) => key));
    return new Map(
      boundaries.map((placed, i) => [idOf(placed), { placed, before: ranks[i][0], through: ranks[i][1] }]),
    );
  };
  const totals = async () => (await census.bars()).reduce((sums, bars) => sums.map((sum, bar) => sum + bars[bar]));
  return { ...job, axis, census, distribution, ranksOf, totals };
}

const sampledOf = ({ chart }) => chart.sampled.map((rank) => chart.keys[rank]);
const stopsOf = ({ chart }) => chart.stops.map((rank) => chart.keys[rank].key);
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const day = (offset) => new Date(Date.UTC(2026, 0, 1 + offset)).toISOString().slice(0, 10);

test.each([
  ['0:number', ['-10', '0', '20', '90'], [0, 0.1, 0.3, 1]],
  ['0:number:desc', ['-10', '0', '20', '90'], [0, 0.7, 0.9, 1]],
  ['0:size', ['0', '1K', '4K'], [0, 0.25, 1]],
  ['0:date', [0, 10, 30, 100].map(day), [0, 0.1, 0.3, 1]],
  ['0:text', ['a', 'b', 'y', 'z'], [0, 0.25, 0.5, 0.75]],
])('%s keys lie where their values do', async (key, values, expected) => {
  const { axis } = await chartOf(values, { keys: [key] });
  const positions = sampledOf(axis).map(({ position }) => position);
  expect(positions).toEqual(expected.map((position) => expect.closeTo(position, 2)));
});

test('many words lie where the alphabet puts them', async () => {
  const words = [...range(90, (i) => `a${10 + i}`), ...range(30, (i) => `b${12 + 3 * i}`)];
  const { axis, totals } = await chartOf(words, { keys: ['0:text:desc'] });
  expect(axis.chart.scale).toBe('linear');
  const bars = await totals();
  expect([bars.slice(0, 25), bars.slice(25)].map((half) => half.reduce((a, b) => a + b))).toEqual([30, 90]);
});

test('outliers change the scale, rather than squeeze the other keys together', async () => {
  const scaleOf = async (values) => (await chartOf(values, { keys: ['0:number'] })).axis.chart.scale;
  expect(await scaleOf(range(99, String))).toBe('linear');
  expect(await scaleOf(range(99, (i) => (5 * 1.065 ** i).toFixed(2)))).toBe('logarithmic');
  expect(await scaleOf([...range(99, String), 1e5])).toBe('logarithmic');
  expect(await scaleOf([...range(99, String), '1e999999999'])).toBe('even');
});

test('unreadable keys count in the last part, but no boundary can be dragged onto them', async () => {
  const { axis, distribution, ranksOf, totals } = await chartOf([1, 2, 3, 'x', 'y', 'z'], {
    keys: ['0:number:desc'],
    partitions: 2,
  });
  const moved = distribution.nudge(axis.place(['2']), 0, Infinity);
  expect(moved[0].key).toBe('1');
  expect(distribution.sizes(moved, await ranksOf(moved))).toEqual([2, 4]);
  expect((await totals()).reduce((a, b) => a + b)).toBe(3);
});

test('typed boundaries are sorted and placed, or refused with the reason', async () => {
  const { axis, distribution } = await chartOf([0, 10, 20, 100], { keys: ['0:number'] });
  const placed = axis.place(['5.05e1', '10.0']);
  expect(placed).toMatchObject([
    { key: '10.0', exact: true, position: 0.1, before: 1 },
    { key: '5.05e1', exact: false, position: 0.505, before: 3 },
  ]);
  expect([1, -1].map((keys) => distribution.nudge(placed, 1, keys)[1].key)).toEqual(['51', '50']);
  expect(() => axis.place(['ten'])).toThrow('does not fit the key');
  expect(() => axis.place(['10', '1e1'])).toThrow('already a boundary');
});

test('after any edits, the drafted parts are those that a run gives', async () => {
  const edit = fc.tuple(
    fc.constantFrom('move', 'nudge', 'add', 'split', 'spread'),
    fc.nat(),
    fc.integer({ min: -9, max: 40 }),
  );
  const key = fc.constantFrom('0:number', '0:number:desc', '0:text', '0:locale', '0:natural:desc');
  const property = fc.asyncProperty(
    fc.array(fc.nat(40), { minLength: 1, maxLength: 60, size: 'max' }),
    key,
    fc.array(edit),
    fc.constantFrom('balanced', 'hash'),
    fc.boolean(),
    async (values, key, edits, partitioner, spreadHotKeys) => {
      const { distribution, ranksOf } = await chartOf(values, { keys: [key], partitioner });
      let { boundaries } = distribution.chart;
      for (const [name, pick, amount] of edits) {
        if (name === 'split') boundaries = distribution.split(boundaries);
        else if (name === 'spread') boundaries = distribution.spread(1 + (pick % 9));
        else if (name === 'add') boundaries = distribution.add(boundaries, pick % distribution.chart.keys.length);
        else if (boundaries.length > 0)
          boundaries = distribution[name](boundaries, pick % boundaries.length, amount || 1);
      }
      fc.pre(boundaries.length > 0);
      const { report } = await chartOf(values, {
        keys: [key],
        spreadHotKeys,
        boundaries: boundaries.map((boundary) => boundary.key),
      });
      expect(distribution.sizes(boundaries, await ranksOf(boundaries), spreadHotKeys)).toEqual(
        report.parts.map(({ records }) => records),
      );
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

const even = range(200_000, (i) => (i * 7919) % 200_000);

test('evenly spread numbers give equal bars, round stops, and counts that are exact', async () => {
  const { axis, distribution, ranksOf, totals } = await chartOf(even, { keys: ['0:number'] });
  expect(new Set(await totals())).toEqual(new Set([5000]));
  expect(stopsOf(axis)).toEqual(range(201, (i) => String(1000 * i)));
  const typed = axis.place(['50580']);
  expect(distribution.sizes(typed, await ranksOf(typed))).toEqual([50_580, 149_420]);

  // Until it is looked up, a boundary that moves right never makes its left part smaller.
  const known = await ranksOf(axis.place(['50000']));
  const left = range(40, (i) => distribution.sizes(axis.place([String(49_000 + 50 * i)]), known)[0]);
  expect(left).toEqual(left.toSorted((a, b) => a - b));
});

test('each part counts in the bars that its keys lie in', async () => {
  const { census } = await chartOf(
    even.filter((n) => n < 5000),
    { keys: ['0:number'], partitioner: 'hash', partitions: 3 },
  );
  const inBar = (part, bar) => range(100, (i) => 100 * bar + i).filter((n) => n % 3 === part).length;
  expect(await census.bars()).toEqual(range(3, (part) => range(50, (bar) => inBar(part, bar))));
});

test('bars count every readable record, whatever the sample missed', async () => {
  const key = fc.constantFrom('0:text', '0:text:desc', '0:natural', '0:nocase:desc', '0:locale', '0:length');
  const words = fc.array(fc.stringMatching(/^[a-zA-C1-3]{1,5}$/), { minLength: 700, maxLength: 900 });
  const property = fc.asyncProperty(words, key, async (values, key) => {
    const { axis, totals } = await chartOf(values, { keys: [key] });
    const expected = axis.chart.bars.map(() => 0);
    for (const value of values) expected[axis.barOf(Buffer.from(value))]++;
    expect(await totals()).toEqual(expected);
  });
  await fc.assert(property, { seed: 19, numRuns: 18 });
});

test.each([
  ['0:number', range(300, (i) => 1 + 3331 * i), /^(0|\d+0,000|1,000,000)$/],
  ['0:number:desc', range(300, (i) => (1.04 ** i).toFixed(2)), /^[1235][0,]*$/],
  ['0:date', range(300, day), /^2026-\d\d-01$/],
  ['0:text', range(300, (i) => `${(7919 * i).toString(36)} and a long tail`), /…$/],
])('the ticks of %s are round, and never touch', async (key, values, shape) => {
  const { axis } = await chartOf(values, { keys: [key] });
  for (const width of [276, 434, 868]) {
    const ticks = ticksFor(axis.chart, width);
    expect(ticks.length).toBeGreaterThan(1);
    for (const [i, { label, left, right }] of ticks.entries()) {
      expect(label).toMatch(shape);
      expect(left).toBeGreaterThanOrEqual(ticks[i - 1]?.right ?? 0);
      expect(right).toBeLessThanOrEqual(width);
    }
  }
});

test('hot values of the hash field are counted exactly', async () => {
  const rows = range(9000, (i) => `${i} ${i % 3 === 0 ? 'Oslo' : i % 5 === 0 ? 'Rome' : `town${i}`}`);
  const { census } = await chartOf(rows, { keys: ['1:number'], hashField: 2 });
  expect(await census.hotValues()).toEqual([
    { value: 'Oslo', records: 3000 },
    { value: 'Rome', records: 1200 },
  ]);
});

test('a remedy that gives up the grouping says so', async () => {
  const { report } = await chartOf(
    range(99, (i) => `${i} Oslo`),
    { keys: ['1:number'], hashField: 2 },
  );
  expect(report.skew.remedy.message).toContain('gives up the grouping');
});

const many = (line) => range(700, line).join('\n');
const stamp = (i) => new Date(Date.UTC(2026, 11, 30) + 431_017 * i).toISOString();

test.each([
  ['a.txt', '', {}],
  ['a.txt', '5\n5\n', {}],
  ['a.txt', '-Infinity\n1\n2\nInfinity\n', { keys: ['0:number'] }],
  ['a.txt', many((i) => `${i}e-12`), { keys: ['0:number:desc'] }],
  ['a.txt', many((i) => `${2n ** 62n + BigInt(i)}`), {}],
  ['a.txt', many((i) => `${i}K x`), { keys: ['1:size'] }],
  ['a.txt', many((i) => `10.0.${i >> 4}.${i & 15}`), { keys: ['0:ip:desc'] }],
  ['a.txt', many((i) => `1.${i}.0`), { keys: ['0:version'] }],
  ['a.txt', many((i) => `${i}m`), { keys: ['0:duration'] }],
  ['a.txt', many((i) => i.toString(16)), { format: 'lines', keys: ['0:hex'] }],
  ['a.txt', many((i) => ['low', 'high', 'odd'][i % 3]), { keys: ['0:order(high,low)'] }],
  ['a.csv', `n;t\n${many((i) => `${i},5;é${i % 7}`)}`, { keys: ['n', 't:locale'] }],
  ['a.csv', `n,t\n${many((i) => `${i},${i % 9 ? `é${i}` : ''}`)}`, { keys: ['t:locale:desc'] }],
  ['a.md', `| n | t |\n| - | - |\n${many((i) => `| ${i} | x |`)}`, { keys: ['n'] }],
  ['a.json', JSON.stringify(range(700, (i) => ({ at: stamp(i) }))), { keys: ['at:date:desc'] }],
  ['a.log', many((i) => `${stamp(i)} started\n  at ${i}`), {}],
])('case %#: the chart of %s opens, and its ranks are those of the parts', async (name, content, options) => {
  const { report, folder } = await sorted(name, content, options);
  const axis = new Axis(folder.encoder, report);
  const census = new Census(folder, axis);
  for (const { position, before } of axis.chart.keys)
    expect([position >= 0, position <= 1, before >= 0]).toEqual([true, true, true]);
  const ranks = await census.ranks(report.boundaries);
  expect(ranks.map(([before], i) => before - (ranks[i - 1]?.[0] ?? 0))).toEqual(
    report.parts.slice(0, -1).map(({ records }) => records),
  );
  const counted = (await census.bars()).flat().reduce((sum, records) => sum + records, 0);
  expect(counted).toBe(report.records.written - report.records.unreadableKeys);
});
