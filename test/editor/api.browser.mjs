import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readOutcomes, runInHost } from './rig/suite.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

test('the suite on the real API', { timeout: 900_000 }, (t) =>
  withVSCode({ runsSuite: true }, async (vs) => {
    await runInHost(vs, 'suite/index.ts');
    const outcomes = readOutcomes(vs.workspace);
    assert.notEqual(outcomes.length, 0);
    for (const { name, failure } of outcomes) await t.test(name, () => failure && assert.fail(failure));
  }),
);
