// Past those that the guess has opened, small files are read at one go. They must read as they would alone.
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Bytes } from '../../../src/engine/base/bytes';
import { openInputs, storedBytes } from '../../../src/engine/input/open-inputs';
import { platform } from '../platform';
import { files } from './folder';
import { drain, failureOf, readAll } from './read-all';

const EARLY = 140;

function after(early: string, late: Record<string, string | Buffer>) {
  return files({ ...Object.fromEntries(Array.from({ length: EARLY }, (_, i) => [`e${i}.csv`, early])), ...late });
}

test('marks, line ends, gzip and repeated headers are dealt with in each', async () => {
  const inputs = after('id,name\n0,x\n', {
    plain: 'id,name\n1,a\n2,b',
    marked: '\ufeffid,name\n3,c\n',
    windows: 'id,name\r\n4,d\r\n',
    mac: 'id,name\r5,"e\nf"\r6,g\r',
    packed: gzipSync('id,name\n7,h\n'),
    titled: 'Export\nid,name\n8,i\n',
    bare: 'id,name\n',
    empty: '',
    last: 'id,name\n9,j\n',
  });
  const { records, set } = await readAll(inputs);
  expect(records.slice(EARLY)).toEqual(['1,a', '2,b', '3,c', '4,d', '5,"e\nf"', '6,g', '7,h', '8,i', '9,j']);
  expect(set.strayRows.map(({ bytes }) => Buffer.from(bytes).toString())).toEqual(['Export']);
  expect(set.bytesRead).toBe(storedBytes(inputs, platform.files));
});

test('so they are in text without a header', async () => {
  const late = { marked: '\ufeffa\nb\n', mac: 'c\rd\r', packed: gzipSync('e\n'), open: 'f' };
  const { records } = await readAll(after('x\n', late), { format: 'lines' });
  expect(records.slice(EARLY).join('')).toBe('abcdef');
  const table = await readAll(after('1;2\n', { excel: 'sep=;\n3;4\n' }), { header: false });
  expect(table.records.slice(EARLY)).toEqual(['3;4']);
});

test('a range names its file, and starts on the line after the header', async () => {
  const set = await openInputs(after('id,name\n0,x\n', { late: 'id,name\n1,a\n' }), {}, platform);
  expect((await set.nextSplit(new Bytes(), 2 ** 20)).at(-1)).toMatchObject({
    start: { input: expect.stringMatching(/late$/), line: 2 },
  });
});

test.each([
  ['another encoding', Buffer.from('\ufeff日\n', 'utf16le'), /Save them in one encoding/],
  ['a workbook', 'PK\x03\x04\x14\0\n', /save it as CSV/],
  ['other columns', 'id,city\n1,a\n', /lacks the header/],
])('one with %s is refused', async (_, late, message) => {
  expect((await failureOf(readAll(after('id,name\n0,x\n', { late }))))?.message).toMatch(message);
});

test.each(['a\nb\nc\n', 'a\n', 'c\nd\n'])('one that became %j mid-job is an error', async (content) => {
  const inputs = after('x\n', { late: 'a\nb\n' });
  const set = await openInputs(inputs, { format: 'lines' }, platform);
  fs.writeFileSync(inputs[EARLY].path, content);
  fs.utimesSync(inputs[EARLY].path, 5, 5);
  expect((await failureOf(drain(set)))?.message).toMatch(/late changed while/);
});
