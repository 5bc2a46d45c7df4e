import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { openFolder } from '../../../src/engine/results/open-folder';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { sandbox } from './sandbox';
import { platform } from '../platform';

// Text is one character a byte here. No file starts with one of these, but after sorting any part may.
const MISLEADING = [
  '\xef\xbb\xbfa',
  '\xff\xfea',
  '\x1f\x8b\x08',
  'sep=;',
  'PK\x03\x04\0',
  '[',
  '<?xml',
  'k',
  'x\r',
  '\r',
];
const word = fc.constantFrom('1', '01', '-inf', '3.1', '3.10', 'a', 'B', 'X', '', ...MISLEADING);
const line = fc.array(word, { maxLength: 2 }).map((words) => words.join(' '));
const row = fc.tuple(word, fc.constantFrom('x', 'v', '"y\nz"', '')).map((cells) => cells.join(','));
const stamped = fc.tuple(fc.nat(4), word).map(([second, text]) => `2025-05-01T08:00:0${second}Z ${text}`);

const KINDS = [
  { options: { format: 'numbers' }, first: fc.constant('5'), record: line, keys: [['0:number:desc']] },
  { options: { format: 'lines' }, first: fc.constant('m 5'), record: line, keys: [['0:text:desc'], ['2:number']] },
  { options: { format: 'paragraphs' }, first: fc.constant('m'), record: line, keys: [['1:natural']] },
  { options: { format: 'csv', delimiter: ',', header: true }, first: fc.constant('k,v'), record: row, keys: [['k']] },
  { options: { format: 'csv', delimiter: ',', header: true }, first: fc.constant('k'), record: word, keys: [['k']] },
  {
    options: { format: 'csv', delimiter: ',', header: false },
    first: fc.constant('5,x'),
    record: fc.oneof(row, word),
    keys: [['1:number']],
  },
  {
    options: { format: 'log' },
    first: fc.constantFrom('banner', 'a', '2025-05-01T08:00:02Z up'),
    record: fc.oneof(stamped, line),
    keys: [['timestamp:desc']],
  },
];

const jobs = fc.constantFrom(...KINDS).chain(({ options, first, record, keys }) => {
  const file = fc.record({
    lines: fc.tuple(first, fc.array(record, { maxLength: 8 })).map(([one, rest]) => [one, ...rest]),
    eol: fc.constantFrom('\n', '\r\n', '\r'),
  });
  const parts = fc.constantFrom({ partitions: 1 }, { partitions: 6 }, { unique: true }, { partitioner: 'hash' });
  return fc.record({
    files: fc.array(file, { minLength: 1, maxLength: 3 }).map(textsOf),
    options: fc
      .tuple(fc.constantFrom(undefined, ...keys), parts)
      .map(([keys, rest]) => ({ ...options, keys, ...rest })),
  });
});

/** A CR inside a line is left out where the output's lines end in CR: no reader could tell the two apart. */
function textsOf(files) {
  return files.map(({ lines, eol }) => {
    const endsInCr = eol === '\r' || files[0].eol === '\r';
    const kept = endsInCr ? lines.map((text) => text.replace(/[\r\n]/g, '')) : lines;
    return kept.join(eol) + eol;
  });
}

test('a part is read as the report says, whatever it starts with and however the inputs end their lines', async () => {
  const box = sandbox();
  let run = 0;
  const property = fc.asyncProperty(jobs, async ({ files, options }) => {
    const dir = box.at(`out-${run++}`);
    const inputs = files.map((text, index) => {
      box.write(`in-${index}`, Buffer.from(text, 'latin1'));
      return { kind: 'file', path: box.at(`in-${index}`) };
    });
    const job = { inputs, output: { kind: 'parts', dir }, options: { ...options, threads: 1 } };
    const report = await runJob(job, { platform }).catch((error) => {
      // Such as a log without a single stamp.
      fc.pre(!['bad-option', 'bad-input'].includes(error.code));
      throw error;
    });
    expect((await verifyOutput(dir, inputs, {}, { platform })).summary).toMatch(/^Verified/);
    if (options.format === 'log') return;
    const folder = await openFolder(dir, platform, { options: () => ({}) });
    for (const { name, records } of report.parts) expect(await folder.reader(name).count()).toBe(records);
  });
  await fc.assert(property, { seed: 11, numRuns: 200 });
});
