import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bytes, Column } from '../../../src/engine/base/bytes';
import { endingOf } from '../../../src/engine/records/sort/bound';
import { gather } from '../../../src/engine/records/sort/gather';
import { scatter } from '../../../src/engine/records/sort/scatter';
import { asText, sortToText } from './jobs';

// A double that spells a signalling NaN may come out of a load changed.
const SIGNALLING_NAN = '\x01\0\0\0\0\0\xf0\x7f';

const entry = fc
  .tuple(fc.oneof(fc.nat(70), fc.integer({ min: 500, max: 540 })), fc.nat(255), fc.option(fc.nat(60), { freq: 2 }))
  .map(([length, first, nanAt]) => {
    const text = Array.from({ length }, (_, i) => String.fromCharCode((first + i) & 0xff)).join('');
    return nanAt === null ? text : (text.slice(0, nanAt) + SIGNALLING_NAN + text.slice(nanAt)).slice(0, length);
  });

const entriesInSomeOrder = fc
  .array(entry, { maxLength: 150, size: 'max' })
  .chain((entries) => fc.tuple(fc.constant(entries), fc.shuffledSubarray([...entries.keys()])));

test.each(Object.entries({ gather, scatter }))(
  '%s appends exactly the wanted entries, whatever their length and bytes',
  (_, copy) => {
    const endings = fc.constantFrom('', '\n', '\r\n', '\r\n\r\n');
    fc.assert(
      fc.property(entriesInSomeOrder, endings, ([entries, order], ending) => {
        const column = new Column(Bytes.from(Buffer.from(entries.map((text) => `${text}\n`).join(''), 'latin1')));
        for (let i = 0, at = 0; i < entries.length; at += entries[i++].length + 1)
          column.push(at, at + entries[i].length);
        const out = Bytes.from('before');
        out.reserve(column.bytes.length + 4 * entries.length);
        const offsets = new Int32Array(order.length + 1);
        copy(column, Int32Array.from(order), endingOf(ending), out, offsets);

        const text = Buffer.from(out.content()).toString('latin1');
        const expected = order.map((id) => entries[id] + ending);
        expect(text).toBe(`before${expected.join('')}`);
        expect(order.map((_, i) => text.slice(6 + offsets[i], 6 + offsets[i + 1]))).toEqual(expected);
      }),
      { seed: 20270104, numRuns: 300 },
    );
  },
);

test('keys that end in a date leave room for the copy to read past them, however they fill their buffer', async () => {
  for (let length = 150; length < 260; length++) {
    const rows = [`${'b'.repeat(length)} 2026/01/05`, `${'a'.repeat(26)} 2026/01/06`];
    const options = { format: 'lines', keys: ['1:text', '2:date'], splitSize: '1m' };
    expect((await sortToText(asText(rows), options)).text).toBe(asText(rows.toReversed()));
  }
});
