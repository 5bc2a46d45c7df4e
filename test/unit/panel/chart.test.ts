import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Axis } from '../../../src/engine/results/axis';
import { Distribution } from '../../../src/webview/model/boundaries';
import { sorted } from './scratch';

async function chartOf(values, options) {
  const job = await sorted('a.txt', values.join('\n'), { format: 'lines', ...options });
  const { report, folder } = job;
  const axis = new Axis(
    folder.encoder,
    report.distribution.map(({ key }) => key),
    report.boundaries,
  );
  return { ...job, axis, distribution: new Distribution(report, axis.chart, report.parts) };
}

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
  expect(axis.chart.positions).toEqual(expected.map((position) => expect.closeTo(position, 2)));
});

test('many words lie where the alphabet puts them', async () => {
  const words = [...range(90, (i) => `a${10 + i}`), ...range(30, (i) => `b${12 + 3 * i}`)];
  const { axis, distribution } = await chartOf(words, { keys: ['0:text:desc'] });
  expect(axis.chart.scale).toBe('linear');
  expect(distribution.histogram(2)).toEqual([30, 90]);
});

test('outliers change the scale, rather than squeeze the other keys together', async () => {
  const scaleOf = async (values) => (await chartOf(values, { keys: ['0:number'] })).axis.chart.scale;
  expect(await scaleOf(range(99, String))).toBe('linear');
  expect(await scaleOf(range(99, (i) => (5 * 1.065 ** i).toFixed(2)))).toBe('logarithmic');
  expect(await scaleOf([...range(99, String), 1e5])).toBe('logarithmic');
  expect(await scaleOf([...range(99, String), '1e999999999'])).toBe('even');
});

test('unreadable keys count in the last part, but no boundary can be dragged onto them', async () => {
  const { distribution } = await chartOf([1, 2, 3, 'x', 'y', 'z'], { keys: ['0:number:desc'], partitions: 2 });
  const moved = distribution.move([distribution.at(1)], 0, Infinity);
  expect(moved[0].key).toBe('1');
  expect(distribution.estimate(moved)).toEqual([2, 4]);
});

test('typed boundaries are sorted and placed, or refused with the reason', async () => {
  const { axis, distribution } = await chartOf([0, 10, 20, 100], { keys: ['0:number'] });
  const placed = axis.place(['5e1', '10.0']);
  expect(placed).toEqual([
    { key: '10.0', rank: 1, exact: true, position: 0.1 },
    { key: '5e1', rank: 3, exact: false, position: 0.5 },
  ]);
  expect([1, -1].map((keys) => distribution.nudge(placed, 1, keys)[1].key)).toEqual(['100', '20']);
  expect(() => axis.place(['ten'])).toThrow('does not fit the key');
  expect(() => axis.place(['10', '1e1'])).toThrow('already a boundary');
});

test('after any edits, the estimates of a small job are the parts that a run gives', async () => {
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
    async (values, key, edits) => {
      const { distribution } = await chartOf(values, { keys: [key] });
      let { boundaries } = distribution.chart;
      for (const [name, pick, amount] of edits) {
        if (name === 'split') boundaries = distribution.split(boundaries);
        else if (name === 'spread') boundaries = distribution.spread(1 + (pick % 9));
        else if (name === 'add') boundaries = distribution.add(boundaries, pick % distribution.size);
        else if (boundaries.length > 0)
          boundaries = distribution[name](boundaries, pick % boundaries.length, amount || 1);
      }
      fc.pre(boundaries.length > 0);
      const { report } = await chartOf(values, { keys: [key], boundaries: boundaries.map((boundary) => boundary.key) });
      expect(distribution.estimate(boundaries)).toEqual(report.parts.map(({ records }) => records));
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 60 });
});
