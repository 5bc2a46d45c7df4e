import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planMerge } from '../../../src/engine/runs/plan';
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
  const last = { op: 'final', members: Array.from({ length: 10 }, (_, i) => `d${20 + i}`) };
  expect(reasonFor(step, { retainLimit: 0, segments, steps: [step, last] }, 10)).toBe(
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

test('every sentence holds to the plan, with empty segments too', () => {
  const sizes = (min) =>
    fc.array(fc.oneof(fc.constant(min), fc.integer({ min: 1, max: 50 })), { maxLength: 25, size: 'max' });
  const problem = fc.record({
    memory: sizes(1),
    disk: sizes(0),
    factor: fc.integer({ min: 2, max: 6 }),
    retainLimit: fc.nat(99),
  });
  const property = fc.property(problem, (problem) => {
    const { memory, disk, factor, retainLimit } = problem;
    const steps = planMerge(problem).map((step) =>
      step.op === 'final' ? { ...step, members: [...step.diskMerge, ...step.retained] } : step,
    );
    const segments = [
      ...memory.map((bytes, i) => ({ id: `m${i}`, bytes })),
      ...disk.map((bytes, i) => ({ id: `d${i}`, bytes })),
    ];
    const filesOf = ({ members }) => members.filter((id) => id[0] !== 'm').length;
    const passes = steps.filter(({ op }) => op === 'pass');
    const empty = disk.filter((bytes) => bytes === 0).length;
    const all = steps.find(({ op }) => op === 'disk').count;
    let waiting = all - empty;
    for (const step of steps) {
      const after = waiting - filesOf(step) + 1;
      const last = filesOf(steps.at(-1));
      const claims = [
        [
          /(\d+) memory segments? \(.*?\) did not fit/,
          (n) => n === step.members.length && retainLimit < memory.reduce((a, b) => a + b),
        ],
        [/(\d+) memory segments? \(.*?\) fit/, (n) => n === step.members.length && step.bytes <= retainLimit],
        [/With (\d+) files? on disk, fewer/, (n) => n === disk.length && n < factor],
        [/(\d+) files already reach/, (n) => n === disk.length && n >= factor],
        [/(\d+) files? lay on disk\.$/, (n) => n === waiting],
        [
          /(\d+) files? lay on disk\. (\d+) hold.* leaves (\d+)/,
          (n, e, left) => n === all && e === empty && left === waiting,
        ],
        [/(\d+) files exceed/, (n) => n === waiting && n > factor],
        [/(\d+) files would fit/, (n) => n === waiting && n <= factor],
        [/the smallest (\d+)/, (n) => n === filesOf(step)],
        [/(\d+) kept segment/, (n) => n === step.members.length - filesOf(step)],
        [/sized for all (\d+) files/, (n) => n === all && step === passes[0]],
        [/[Ii]t leaves (\d+) files, just what/, (n) => n === after && n === factor && passes.length === 1],
        [/[Ii]t leaves (\d+) files for the last/, (n) => n === after && n === last],
        [
          /[Ii]t leaves (\d+) files, which (\d+) full pass\w* brings? down to (?:exactly )?(\d+)/,
          (n, more, end) => n === after && more > 0 && end === last && n - more * (factor - 1) === end,
        ],
        [/merged (\d+) segments? into the part/, (n) => n === step.members.length && filesOf(step) === waiting],
        [/merge factor of (\d+)/, (n) => n === factor],
      ];
      const sentence = reasonFor(step, { retainLimit, segments, steps }, factor);
      let unchecked = sentence;
      for (const [pattern, holds] of claims) {
        const found = pattern.exec(sentence);
        if (found) expect(holds(...found.slice(1).map(Number)), sentence).toBe(true);
        unchecked = unchecked.replace(pattern, '');
      }
      expect(unchecked.replace(/buffer of \d+ B|\bi\d+/g, ''), sentence).not.toMatch(/\d/);
      if (step.op === 'pass') waiting = after;
    }
  });
  fc.assert(property, { seed: 19, numRuns: 1500 });
});
