import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { Bytes } from '../../../src/engine/base/bytes';
import { MAX_JSON_DEPTH, MAX_RECORD_BYTES } from '../../../src/engine/base/limits';
import { openInputs, storedBytes } from '../../../src/engine/input/open-inputs';
import { bomOf, loadEncoder } from '../../../src/engine/input/sources/encoding';
import { type Disk, nodeDisk } from '../../../src/node/disk';
import { files, folderOf } from './folder';
import { drain, failureOf, readAll, readAs, text } from './read-all';
import { nodePlatform } from '../../../src/node/platform';
import { platform } from '../platform';

const counting = (count: number) => Array.from({ length: count }, (_, i) => `line ${i}`);
const MANY = counting(60_000);

describe('splits', () => {
  test.each([
    ['numbers', '1 22\n333333333 4\t5', 5],
    ['lines', `${'long '.repeat(99)}\na\n\nb\nc`, 5],
    ['csv', '"a\nb\nc",1\nd,2\ne,3\n', 3],
    ['paragraphs', 'a\nb\n\nc\n\nd\n', 3],
    ['log', 'May  1 08:00:03 a\n b\nMay  1 08:00:04 c\nMay  1 08:00:05 d\n', 3],
  ] as const)('one byte a split is one record a split in %s', async (format, content, count) => {
    expect((await readAs(content, { format }, 1)).perSplit).toEqual(Array(count).fill(1));
  });

  test('small files share a split, and a missing final newline joins no lines', async () => {
    const { records, perSplit } = await readAll(files({ a: 'x\ny', b: '', c: 'z\r\n', d: 'v\rw\r' }));
    expect(records).toEqual(['x', 'y', 'z', 'v', 'w']);
    expect(perSplit).toEqual([5]);
  });

  test('only one file is open at a time, and none at the end', async () => {
    const open = { now: 0, most: 0 };
    const disk: Disk = {
      ...nodeDisk,
      open: (...args) => ((open.most = Math.max(open.most, ++open.now)), nodeDisk.open(...args)),
      close: (fd) => (open.now--, nodeDisk.close(fd)),
      read: (fd, into, at, length, position) => nodeDisk.read(fd, into, at, Math.min(length, 999), position),
    };
    const inputs = files({ a: 'a\n', 'b.gz': gzipSync('b\n'), c: MANY.join('\n'), d: 'd\n' });
    const { records, set } = await drain(await openInputs(inputs, {}, nodePlatform({ disk })), 50_000);
    expect(records).toEqual(['a', 'b', ...MANY, 'd']);
    expect(open).toEqual({ now: 0, most: 1 });
    expect(set.bytesRead).toBe(storedBytes(inputs, platform.files));
  });

  test('the first range says which line it starts on', async () => {
    const input = { kind: 'text', name: 'a.csv', text: 'Title\n\nid,n\n1,2\n3,4\n', firstLine: 10 } as const;
    const set = await openInputs([input], {}, platform);
    expect(await set.nextSplit(new Bytes(), 1)).toMatchObject([{ start: { line: 13 } }]);
    expect(await set.nextSplit(new Bytes(), 1)).toMatchObject([{ start: undefined }]);
  });
});

