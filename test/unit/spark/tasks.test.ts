import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runJob } from '../../../src/engine/job/run-job';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { sandbox } from '../output/sandbox';
import { runOnPaper } from './paper-spark';
import { platform } from '../platform';

const bytes = (text) => Buffer.from(text, 'latin1');
const BOM = '\xef\xbb\xbf';

function jobsFor(files, options) {
  const box = sandbox({ ...files, 'work/.keep': '' });
  const inputs = Object.keys(files).map((name) => ({ kind: 'file', path: box.at(name) }));
  const into = (dir) => ({ inputs, options, output: { kind: 'parts', dir: box.at(dir) } });
  return {
    box,
    inputs,
    onSpark: () => runOnPaper(into('spark'), box.at('work')),
    embedded: (changes) => runJob({ ...into('embedded'), options: { ...options, ...changes } }, { platform }),
  };
}

/** With `sampled`, the embedded engine is given Spark's boundaries, and otherwise finds its own. */
async function expectSameOutput(files, options, { sampled = false } = {}) {
  const { box, inputs, onSpark, embedded } = jobsFor(files, options);
  const report = await onSpark();
  const expected = await embedded(sampled ? { partitioner: 'range', boundaries: report.boundaries } : {});
  const contents = (dir) =>
    box
      .list(dir)
      .map((name) => [name, /^_(merge|report)/.test(name) || fs.readFileSync(box.at(`${dir}/${name}`), 'latin1')]);
  expect(contents('spark')).toEqual(contents('embedded'));
  const { records, parts, boundaries, totallyOrdered, reading } = expected;
  // What the combiner saves depends on where the splits end.
  delete records.combined;
  expect(report).toMatchObject({ engine: 'spark', records, parts, boundaries, totallyOrdered, reading });
  const lines = ({ sightings }) => Object.values(sightings).flatMap((all) => all.map((s) => [s.text, s.place.line]));
  expect(lines(report)).toEqual(lines(expected));
  expect(report.distribution.reduce((sum, point) => sum + point.records, 0)).toBe(records.written);
  expect((await verifyOutput(box.at('spark'), inputs, {}, { platform })).fault).toBeUndefined();
  return { report, expected };
}

const check = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 8, numRuns: 60 });
const many = (item) => fc.array(item, { maxLength: 40, size: 'max' });
const filesOf = (item) => fc.array(many(item), { minLength: 1, maxLength: 3 });
const eols = fc.constantFrom('\n', '\r\n');
const partitioners = (boundaries) =>
  fc.oneof(
    fc.record({ partitions: fc.integer({ min: 1, max: 6 }), partitioner: fc.constantFrom('balanced', 'hash') }),
    fc.record({ boundaries: fc.subarray(boundaries, { minLength: 1 }) }),
  );
const directed = (options, key, descending) => ({
  ...options,
  keys: [descending ? `${key}:desc` : key],
  boundaries: descending ? options.boundaries?.toReversed() : options.boundaries,
});
const named = (ending, texts) => Object.fromEntries(texts.map((text, i) => [`${i}.${ending}`, bytes(text)]));

test('numbers come out as the embedded engine writes them, with ties and skipped words', () =>
  check(
    filesOf(fc.constantFrom('1', '7', '007', '+7', '-3', '50', '1e2', '2.5', 'word', 'other', '\n')),
    partitioners(['0', '7', '60', '900']),
    fc.boolean(),
    fc.boolean(),
    async (files, partitioning, unique, descending) => {
      const options = directed({ ...partitioning, format: 'numbers', unique }, '0:number', descending);
      const texts = files.map((words) => ['2', ...words].join(' '));
      await expectSameOutput(named('txt', texts), options);
    },
  ));

test('lines of any bytes do too, in either direction', () =>
  check(
    filesOf(fc.string({ unit: fc.constantFrom('\0', '\x01', 'a', 'a', 'b', ' ', '\xff', '\xe9'), maxLength: 5 })),
    partitioners(['a', 'aa', 'b']),
    fc.record({ eol: eols, bom: fc.constantFrom('', BOM), unique: fc.boolean(), descending: fc.boolean() }),
    async (files, partitioning, { eol, bom, unique, descending }) => {
      const texts = files.map((lines) => bom + ['plain first line', ...lines].join(eol));
      const options = directed({ ...partitioning, format: 'lines', unique }, '0:text', descending);
      await expectSameOutput(named('txt', texts), options);
    },
  ));

