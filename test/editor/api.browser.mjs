import assert from 'node:assert/strict';
import { test } from 'node:test';
import { IN_WEB_HOST, readOutcomes, runInHost } from './rig/suite.mjs';
import { withVSCode } from './rig/with-vscode.mjs';

for (const [host, settings] of Object.entries({ node: {}, web: IN_WEB_HOST })) {
  test(`the suite on the real API, in the ${host} extension host`, { timeout: 900_000 }, (t) =>
    withVSCode({ runsSuite: true, settings }, async (vs) => {
      await runInHost(vs, 'suite/index.ts', host);
      const outcomes = readOutcomes(vs.workspace);
      assert.notEqual(outcomes.length, 0);
      for (const { name, failure, skip } of outcomes)
        await t.test(name, { skip }, () => failure && assert.fail(failure));
    }),
  );
}
