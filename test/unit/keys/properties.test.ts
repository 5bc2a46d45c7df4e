import fc from 'fast-check';
import { describe, test } from 'vitest';
import { properties as dates } from '../../fuzz/dates';
import { properties as numbers } from '../../fuzz/numbers';
import { properties as others } from '../../fuzz/other-keys';

describe.each(Object.entries({ numbers, dates, others }))('%s', (_, properties) => {
  test.each(Object.entries(properties))('%s', (_, property) => fc.assert(property, { seed: 1, numRuns: 300 }));
});
