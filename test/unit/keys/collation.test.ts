import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { keyOf } from '../../fuzz/key-contract';
import { asLines, sandbox } from '../output/sandbox';
import { platform } from '../platform';

const piece = fc.constantFrom('a', 'A', 'á', 'c', 'ch', 'h', 'Ж', '😀', '-', '0', '9', '10', 'a-long-shared-start');
const words = fc
  .array(fc.array(piece, { minLength: 1, maxLength: 4 }), { minLength: 300, maxLength: 600 })
  .map((lists) => lists.map((pieces) => pieces.join('')));

test.each([
  ['locale', 'en', 'asc'],
  ['locale', 'cs', 'desc'],
  ['dictionary', 'cs', 'asc'],
  ['dictionary', 'en', 'desc'],
])('a long list as %s in %s, %s, has the order of a stable sort by the collator', async (type, locale, direction) => {
  const { compare } = new Intl.Collator(locale, { numeric: type === 'dictionary' });
  const sign = direction === 'asc' ? 1 : -1;
  const box = sandbox();
  for (const list of fc.sample(words, { seed: 5, numRuns: 5 })) {
    const rows = list.map((word, i) => ({ word, line: `${word} ${i}` }));
    box.write('in', asLines(rows.map(({ line }) => line)));
    await runJob(
      {
        inputs: [{ kind: 'file', path: box.at('in') }],
        output: { kind: 'file', path: box.at('out') },
        options: { format: 'lines', keys: [`1:${type}:${direction}`], locale },
      },
      { platform },
    );
    rows.sort(({ word: a }, { word: b }) => sign * (compare(a, b) || Number(a > b) - Number(a < b)));
    expect(box.read('out')).toBe(asLines(rows.map(({ line }) => line)));
  }
});

test('a collated key is its text in NFC, whichever letters it has, and must be UTF-8', () => {
  const letters = Array.from({ length: 0x500 - 0x7e }, (_, i) => String.fromCharCode(0x7e + i));
  for (const text of letters.flatMap((letter) => [`e${letter}`, `${letter}\u0301é`]))
    expect(Buffer.from(keyOf('locale', text)).toString(), text).toBe(text.normalize());
  for (const bytes of ['a\xc3', '\xc3a', '\xc1\xa9', '\xa9'])
    expect(() => keyOf('locale', Buffer.from(bytes, 'latin1'))).toThrow(/not valid UTF-8/);
});