test('tables do too, with title rows, unreadable keys, and either kind of duplicate', () =>
  check(
    filesOf(
      fc.tuple(fc.constantFrom('1', '01', '2', '10', '3', '4', '5', ''), fc.constantFrom('a', '"b,""c"', '\xe9')),
    ),
    partitioners(['2', '4', '99']),
    fc.record({ eol: fc.constantFrom('\n', '\r\n', '\r'), title: fc.boolean(), unique: fc.boolean() }),
    fc.constantFrom(undefined, ['id:number'], ['id:number', 'name:text:desc']),
    async (files, partitioning, { eol, title, unique }, keys) => {
      const texts = files.map((rows, i) =>
        [...(title ? [`Export ${i}`] : []), 'id,name', '6,z', ...rows, ''].join(eol),
      );
      await expectSameOutput(named('csv', texts), { ...partitioning, keys, unique, delimiter: ',', header: true });
    },
  ));

test('a legacy encoding is decoded for the keys and written back', async () => {
  const files = {
    'a.csv': bytes('n\xe4me,n\n\x80,1\n\xe9,2\nZ,3\n'),
    'b.csv.gz': gzipSync(bytes('n\xe4me,n\n\xc9,4\n')),
  };
  await expectSameOutput(files, { encoding: 'windows1252', keys: ['näme:nocase'], boundaries: ['a', 'b'] });
});

const rows = (count, row) => Array.from({ length: count }, (_, i) => `${row(i)}\n`).join('');

test('a sample of many blocks gives even parts, though the input is sorted and one file is compressed', async () => {
  const files = { 'a.txt': rows(100_000, (i) => i), 'b.txt.gz': gzipSync(rows(100_000, (i) => 100_000 + i)) };
  const { report } = await expectSameOutput(files, { splitSize: '64k', partitions: 8 }, { sampled: true });
  expect(report.parts).toHaveLength(8);
  expect(report.skew.ratio).toBeLessThan(1.1);
});

test('hot keys are counted, and late unreadable keys keep their lines', async () => {
  const text = `id,n\n${rows(30_000, (i) => `${i % 9000 === 8999 ? 'x' : i % 2 ? 5 : i},${i}`)}`;
  const { report, expected } = await expectSameOutput({ 'a.csv': text }, { splitSize: '64k', boundaries: [100] });
  expect(report.sightings.unreadableKeys.map(({ place }) => place.line)).toEqual([9001, 18001, 27001]);
  expect(report.skew.hotKeys).toEqual([{ key: '5', records: 14_997 }]);
  expect(report.skew.hotKeys).toEqual(expected.skew.hotKeys);
});

test('a quoted line break is refused with its line, wherever a block ends', async () => {
  // Rows have 16 bytes, so the first block ends in row 4,096.
  for (const at of [3, 4093, 4094, 4095, 4096, 4097, 9000]) {
    const text = `id,_____________\n${rows(10_000, (i) => `${1e6 + i},${i === at ? '"ab\ncd"' : 'abcdefg'}`)}`;
    const { box, onSpark } = jobsFor({ 'a.csv': text }, { splitSize: '64k' });
    const failure = { message: expect.stringMatching(/quoted cell runs past/), place: { line: at + 2 } };
    await expect(onSpark(), `row ${at}`).rejects.toMatchObject({ failure });
    expect(box.list()).toEqual(['a.csv', 'work']);
  }
});

// The guess never opens a file that follows this one.
const LONG = rows(8000, (i) => `line ${i} of the first file`);

test.each([
  ['CR line ends', { 'b.txt': 'b\ra\rc\r' }, /mix CR and LF/],
  ['UTF-16', { 'b.txt': Buffer.from('\ufeffb\na\n', 'utf16le') }, /UTF-16/],
  ['gzip under a plain name', { 'b.txt': gzipSync('b\na\n') }, /names end in \.gz/],
])('a later file with %s is refused', async (_, later, message) => {
  await expect(jobsFor({ 'a.txt': LONG, ...later }, { format: 'lines' }).onSpark()).rejects.toThrow(message);
});

test('a later table with other columns is refused', async () => {
  const files = { 'a.csv': `id,name\n${rows(8000, (i) => `${i},abcdef`)}`, 'b.csv': 'name,id\nx,1\n' };
  await expect(jobsFor(files, {}).onSpark()).rejects.toThrow(/lacks the header/);
});
