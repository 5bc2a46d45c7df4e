import { expect, test } from 'vitest';
import { checked, hostActions } from '../../../src/protocol';

const takeAll = new Proxy({}, { get: () => () => true });
const host = checked(hostActions, takeAll, () => false);

test('the panel can change options, but cannot name a path', async () => {
  const runs = [{ partitions: 2 }, { script: '/a.js' }, { tempDir: '/' }].map((changes) => host.runAgain('a', changes));
  expect(await Promise.all(runs)).toEqual([true, false, false]);
  const opens = [0, -1, 0.5, '../a'].map((part) => host.openPart('a', part));
  expect(await Promise.all(opens)).toEqual([true, false, false, false]);
});
