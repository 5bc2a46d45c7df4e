import { expect, test } from 'vitest';
import { fromPanel } from '../../../src/protocol';

const accepts = (message) => fromPanel.safeParse(message).success;

test('the panel can change options, but cannot name a path', () => {
  const run = (changes) => accepts({ kind: 'run', job: 'a', changes });
  expect([{ partitions: 2 }, { script: '/a.js' }, { tempDir: '/' }].map(run)).toEqual([true, false, false]);
  const openPart = (part) => accepts({ kind: 'openPart', job: 'a', part });
  expect([0, -1, 0.5, '../a'].map(openPart)).toEqual([true, false, false, false]);
});
