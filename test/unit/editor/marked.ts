import { describe, expect, test } from 'vitest';
import { rearrange } from '../../../src/extension/in-place/rearrange';
import { requestOf } from '../../editor/suite/marked';

/** Sorts a marked document as the command does. A refusal gives `{ message, line, way }`. */
export async function sort(marked, wishes = {}, name = 'a.txt') {
  const request = requestOf(marked, wishes, name);
  const result = await rearrange(request);
  if ('refusal' in result) return result.refusal;
  return result.edits.reduceRight(
    (all, { span, text }) => all.slice(0, span[0]) + text + all.slice(span[1]),
    request.text,
  );
}

/** Each row is `[what, before, after, wishes, name]`. A pattern in place of `after` is the message of a refusal. */
export function cases(title, rows, usualName) {
  describe(title, () => {
    for (const [what, before, after, wishes, name = usualName] of rows) {
      test(what, async () => {
        const result = await sort(before, wishes, name);
        if (after instanceof RegExp) expect(result).toMatchObject({ message: expect.stringMatching(after) });
        else expect(result).toBe(after);
      });
    }
  });
}
