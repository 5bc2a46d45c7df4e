import fs from 'node:fs';
import zlib from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportBoundaries, importBoundaries } from '../../src/engine/partition/partition-file';
import { intBytes, textBytes, writeSequenceFile } from '../../src/engine/partition/sequence-file';
import { properties, reportWith } from '../fuzz/partition-file';
import { platform } from './platform';

const FIXTURES = new URL('../fixtures/hadoop/partition-files/', import.meta.url);

function fixture(name: string) {
  const { type, splitPoints } = JSON.parse(fs.readFileSync(new URL(`${name}/expected.json`, FIXTURES), 'utf8'));
  const bytes = fs.readFileSync(new URL(`${name}/_partition.lst`, FIXTURES));
  return { type: type === 'text' ? 'text' : 'number', splitPoints, bytes } as const;
}

const read = (content: string | Uint8Array) => importBoundaries(Buffer.from(content), 'points', platform);
const keyClassOf = (bytes: Uint8Array) => /io\.([A-Za-z]+)/.exec(Buffer.from(bytes).toString('latin1'))?.[1];

/** The same header and keys as Hadoop's BLOCK writer would lay them out. */
function blockFile(blocks: string[][], codec = 'DefaultCodec', pack = zlib.deflateSync) {
  const sync = Buffer.alloc(16, 7);
  const stream = (parts: Buffer[]) => {
    const packed = pack(Buffer.concat(parts));
    return Buffer.concat([Buffer.of(packed.length), packed]);
  };
  return Buffer.concat([
    Buffer.from('SEQ\x06'),
    textBytes('org.apache.hadoop.io.Text'),
    textBytes('org.apache.hadoop.io.NullWritable'),
    Buffer.of(1, 1),
    textBytes(`org.apache.hadoop.io.compress.${codec}`),
    ...[intBytes(1), textBytes('made by'), textBytes('a test'), sync],
    ...blocks.flatMap((texts) => {
      const keys = texts.map(textBytes);
      const lengths = keys.map((key) => Buffer.of(key.length));
      const streams = [lengths, keys, keys.map(() => Buffer.of(0)), []].map(stream);
      return [intBytes(-1), sync, Buffer.of(keys.length), ...streams];
    }),
  ]);
}

describe.each(fs.readdirSync(FIXTURES))("Hadoop's file %s", (name) => {
  const { type, splitPoints, bytes } = fixture(name);

  test('imports', () => expect(read(bytes)).toEqual(splitPoints));

  test('exports with the same key class and keys', () => {
    const exported = exportBoundaries(reportWith(splitPoints, type), 'hadoop');
    expect([keyClassOf(exported), read(exported)]).toEqual([keyClassOf(bytes), splitPoints]);
  });
});

test("an export equals Hadoop's own uncompressed file, but for the random sync marker", () => {
  const { splitPoints, bytes } = fixture('int-uncompressed');
  const withoutSync = (file: Uint8Array) => Buffer.from(file).fill(0, 0x4d, 0x5d);
  expect(withoutSync(exportBoundaries(reportWith(splitPoints, 'number'), 'hadoop'))).toEqual(withoutSync(bytes));
});

test('blocks import, with zlib and gzip', () => {
  expect(read(blockFile([['a', 'é'], ['中']]))).toEqual(['a', 'é', '中']);
  expect(read(blockFile([['a']], 'GzipCodec', zlib.gzipSync))).toEqual(['a']);
});

test.each([
  ['records', fixture('int-50-100-150').bytes, 3],
  ['blocks', blockFile([['a', 'b'], ['c']]), 2],
])('a file of %s cut anywhere but between two of them is refused', (_, bytes, seams) => {
  const outcomes = Array.from(bytes, (__, length) => {
    try {
      return read(bytes.subarray(0, length));
    } catch (error) {
      expect(error.message).toMatch(/^Cannot take boundaries from points: /);
      return undefined;
    }
  });
  expect(outcomes.filter(Boolean)).toHaveLength(seams);
});

test('numbers are long when a key of the job needs it, or on request', () => {
  const report = reportWith(['+5', '007'], 'number');
  expect(keyClassOf(exportBoundaries(report, 'hadoop'))).toBe('IntWritable');
  expect(keyClassOf(exportBoundaries(report, 'hadoop-long'))).toBe('LongWritable');
  const wide = exportBoundaries({ ...report, parts: [{ firstKey: '1', lastKey: '2147483648' }] }, 'hadoop');
  expect([keyClassOf(wide), read(wide)]).toEqual(['LongWritable', ['5', '7']]);
});

test('what Hadoop cannot take is refused, and JSON takes it', () => {
  const number = reportWith(['1'], 'number');
  const [key] = number.reading.keys;
  const cases = [
    [reportWith(['1.5'], 'number'), /"1.5" is not a plain whole number/],
    [reportWith(['1', ''], 'number'), /"" is not a plain whole number/],
    [reportWith(['9223372036854775808'], 'number'), /over 64 bits/],
    [reportWith(['7', '07'], 'number'), /repeats/],
    [reportWith(['a', 'a'], 'text'), /repeats/],
    [reportWith(['caf\uFFFD'], 'text'), /not UTF-8/],
    [reportWith(['a'], 'nocase'), /type is nocase/],
    [{ ...number, reading: { keys: [{ ...key, descending: true }] } }, /descending/],
    [{ ...number, boundaries: [['1', '2']], reading: { keys: [key, key] } }, /2 keys/],
  ];
  for (const [report, message] of cases) {
    expect(() => exportBoundaries(report, 'hadoop')).toThrow(message);
    expect(read(exportBoundaries(report, 'json'))).toEqual(report.boundaries);
  }
  expect(() => exportBoundaries({ ...number, options: { partitioner: 'hash' } }, 'json')).toThrow(/no boundaries/);
});

test('JSON keeps every digit, and may be a report or start with a BOM', () => {
  expect(read('[9007199254740993, -1.50e+3, "a\\"1", "\\\\", 2]')).toEqual([
    '9007199254740993',
    '-1.50e+3',
    'a"1',
    '\\',
    '2',
  ]);
  expect(read('\uFEFF{"version": 1, "boundaries": [["a", 1]]}\r\n')).toEqual([['a', '1']]);
});

test.each([
  ['an empty file', '', /neither/],
  ['cut-off JSON', '["a", "b', /neither/],
  ['other JSON', '[{"a": 1}]', /neither/],
  ['an image', Buffer.of(0x89, 0x50, 0x4e, 0x47), /neither/],
  ['too many keys', JSON.stringify(Array(1000).fill('a')), /more than 1000 parts/],
  ['an old version', 'SEQ\x04', /version 4/],
  ['other keys', writeSequenceFile({ keyClass: 'x.DoubleWritable', keys: [] }), /DoubleWritable/],
  ['a file of data', Buffer.concat([Buffer.from('SEQ\x06'), textBytes('K'), textBytes('V')]), /of data/],
  ['Snappy blocks', blockFile([['a']], 'SnappyCodec'), /SnappyCodec/],
])('%s is refused', (_, content, message) => expect(() => read(content)).toThrow(message));

test.each(Object.entries(properties))('%s', (_, property) => fc.assert(property, { seed: 1 }));
