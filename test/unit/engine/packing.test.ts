// Plain numbers are stored as bare words and spelled again. Nothing of that may show in the output.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asRecords, asText, sortToParts, sortToText } from './jobs';

const check = (property, numRuns) => fc.assert(property, { seed: 20270104, numRuns });
const digits = (most) => fc.string({ unit: fc.constantFrom(...'000019995'), maxLength: most, size: 'max' });
const bytesMerged = ({ merges }) => merges.flatMap(({ segments }) => segments).reduce((sum, one) => sum + one.bytes, 0);

/** Exact, as a whole number of units of 10^-30. */
function valueOf(text) {
  const [whole, fraction = ''] = text.split(/[.,]/);
  return BigInt(whole + fraction.padEnd(30, '0'));
}
const byValue = (a, b) => Math.sign(Number(valueOf(a) - valueOf(b)));

const hashes = (length) => Array.from({ length }, (_, i) => BigInt.asUintN(64, BigInt(i) * 0x9e3779b97f4a7c15n));

const printed = (wholeEnd) =>
  fc
    .tuple(fc.constantFrom('', '-'), digits(17), fc.nat(9), digits(18), fc.boolean())
    .map(([sign, whole, zeros, decimals, small]) => {
      const fraction = ((small ? '0'.repeat(zeros) : '') + decimals).replace(/0+$/, '');
      return sign + (small ? 0 : BigInt(whole)) + (fraction ? `.${fraction}` : wholeEnd);
    });

test('numbers with as many decimals as they need keep their spelling', () => {
  const style = fc.record({
    wholeEnd: fc.constantFrom('', '.0'),
    comma: fc.boolean(),
    descending: fc.boolean(),
    eol: fc.constantFrom('\n', '\r\n'),
    splitSize: fc.constantFrom(1, 60, 500),
    memory: fc.constantFrom(300, '1g'),
  });
  const odd = fc.constantFrom('0', '0.0', '-0', '-0.0', '1.50', '01.5', '1.5', '9', '9.0', '9.00');
  const cases = style.chain((one) =>
    fc.tuple(
      fc.constant(one),
      fc.array(fc.oneof({ arbitrary: printed(one.wholeEnd), weight: 9 }, odd), { size: 'large' }),
    ),
  );
  return check(
    fc.asyncProperty(cases, async ([{ wholeEnd, comma, descending, eol, ...options }, some]) => {
      // The start of the input decides how it is packed.
      const start = Array.from({ length: 300 }, (_, i) => ['1234.25', `1234${wholeEnd}`][i % 2]);
      const words = [...start, ...some].map((word) => (comma ? word.replace('.', ',') : word));
      const keys = [descending ? '0:number:desc' : '0:number'];
      const job = { ...options, format: 'lines', keys, locale: comma ? 'de' : 'en', threads: 1 };
      const { text } = await sortToText(words.join(eol), job);
      expect(text).toBe(words.toSorted((a, b) => (descending ? -1 : 1) * byValue(a, b)).join(eol) + eol);
    }),
    60,
  );
});

test('numbers that zeros fill to one width keep their spelling, beside wider and narrower ones', () => {
  const job = fc.record({
    width: fc.integer({ min: 2, max: 22 }),
    decimals: fc.constantFrom(0, 0, 2, 18),
    step: fc.constantFrom(1n, 7919n, 10n ** 15n + 37n),
    signed: fc.boolean(),
    descending: fc.boolean(),
    others: fc.array(fc.tuple(fc.integer({ min: 1000, max: 3999 }), fc.constantFrom(-1, 1), fc.nat(99))),
    splitSize: fc.constantFrom(300, '40k'),
  });
  return check(
    fc.asyncProperty(job, async ({ width, decimals, step, signed, descending, others, splitSize }) => {
      const spell = (value, filled) =>
        String(value)
          .padStart(filled + decimals, '0')
          .replace(new RegExp(`\\d{${decimals}}$`), (fraction) => fraction && `.${fraction}`);
      const lines = Array.from(
        { length: 4000 },
        (_, i) => (signed && i % 3 === 1 ? '-' : '') + spell(BigInt((i * 7919) % 12_001) * step, width),
      );
      for (const [at, more, value] of others) lines[at] = spell(value, width + more);
      const keys = [descending ? '0:number:desc' : '0:number'];
      const { text } = await sortToText(asText(lines), { format: 'lines', keys, splitSize, threads: 1 });
      expect(text).toBe(asText(lines.toSorted((a, b) => (descending ? -1 : 1) * byValue(a, b))));
    }),
    40,
  );
});

test('unsigned 64-bit numbers sort beside negative and larger ones', () => {
  const edges = [0n, 2n ** 32n, 2n ** 63n, 2n ** 64n - 2n ** 16n, 2n ** 64n, -(2n ** 63n)];
  const nearEdge = fc.tuple(fc.constantFrom(...edges), fc.bigInt(-5000n, 5000n)).map(([edge, step]) => edge + step);
  const job = fc.record({
    others: fc.array(nearEdge, { size: 'medium' }),
    descending: fc.boolean(),
    splitSize: fc.constantFrom(50, 300, '40k'),
  });
  return check(
    fc.asyncProperty(job, async ({ others, descending, splitSize }) => {
      const lines = [...hashes(2000), ...others].map(String);
      const keys = [descending ? '0:number:desc' : '0:number'];
      const { text } = await sortToText(asText(lines), { format: 'lines', keys, splitSize, threads: 1 });
      expect(text).toBe(asText(lines.toSorted((a, b) => (descending ? -1 : 1) * byValue(a, b))));
    }),
    20,
  );
});