describe('kinds of input', () => {
  test('a folder is its files in name order, less the hidden ones and the markers', async () => {
    const { dir } = folderOf({ 'part-r-00001': 'b\n', 'part-r-00000': 'a\n', _SUCCESS: 'no', '.crc': 'no' });
    expect((await readAll([{ kind: 'file', path: dir }])).records).toEqual(['a', 'b']);
  });

  test('every member of a gzip file is read, whatever its name', async () => {
    const members = Buffer.concat([gzipSync(`${MANY.join('\n')}\nha`), gzipSync('lf\n')]);
    expect((await readAll(files({ packed: members }))).records).toEqual([...MANY, 'half']);
  });

  test.each([0, 1, 10, 50_000, -9, -1])('a gzip file cut off at byte %i is an error', async (end) => {
    const failure = await failureOf(readAll(files({ 'a.gz': gzipSync(MANY.join('\n')).subarray(0, end) })));
    expect(failure?.message).toMatch(/a\.gz is cut off/);
  });

  test('text after the last gzip member is not dropped unseen', async () => {
    const failure = await failureOf(readAll(files({ 'a.gz': Buffer.concat([gzipSync('a\n'), Buffer.from('bc\n')]) })));
    expect(failure?.message).toMatch(/a\.gz is damaged/);
  });

  test.skipIf(process.platform === 'win32')('a pipe may be named as a file', async () => {
    const pipe = path.join(folderOf({}).dir, 'pipe');
    execFileSync('mkfifo', [pipe]);
    const inputs = [{ kind: 'file', path: pipe } as const];
    expect(storedBytes(inputs, platform.files)).toBeUndefined();
    const [{ records }] = await Promise.all([readAll(inputs), fs.promises.writeFile(pipe, MANY.join('\n'))]);
    expect(records).toEqual(MANY);
  });

  test('gzip under another name is not replaced by plain text', async () => {
    const failure = await failureOf(openInputs(files({ a: gzipSync('a\n') }), {}, platform, { replacing: true }));
    expect(failure?.message).toMatch(/output is plain/);
  });

  test('a workbook is refused, not cut into lines', async () => {
    expect((await failureOf(readAll(files({ 'a.xlsx': 'PK\x03\x04\x14\0' }))))?.message).toMatch(/save it as CSV/);
  });
});

describe('faults', () => {
  test('a missing input is reported before any is opened', async () => {
    const disk = { ...nodeDisk, open: () => expect.unreachable() };
    const failure = await failureOf(
      openInputs([...files({ a: '1' }), { kind: 'file', path: 'gone' }], {}, nodePlatform({ disk })),
    );
    expect(failure?.message).toMatch(/gone: there is no such file/);
  });

  test.each([
    ['grows', (name: string) => fs.appendFileSync(name, 'more\n'), /changed while/],
    ['shrinks', (name: string) => fs.truncateSync(name, 10), /changed while/],
    ['is rewritten', (name: string) => fs.utimesSync(name, 5, 5), /changed while/],
    ['vanishes', (name: string) => fs.rmSync(name), /no such file/],
  ])('an input that %s mid-job is an error', async (_, change, message) => {
    for (const changed of [0, 1]) {
      const inputs = files({ open: MANY.join('\n'), later: MANY.join('\n') });
      const set = await openInputs(inputs, {}, platform);
      change(inputs[changed].path);
      expect((await failureOf(drain(set)))?.message).toMatch(message);
    }
  });

  test.each(['lines', 'numbers', 'log', 'paragraphs', 'csv'] as const)(
    'a record past the limit is refused in %s',
    async (format) => {
      const failure = await failureOf(readAs('x'.repeat(MAX_RECORD_BYTES + 2 ** 17), { format }, 2 ** 20));
      expect(failure).toMatchObject({ code: 'limit', offset: 0 });
    },
  );

  test('the limit on a record is exact', async () => {
    const read = (length: number) => readAs(`a\n${'x'.repeat(length)}\nb\n`, {}, 2 ** 20);
    expect((await read(MAX_RECORD_BYTES)).records.map(({ length }) => length)).toEqual([1, MAX_RECORD_BYTES, 1]);
    expect((await failureOf(read(MAX_RECORD_BYTES + 1)))?.code).toBe('limit');
  });

  test('the limit on JSON depth is exact', async () => {
    const nested = (depth: number) => readAll([text('['.repeat(depth) + ']'.repeat(depth), 'a.jsonl')]);
    expect(await failureOf(nested(MAX_JSON_DEPTH))).toBeUndefined();
    expect((await failureOf(nested(MAX_JSON_DEPTH + 1)))?.code).toBe('limit');
  });

  test.each([
    ['a.csv', 'id,note\n1,a\n2,"open\nc\n', /quote/],
    ['a.csv', 'id,note\n1,a\n2,"open\n3,"c"\n', /quote/],
    ['a.jsonl', '{"a":1}\n\n{"a":}\n', /not valid JSON/],
    ['a.txt', 'a\nb\n\ud800\n', /surrogate/],
  ])('a fault in %s is given its line', async (name, content, message) => {
    expect(await failureOf(readAll([text(content, name)]))).toMatchObject({
      message: expect.stringMatching(message),
      place: { input: name, line: 3 },
    });
  });
});

