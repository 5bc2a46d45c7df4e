import { expect, test } from 'vitest';
import { resolveSettings } from '../../../src/engine/job/settings';
import { platform } from '../platform';

const MIB = 2 ** 20;

test.each([
  ['a small input', 800, '2g', 100],
  ['an input of unknown size', undefined, '2g', MIB],
  ['a few hundred megabytes', 300 * MIB, '2g', MIB],
  ['a gigabyte', 1024 * MIB, '2g', 2 * MIB],
  ['many gigabytes', 50_000 * MIB, '2g', 3 * MIB],
  ['many gigabytes in little memory', 50_000 * MIB, '128m', MIB],
])('the default split of %s', (_, inputBytes, memory, splitSize) => {
  expect(resolveSettings({ memory, threads: 2 }, platform, inputBytes).splitSize).toBe(splitSize);
});
