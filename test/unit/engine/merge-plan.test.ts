import { expect, test } from 'vitest';
import { planMerge } from '../../../src/engine/runs/plan';
import { jsonRows } from './jobs';

const cases = ['merge-plans.jsonl', 'merge-plans-empty.jsonl'].flatMap((file) =>
  jsonRows(`hadoop/${file}`).map((row) => [`${file} ${row.id}`, row]),
);

const inFixtureOrder = (ids) =>
  ids.toSorted((a, b) => 'mdsi'.indexOf(a[0]) - 'mdsi'.indexOf(b[0]) || a.slice(1) - b.slice(1));

test.each(cases)("the plan is Hadoop's for %s", (_, { memory, disk, factor, retainLimit, evictionOrder, steps }) => {
  const order = [...memory.keys()];
  if (evictionOrder === 'size') order.sort((a, b) => memory[a] - memory[b]);
  const byArrival = (id) => (id[0] === 'm' ? `m${order[id.slice(1)]}` : id);

  const plan = planMerge({ memory: order.map((i) => memory[i]), disk, factor, retainLimit });

  const renamed = plan.map((step) =>
    Object.fromEntries(
      Object.entries(step).map(([name, value]) => [
        name,
        Array.isArray(value) ? inFixtureOrder(value.map(byArrival)) : value,
      ]),
    ),
  );
  expect(renamed).toMatchObject(steps);
});