describe('encodings', () => {
  const LINES = counting(30_000).map((line) => `${line} é😀`);

  test.each(['utf8', 'utf16le', 'utf16be', 'utf32le'])('%s is known by its mark, and comes back', async (encoding) => {
    const stored = iconv.encode(LINES.join('\r\n'), encoding, { addBOM: true });
    const { records, reading } = await readAll(files({ a: stored }));
    expect(records).toEqual(LINES);
    const utf8 = Buffer.from(records.join(reading.eol));
    const encode = await loadEncoder(reading, platform);
    expect(Buffer.concat([bomOf(reading), encode?.(utf8) ?? utf8]).equals(stored)).toBe(true);
  });

  test("each of VS Code's encodings is known by its id", async () => {
    const ids = `utf8 utf8bom utf16le utf16be windows1252 iso88591 iso88593 iso885915 macroman cp437 windows1256 iso88596
      windows1257 iso88594 iso885914 windows1250 iso88592 cp852 windows1251 cp866 cp1125 iso88595 koi8r koi8u iso885913
      windows1253 iso88597 windows1255 iso88598 iso885910 iso885916 windows1254 iso88599 windows1258 gbk gb18030 cp950
      big5hkscs shiftjis eucjp euckr windows874 iso885911 koi8ru koi8t gb2312 cp865 cp850`;
    for (const encoding of ids.split(/\s+/)) {
      const [input] = files({ a: iconv.encode('b\na\n', encoding.replace('bom', '')) });
      expect((await readAll([{ ...input, encoding }])).records, encoding).toEqual(['b', 'a']);
    }
  });

  test('a two-byte character may lie across two reads', async () => {
    const lines = counting(50_000).map((line) => `${line}表示`);
    const inputs = files({ a: iconv.encode(lines.join('\n'), 'shiftjis') });
    expect((await readAll(inputs, { encoding: 'Shift_JIS' })).records).toEqual(lines);
  });

  test.each([
    ['windows1253', 'a\nb\n\xaa\n'],
    ['shiftjis', 'a\nb\n\x95'],
    ['utf16le', 'a\0\n\0b\0\n\0\0\xd8c\0'],
    ['utf16le', 'a\0\n\0b\0\n\0c'],
  ])('bytes that %s would not give back are an error', async (encoding, stored) => {
    const failure = await failureOf(readAll(files({ a: Buffer.from(stored, 'latin1') }), { encoding }));
    expect(failure).toMatchObject({ option: 'encoding', place: { line: 3 } });
  });

  test('conflicting, unmarked and unknown encodings name the option', async () => {
    const [marked, unmarked] = [true, false].map((addBOM) => iconv.encode('abcd\ne\n', 'utf16le', { addBOM }));
    const failures = [
      await failureOf(readAll(files({ a: marked, b: 'b\n' }))),
      await failureOf(readAll(files({ a: marked }), { encoding: 'latin1' })),
      await failureOf(readAll(files({ a: unmarked }))),
      await failureOf(readAll(files({ a: 'a\n' }), { encoding: 'klingon' })),
    ];
    expect(failures.map((failure) => failure?.option)).toEqual(Array(4).fill('encoding'));
  });
});
