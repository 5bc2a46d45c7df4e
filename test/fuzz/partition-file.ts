import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { SortError } from '../../src/engine/base/errors';
import type { KeyText } from '../../src/engine/base/key';
import type { KeyTypeName } from '../../src/engine/base/key-type-names';
import type { Report } from '../../src/engine/base/report';
import { exportBoundaries, importBoundaries } from '../../src/engine/partition/partition-file';
import { nodePlatform } from '../../src/node/platform';

const platform = nodePlatform();

/** As much of a report as an export looks at. */
export function reportWith(boundaries: KeyText[], type: KeyTypeName): Report {
  const reading = { keys: [{ field: { name: '0' }, type, descending: false, spelling: {} }] };
  return { boundaries, reading, options: {}, parts: [], distribution: [] } as unknown as Report;
}

const roundTrip = (boundaries: KeyText[], type: KeyTypeName, kind: 'json' | 'hadoop') =>
  assert.deepEqual(
    importBoundaries(exportBoundaries(reportWith(boundaries, type), kind), 'file', platform),
    boundaries,
  );

const text = fc.string({ unit: 'binary', maxLength: 300, size: 'max' }).filter((key) => !key.includes('\uFFFD'));
const whole = fc.oneof(fc.integer().map(BigInt), fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }));
const sample = fc
  .constantFrom('int', 'int-uncompressed', 'text')
  .map((name) => fs.readFileSync(`test/fixtures/hadoop/partition-files/${name}/_partition.lst`));
const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });

export const properties = {
  'text keys survive a partition file': fc.property(fc.uniqueArray(text), (keys) => roundTrip(keys, 'text', 'hadoop')),

  'whole numbers survive a partition file': fc.property(fc.uniqueArray(whole), (keys) =>
    roundTrip(keys.map(String), 'number', 'hadoop'),
  ),

  'any keys survive JSON': fc.property(fc.array(fc.oneof(fc.json(), fc.array(text))), (keys) =>
    roundTrip(keys, 'text', 'json'),
  ),

  'a damaged partition file gives keys or a clear refusal': fc.property(sample, damage, (bytes, changes) => {
    const damaged = Buffer.from(bytes);
    for (const [at, byte] of changes) damaged[at % damaged.length] = byte;
    try {
      assert.ok(importBoundaries(damaged, 'file', platform).every((key) => typeof key === 'string'));
    } catch (error) {
      if (!(error instanceof SortError) || error.code !== 'bad-boundaries') throw error;
    }
  }),
};
