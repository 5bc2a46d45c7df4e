import fc from 'fast-check';
import { test } from 'vitest';
import { properties } from '../../fuzz/formats';

test.each(Object.entries(properties))('%s', (name, property) =>
  fc.assert(property as fc.IAsyncProperty<unknown>, { seed: 3, numRuns: name.includes('split size') ? 120 : 1000 }),
);