test('unsigned 64-bit numbers take eight bytes each', async () => {
  const { report } = await sortToParts(asText(hashes(20_000)), { splitSize: '50k' });
  expect(bytesMerged(report)).toBe(8 * 20_000);
});

test('postal codes take four bytes each', async () => {
  const codes = Array.from({ length: 20_000 }, (_, i) => String((i * 7919) % 99_991).padStart(5, '0'));
  const { parts, report } = await sortToParts(asText(codes), { splitSize: '50k' });
  expect(parts.join('')).toBe(asText(codes.toSorted()));
  expect(bytesMerged(report)).toBe(4 * codes.length);
});

test('a few other records among plain numbers sort stably, and are counted and placed', () => {
  const job = fc.record({
    range: fc.constantFrom(10, 2 ** 30),
    others: fc.array(
      fc.tuple(fc.integer({ min: 500, max: 19_999 }), fc.constantFrom('N/A', 'x', '', '007', '+3', '7')),
    ),
    format: fc.constantFrom('lines', 'numbers'),
    eol: fc.constantFrom('\n', '\r\n', '\r'),
    unique: fc.boolean(),
    memory: fc.constantFrom('30k', '1g'),
  });
  return check(
    fc.asyncProperty(job, async ({ range, others, eol, ...options }) => {
      const lines = Array.from({ length: 20_000 }, (_, i) => String((i * 48_271 * 7919) % range));
      for (const [at, text] of others) lines[at] = text;
      const { parts, read, report } = await sortToParts(lines.join(eol) + eol, {
        ...options,
        keys: ['0:number'],
        splitSize: '35k',
        threads: 1,
      });

      const isNumber = (text) => /\d/.test(text);
      const sorted = lines.filter(isNumber).sort((a, b) => a - b);
      const numbers = sorted.filter((text, i) => !options.unique || +text !== +sorted[i - 1]);
      const skips = options.format === 'numbers';
      const rest = [...lines.entries()].filter(([, text]) => !isNumber(text) && !(skips && text === ''));
      const output = parts.join('') + (skips && rest.length > 0 ? read('_skipped') : '');
      expect(output).toBe([...numbers, ...rest.map(([, text]) => text).sort()].join(eol) + eol);
      const sightings = report.sightings[skips ? 'skipped' : 'unreadableKeys'];
      expect(sightings.map(({ place, text }) => [place.line - 1, text])).toEqual(rest);
    }),
    50,
  );
});

test('a table of one column is packed, but not the lines within its quoted cells', async () => {
  const values = Array.from({ length: 50_000 }, (_, i) => (i * 7919) % 50_021);
  const sorted = values.toSorted((a, b) => a - b);
  const job = [{ splitSize: '50k' }, { name: 'a.csv' }];
  const { report } = await sortToParts(asText(['n', ...values]), ...job);
  expect(bytesMerged(report)).toBe(4 * values.length);

  const others = { 9000: '', 20_000: '"a\n7\nb"', 30_000: 'N/A', 40_000: '-5,late cell' };
  const rows = values.flatMap((value, i) => (i in others ? [others[i], value] : [value]));
  const { text } = await sortToText(asText(['n', ...rows]), ...job);
  expect(text).toBe(asText(['n', others[40_000], ...sorted, '', 'N/A', others[20_000]]));
});

test('the parts of a unique table even out its distinct rows, whichever splits are packed', async () => {
  const rows = ['id', ...Array(60).fill(1), ...Array.from({ length: 20 }, (_, i) => 10 + i), ''];
  for (const splitSize of [1, 6, 64]) {
    const { report } = await sortToParts(asText(rows), { unique: true, splitSize }, { name: 'a.csv' });
    expect(report.parts.map(({ records }) => records)).toEqual([5, 6, 5, 6]);
  }
});

test('a decimal mark that is also the delimiter parts cells', async () => {
  const rows = [...Array(1000).fill('3'), '1,5', '1,2'];
  const job = { keys: ['1:number'], locale: 'de', delimiter: ',', header: false };
  const { text } = await sortToText(asText(rows), job, { name: 'a.csv' });
  expect(asRecords(text).slice(0, 3)).toEqual(['1,5', '1,2', '3']);
});

test('missing values leave the numbers around them packed', async () => {
  const lines = Array.from({ length: 50_000 }, (_, i) => (i % 100 === 50 ? 'N/A' : (i * 7919) % 50_021));
  const { parts, report } = await sortToParts(asText(lines), { format: 'lines', splitSize: '100k' });
  expect(asRecords(parts.join('')).slice(-501, -499)).toEqual(['50020', 'N/A']);
  expect(bytesMerged(report)).toBeLessThan(5 * lines.length);
});

test('a record that only looks plain beside its line end keeps its CR', async () => {
  const { text } = await sortToText(`${'1\n'.repeat(3000)}2\r\r\n3\n`, { format: 'lines', keys: ['0:number'] });
  expect(text.slice(6000).split('\n').sort()).toEqual(['', '2\r', '3']);
});

test('the parts of a unique job do not depend on whether a spill packed its last text', async () => {
  const files = [`${'1\n'.repeat(200)}5\r`, asText(Array.from({ length: 40 }, (_, i) => i))];
  const partsIn = async (memory) => (await sortToParts(files, { format: 'lines', unique: true, memory })).parts;
  expect(await partsIn(0)).toEqual(await partsIn('1g'));
});
