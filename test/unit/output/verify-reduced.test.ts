import { expect, test } from 'vitest';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { sortToParts, tempFile } from '../engine/jobs';
import { platform } from '../platform';

const TABLE = 'city,n\nUlm,1\n"Au, CH",2\nUlm,3\nBern,4\nUlm,3\n,5\n';

test.each([
  [{ keys: ['city'], count: true }, 'Bern,9\n'],
  [{ count: true }, 'Ulm,1\n'],
  [{ keys: ['city'], count: true, top: 1 }, 'Ulm,9\n'],
  [{ keys: ['n:desc'], top: 3 }, 'Rome,8\n'],
  [{ keys: ['city'], unique: true, top: 3 }, 'Basel,8\n'],
  [{ keys: ['city'], unique: true, keep: 'last' }, 'Ulm,8\n'],
  [{ shuffle: true }, 'Ulm,8\n'],
])('verify passes the output of %j, and fails it against an input with one more row', async (options, more) => {
  const { dir } = await sortToParts(TABLE, options, { name: 'a.csv' });
  const verify = (text) => verifyOutput(dir, [{ kind: 'file', path: tempFile('a.csv', text) }], {}, { platform });
  expect((await verify(TABLE)).summary).toMatch(/^Verified/);
  expect((await verify(TABLE + more)).summary).toMatch(/^Fault/);
});
