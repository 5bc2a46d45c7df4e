// What the suite uses of `node:assert/strict`, for a browser.
import { assert } from 'chai';

async function rejects(promise, expected = {}) {
  const error = await promise.then(
    () => assert.fail('Missing expected rejection.'),
    (reason) => reason,
  );
  if (expected instanceof RegExp) return assert.match(String(error), expected);
  for (const [name, value] of Object.entries(expected)) {
    if (value instanceof RegExp) assert.match(error[name], value);
    else assert.deepEqual(error[name], value);
  }
}

const { ok, fail, match, strictEqual: equal, deepEqual, notDeepEqual } = assert;

export default { ok, fail, match, equal, deepEqual, notDeepEqual, rejects };
