import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { decodeUtf8 } from '../../../src/engine/base/bytes';
import { runJob } from '../../../src/engine/job/run-job';
import { joinedText } from '../../../src/engine/results/output-folder';
import { PartReader } from '../../../src/engine/results/part-reader';
import { folderWith, open, sorted } from './scratch';
import { platform } from '../platform';

const COUNT = 60;
const keys = Array.from({ length: COUNT }, (_, i) => 2 * i + 100);
const shuffled = (items) => items.map((_, i) => items[(i * 37) % items.length]);
const stamp = (key) => `2026-01-01T00:0${Math.floor(key / 60)}:${String(key % 60).padStart(2, '0')}Z`;

const table = { name: 'a.csv', head: 'id,note\n', record: (key) => `${key},"é ""${key}""\n7,not a row 𝄞"` };
const SHAPES = {
  numbers: { name: 'a.txt', record: String },
  'a table with line breaks in quotes': table,
  'a table with a BOM and CRLF': { ...table, eol: '\r\n', encoding: 'utf8', addBOM: true },
  'a table in UTF-16': { ...table, encoding: 'utf16le', addBOM: true },
  'a table in UTF-16BE with CRLF': { ...table, eol: '\r\n', encoding: 'utf16be', addBOM: true },
  'lines in Shift JIS': {
    ...{ name: 'a.txt', record: (key) => `${key} 表示ポ`, encoding: 'shiftjis' },
    options: { encoding: 'shiftjis', keys: ['1:number'] },
  },
  'lines that end in CR': { name: 'a.txt', record: (key) => `${key} x`, eol: '\r', options: { keys: ['1:number'] } },
  'a log with stack traces': { name: 'a.log', record: (key) => `${stamp(key)} failed\n  at f\n  at g`, spell: stamp },
  paragraphs: {
    ...{ name: 'a.txt', record: (key) => `${key} first\nsecond`, gap: '\n\n' },
    options: { format: 'paragraphs', keys: ['1:number'] },
  },
};

describe.each(Object.entries(SHAPES))('%s', (_, shape) => {
  const { name, head = '', record, gap = '\n', eol = '\n', encoding = 'utf8', addBOM, spell = String, options } = shape;
  const records = keys.map((key) => record(key).replaceAll('\n', eol));
  const text = head + shuffled(keys).map(record).join(gap) + '\n';
  const content = iconv.encode(text.replaceAll('\n', eol), encoding, { addBOM });

  test('any page is the same records, wherever the blocks end', async () => {
    const { folder } = await sorted(name, content, { ...options, partitions: 1 });
    for (const blockBytes of [1, 7, 50, 333, 1 << 18]) {
      const reader = new PartReader(folder, 'part-r-00000', folder.reading, blockBytes);
      for (const [from, count] of [
        [20, 5],
        [0, COUNT],
        [57, 10],
        [COUNT, 3],
      ]) {
        expect((await reader.records(from, count)).map(decodeUtf8)).toEqual(records.slice(from, from + count));
      }
      expect(await reader.search((found) => records.indexOf(decodeUtf8(found)) < 41)).toBe(41);
      expect(await reader.count()).toBe(COUNT);
    }
  });

  test('pages that are asked for at once are the same records', async () => {
    const { folder } = await sorted(name, content, { ...options, partitions: 1 });
    const reader = new PartReader(folder, 'part-r-00000', folder.reading, 7);
    const [late, count, early] = await Promise.all([reader.records(40, 5), reader.count(), reader.records(10, 5)]);
    expect([late.map(decodeUtf8), count, early.map(decodeUtf8)]).toEqual([
      records.slice(40, 45),
      COUNT,
      records.slice(10, 15),
    ]);
  });

  test('a search scans as far as it must, and indexing ahead comes to an end', async () => {
    const { folder } = await sorted(name, content, { ...options, partitions: 1 });
    const reader = new PartReader(folder, 'part-r-00000', folder.reading, 7);
    for (const wanted of [3, 1, 30, COUNT]) {
      expect(await reader.search((found) => records.indexOf(decodeUtf8(found)) < wanted)).toBe(wanted);
    }
    expect(await reader.indexAhead()).toBe(false);
  });

  test('a key is found across parts, or else the next one', async () => {
    const { folder } = await sorted(name, content, { ...options, partitions: 4 });
    for (const [index, key] of keys.entries()) {
      const place = { part: Math.floor(index / 15), record: index % 15 };
      expect(await folder.find(spell(key))).toEqual({ ...place, exact: true });
      expect(await folder.find(spell(key - 1))).toEqual({ ...place, exact: false });
    }
    expect(await folder.find(spell(299))).toBeUndefined();
  });

  test('the joined parts are the file that the engine writes, also with empty parts', async () => {
    const boundaries = [60, 151, 152, 153, 154, 290].map(spell);
    const { folder, inputs, home } = await sorted(name, content, { ...options, boundaries });
    const output = { kind: 'file', path: path.join(home, 'one') };
    await runJob({ inputs, output, options: { ...options, threads: 1 } }, { platform });
    expect(await buffer(joinedText(folder))).toEqual(fs.readFileSync(output.path));
  });
});

