import { expect, test } from 'vitest';
import { layOutFlow } from '../../../src/webview/model/flow';
import { reasonFor } from '../../../src/webview/model/reasons';
import { sorted } from './scratch';

const numbers = (count) => Array.from({ length: count }, (_, i) => 1000 + ((i * 7919) % count)).join('\n');
const nodesOf = (node) => [node, ...node.sources.flatMap(nodesOf)];

test.each([
  ['in memory', {}],
  ['with a spill', { reduceBufferPercent: 0 }],
  ['with hundreds of passes', { memory: '200b', splitSize: '20b', mergeFactor: 2 }],
  ['with wide passes', { memory: '200b', splitSize: '20b', mergeFactor: 20 }],
])('the diagram of a merge %s is small and accounts for every byte', async (_, options) => {
  const { report } = await sorted('a.txt', numbers(2000), { ...options, partitions: 1 });
  const [merge] = report.merges;
  const nodes = nodesOf(layOutFlow(merge).root);
  const leaves = nodes.filter(({ sources }) => sources.length === 0);
  const total = (items) => items.reduce((sum, { bytes }) => sum + bytes, 0);
  expect(total(leaves)).toBe(total(merge.segments.filter(({ id }) => /^[md]/.test(id))));
  expect(leaves.length).toBeLessThanOrEqual(36);
  for (const [i, leaf] of leaves.slice(1).entries()) expect(leaf.top).toBeGreaterThan(leaves[i].top + leaves[i].height);
});

test("a pass's reason counts files, not the memory segments that come along", () => {
  const segments = [{ id: 'm0', bytes: 9, records: 1, groupSize: 5 }];
  const step = { op: 'pass', members: ['m0', 'd0', 'd3', 'd11'], count: 8, of: 17, bytes: 99, output: 'i1' };
  expect(reasonFor(step, { retainLimit: 0, segments, steps: [step] }, 10)).toBe(
    '12 files exceed the merge factor of 10, so the smallest 3 and 5 kept segments were merged into i1. ' +
      'This pass is narrower on purpose: it leaves 10 files, just what the last merge can take. ' +
      'A wider one would write more bytes again, and save no pass.',
  );
});

test.each([3, 4, 7])(
  'a narrow first pass foretells the passes that follow it, at a factor of %i',
  async (mergeFactor) => {
    const options = { memory: '1b', splitSize: '100b', reduceBufferPercent: 0, mergeFactor, partitions: 1 };
    const foretold = [];
    for (let count = 400; count < 520; count += 20) {
      const [merge] = (await sorted('a.txt', numbers(count), options)).report.merges;
      const [first, ...later] = merge.steps.filter(({ op }) => op === 'pass');
      const passes = /(\d+) full pass/.exec(reasonFor(first, merge, mergeFactor))?.[1];
      if (passes) foretold.push([Number(passes), later.length]);
    }
    expect(foretold.length).toBeGreaterThan(0);
    for (const [passes, ran] of foretold) expect(passes).toBe(ran);
  },
);