test('words that are not numbers follow the numbers in the joined text', async () => {
  const { folder } = await sorted('a.txt', '3 x 1 2', { format: 'numbers' });
  expect(String(await buffer(joinedText(folder)))).toBe('1\n2\n3\nx\n');
});

test('the first of equal keys is found, in a descending sort with unreadable keys', async () => {
  const { folder } = await sorted('a.csv', 'n\n1\n5\nN/A\n5\n9\n', { keys: ['n:number:desc'], partitions: 1 });
  expect(await folder.find('5')).toEqual({ part: 0, record: 1, exact: true });
  expect(await folder.find('0')).toEqual({ part: 0, record: 4, exact: false });
  await expect(folder.find('five')).rejects.toThrow('does not fit the key');
});

test('an unreadable key is found by its text, across parts', async () => {
  const options = { keys: ['n:number'], boundaries: ['2', '?X', '?Y'] };
  const { folder } = await sorted('a.csv', 'n\nY\n1\nX\n?Z\n2\n', options);
  expect(await folder.find('?Y')).toEqual({ part: 3, record: 0, exact: true });
  expect(await folder.find('?X')).toEqual({ part: 2, record: 0, exact: true });
});

test('parts that overlap are all searched', async () => {
  const { folder } = await sorted('a.txt', '1 2 3 4 5 7 8 9 10', { partitioner: 'hash', partitions: 3 });
  expect(await folder.find('8')).toEqual({ part: 2, record: 2, exact: true });
  expect(await folder.find('6')).toEqual({ part: 1, record: 2, exact: false });
});

test('a part that changed after it was opened is refused', async () => {
  const { folder, dir } = await sorted('a.txt', '1 2 3', { partitions: 1 });
  fs.appendFileSync(path.join(dir, 'part-r-00000'), '4\n');
  await expect(folder.reader('part-r-00000').records(0, 1)).rejects.toThrow('has changed');
});

describe('a folder from elsewhere', () => {
  test("Hadoop's own output is counted and judged", async () => {
    const { contents } = await open('test/fixtures/hadoop/range-job/sample/output');
    expect(contents.parts.map(({ records }) => records)).toEqual([36, 58, 54, 52]);
    expect(contents.parts[0]).toMatchObject({ firstKey: '0', lastKey: '49' });
    expect(contents.totallyOrdered).toBe(true);
  });

  test('a job without records opens', async () => {
    const { contents } = await open('test/fixtures/hadoop/range-job/empty-input/output');
    expect(contents.parts.map(({ records }) => records)).toEqual([0, 0, 0, 0]);
  });

  test("Spark's parts lose their headers, and an overlap is named", async () => {
    const [first, second] = ['part-00000-ab-c000.csv', 'part-00001-ab-c000.csv'];
    const { contents } = await open(folderWith({ [first]: 'id,x\n1,a\n10,b\n', [second]: 'id,x\n9,c\n' }));
    expect(contents.parts.map(({ records }) => records)).toEqual([2, 1]);
    expect(contents.overlap).toEqual({ part: first, lastKey: '10', nextPart: second, firstKey: '9' });
  });

  test('parts that are not text are listed, with no verdict', async () => {
    const { contents } = await open(folderWith({ 'part-00000.gz': zlib.gzipSync('1\n'), 'part-00001': 'SEQ\x06\0\0' }));
    expect(contents.parts.map(({ content }) => content)).toEqual(['binary', 'binary']);
    expect(contents.totallyOrdered).toBeUndefined();
  });

  test.skipIf(process.platform === 'win32')('a part that is missing, or is a link, is never read', async () => {
    const { dir, home } = await sorted('a.txt', '1 2 3 4');
    for (const name of ['part-r-00000', 'part-r-00001']) fs.rmSync(path.join(dir, name));
    fs.symlinkSync(path.join(home, 'a.txt'), path.join(dir, 'part-r-00001'));
    const folder = await open(dir);
    expect(folder.contents.parts.map(({ content }) => content)).toEqual(['absent', 'absent', 'text', 'text']);
    for (const name of ['part-r-00001', '../a.txt']) expect(() => folder.reader(name)).toThrow('is not in');
  });

  test('a folder without parts is refused', async () => {
    await expect(open(folderWith({ 'a.txt': '1' }))).rejects.toThrow('has no part files');
  });
});
