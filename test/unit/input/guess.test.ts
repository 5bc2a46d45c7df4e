import { describe, expect, test } from 'vitest';
import type { JobOptions } from '../../../src/engine/base/options';
import { describeReading, readingOptions } from '../../../src/engine/input/describe';
import { openInputs } from '../../../src/engine/input/open-inputs';
import { orderRecords } from '../../../src/engine/input/order-records';
import { previewColumns } from '../../../src/engine/input/preview';
import { platform } from '../platform';
import { failureOf, readAll, text } from './read-all';

const read = (name: string, content: string, options?: JobOptions) => readAll([text(content, name)], options);
const STAMP = '2025-05-01 08:00:03';

test.each<[string, string, JobOptions, string]>([
  ['a', '3 1 2\n-4.5\n', {}, 'numbers, whole record as number'],
  ['a', '1,5\n2,25\n3,75\n', {}, 'numbers, whole record as number (decimal comma)'],
  ['a', 'x y 3\n', { boundaries: [5] }, 'lines, whole record as text'],
  ['a', '3 1\n2 4\n', {}, 'lines, by their first 2 numbers'],
  ['a', '3 1 2 4\n', {}, 'numbers, whole record as number'],
  ['a', '<li>b</li>\n<li>a</li>\n', {}, 'lines, whole record as text'],
  ['a', '<bob>\n<ann>\n', {}, 'lines, whole record as text'],
  ['a', '[b] one [\n[a] two\n', {}, 'lines, whole record as text'],
  ['a', '3 1\n2 4\n', { keys: ['2:desc'] }, 'lines, key `2` as number (descending)'],
  ['a', 'pear\nlime\n', {}, 'lines, whole record as text'],
  ['a', '', {}, 'lines, whole record as text'],
  ['a', '"oak",\n"elm",\n"ash",\n', {}, 'lines, whole record as text'],
  ['a', '\tx = 1;\n\ty = 2;\n', {}, 'lines, whole record as text'],
  ['a', 'Well, yes\nno\nmaybe\nOh, no\n', {}, 'lines, whole record as text'],
  ['a', '{"a":1,"b":2}\n{"a":3,"b":4}\n', {}, 'lines, whole record as text'],
  ['a', '{"a":1,"b":2}\n{"a":3,"b":4}\n', { keys: ['B'] }, 'JSON Lines, key `b` as number'],
  ['a', 'k\tz\nj\tm\n', {}, 'CSV, tab, no header, key `1` as text'],
  ['a', 'id|n\nx|1\ny|2\n', {}, 'CSV, `|`, header, key `id` as text'],
  ['a', 'name,town\nx,y\n', { keys: ['TOWN'] }, 'CSV, `,`, header, key `town` as text'],
  ['a', 'price\n3\n1\n', { keys: ['price'] }, 'CSV, `,`, header, key `price` as number'],
  ['a', `${STAMP},250 up\n${STAMP},251 down\n`, {}, 'log entries, key `timestamp` as date'],
  ['a', `time,n\n${STAMP},2\n${STAMP},3\n`, {}, 'CSV, `,`, header, key `time` as date'],
  ['a', `${STAMP},7,x\n${STAMP},3,y\n`, { keys: ['2'] }, 'CSV, `,`, no header, key `2` as number'],
  ['a', `${STAMP}\n2024-01-01\n${STAMP}\n`, {}, 'lines, whole record as date'],
  ['a', 'PID  CPU\n 7   0.5\n12  10.0\n', { keys: ['cpu'] }, 'lines, header, key `CPU` as number'],
  ['a', 'full name\nAnn Lee\n', { header: true }, 'lines, header, whole record as text'],
  ['a.csv', 'Title\nid;n\nx;1;2\ny\nz;3\n', { keys: ['n'] }, 'CSV, `;`, header, key `n` as number'],
  ['a.csv', 'note\na;b\nc\nd\n', {}, 'CSV, `,`, header, key `note` as text'],
  ['a.csv', 'id,n\n,kg\nx,10\ny,9\n', { keys: ['n'] }, 'CSV, `,`, header, key `n` as number'],
  ['a', 'Doe, Jane\nDoe, Adam\n', {}, 'lines, whole record as text'],
  ['a', '| b | 1 |\n| a | 2 |\n', {}, 'lines, whole record as text'],
  ['a.csv', 'land,2023,2024\nx,1,2\ny,3,4\n', {}, 'CSV, `,`, header, key `land` as text'],
  ['a.log.1', `a\nb\nc\n${STAMP} up\n`, {}, 'log entries, key `timestamp` as date'],
  ['a.csv', 'name,town\nx,y\n', {}, 'CSV, `,`, header, key `name` as text'],
  ['a.csv', 'name,town\nx,y\n', { header: false }, 'CSV, `,`, no header, key `1` as text'],
  ['a.csv', 'x,1\ny,2\n', {}, 'CSV, `,`, no header, key `1` as text'],
  ['a.csv', 'x,N/A,1\ny,2,2\n', {}, 'CSV, `,`, no header, key `1` as text'],
  ['a.csv', '1,5;2,5\n3,25;4,5\n', {}, 'CSV, `;`, no header, key `1` as number (decimal comma)'],
  ['a.csv', 'price\n1,5\n2\n3,25\n', {}, 'CSV, `;`, header, key `price` as number (decimal comma)'],
  ['a.csv', 'id,tags\n1,a;b;c\n2,d;e;f\n', {}, 'CSV, `,`, header, key `id` as number'],
  ['a.csv', 'sep=|\na,b|c\n1,2|3\n', { keys: ['c'] }, 'CSV, `|`, header, key `c` as number'],
  ['a.csv', 'land,2024\nx,1\ny,2\n', { keys: ['2024'], header: true }, 'CSV, `,`, header, key `2024` as number'],
  ['a.csv', ',n\n0,5\n1,6\n', {}, 'CSV, `,`, header, key `1` as number'],
  ['a.csv', '', { keys: ['price'] }, 'CSV, `,`, no header, key `price` as text'],
  ['A.TSV', 'a,b\tc\nd,e\tf\n', {}, 'CSV, tab, header, key `a,b` as text'],
  ['a', '1.4G\t./a\n900K\t./b\n', {}, 'CSV, tab, no header, key `1` as size'],
  ['a', 'a\t1\n"b\t2\nc"\t3\n', {}, 'CSV, tab, quotes as text, no header, key `1` as text'],
  ['a', 'x,1\n"2\\", y",2\n', {}, 'CSV, `,`, quotes after a backslash, no header, key `1` as text'],
  ['a', '# made\nx\t1\ny\t2\n', {}, 'CSV, tab, comments on top, no header, key `1` as text'],
  ['a', '| n | m |\n|---|---|\n| 2 | x |\n', { keys: ['N'] }, 'a Markdown table, header, key `n` as number'],
  ['a', 'USER  PID\nroot    7\nwww    12\n', { keys: ['2'] }, 'lines, header, key `2` as number'],
  ['a', 'USER  PID\nroot    7\nwww    12\n', { keys: ['2'], format: 'lines' }, 'lines, key `2` as text'],
  ['a', 'apple pie\nroom 101\nroute 66\n', {}, 'lines, whole record as text'],
  ['a', '# fruit\npear\nlime\n', {}, 'lines, whole record as text'],
  ['a', 'b 10 a\n', { format: 'words' }, 'words, whole record as text'],
  ['a.jsonl', '{"a":{"b":1.234}}\n', { keys: ['a.b'] }, 'JSON Lines, key `a.b` as number'],
])('%s holding %j with %j is read as %s', async (name, content, options, summary) => {
  const { reading } = await read(name, content, options);
  expect(describeReading(reading)).toBe(`Read as ${summary}`);
  const keys = reading.keys.map((key) => ({ ...key, guessed: undefined }));
  const pinned = { ...reading, keys, keyless: undefined, tentative: undefined };
  const again = await read(name, content, readingOptions(reading));
  expect({ ...again.reading, tentative: undefined }).toEqual(pinned);
});

test('replacing an input keeps its lines whole', async () => {
  const { reading } = await openInputs([text('10\n9\n')], {}, platform, { replacing: true });
  expect(describeReading(reading)).toBe('Read as lines, whole record as number');
});

test('a line past the sample that leaves its column is an error, not a shifted key', async () => {
  const content = `PID  TID  USER\n${'  1       root\n'.repeat(30_000)}123456789012 www\n`;
  expect(await failureOf(read('a', content, { keys: ['user'] }))).toMatchObject({ option: 'keys' });
});

test('a key that has no value as far as a guess can look asks for its type', async () => {
  const content = `id,k\n${`${'x'.repeat(2 ** 14)},\n`.repeat(2100)}x,10\n`;
  expect((await failureOf(read('a.csv', content, { keys: ['k'] })))?.message).toContain('"k:number"');
});

test('Sort in Place starts again on quotes that lie past the sample', async () => {
  const content = `word\tn\n${Array.from({ length: 9000 }, (_, n) => `w${n}\t${n}\n`).join('')}"a\t1\nb"\t2\n`;
  const { order } = await orderRecords({ kind: 'text', name: 'a.tsv', text: content }, {}, platform);
  expect(order).toHaveLength(9002);
});

describe('title rows', () => {
  const BODY = 'x,1,a\ny,2,b\nz,3,c\n';

  test.each([
    'Sales\nid,n,note\n',
    'Sales,,\n,,\nid,n,note\n',
    '# one\n# two\n\nid,n,note\n',
    'Account:,12345\nid,n,note\n',
    'Sales, by town, 2025\n\nid,n,note\n',
    'sep=,\nid,n,note\n',
    '\n"i\nd",n,note\n',
  ])('%j stays on top', async (top) => {
    for (const keys of [undefined, ['n']]) {
      const { preamble, records, reading } = await read('a.csv', top + BODY, { keys });
      expect([preamble, records.length, reading.preambleLines]).toEqual([top, 3, top.split('\n').length - 1]);
    }
  });

  test('a short first row of data is not a title', async () => {
    expect((await read('a.csv', `w\n${BODY}`)).records).toHaveLength(4);
  });

  test("later files' titles are set aside, and their headers may be spelled otherwise", async () => {
    const second = text('May\r\n\r\n"ID", n ,Note\r\nw,4,d', 'b.csv');
    const { preamble, records, set } = await readAll([text(`id,n,note\n${BODY}`, 'a.csv'), second]);
    expect([preamble, records.length]).toEqual(['id,n,note\n', 4]);
    expect(set.strayRows).toEqual([
      { bytes: new TextEncoder().encode('May'), place: { input: 'b.csv', line: 1, column: 1 } },
    ]);
  });

  test.each([1, 5000])('a header that differs names its file, after %i rows', async (rows) => {
    const inputs = [text(`id,n,note\n${BODY.repeat(rows)}`, 'a.csv'), text(`n,id,note\n${BODY}`, 'b.csv')];
    expect((await failureOf(readAll(inputs)))?.place).toEqual({ input: 'b.csv', line: 1, column: 1 });
  });
});

describe('fields', () => {
  test.each([
    ['a.csv', 'id,n\nx,1\n', 'price', /no column "price". The columns are "id", "n"/],
    ['a.csv', 'id,n\nx,1\n', '3', /no column "3"/],
    ['a.csv', 'id,n\nx,1\n', 'n:numbr', /"numbr" is not valid/],
    ['a.csv', 'n,n\n1,1\n', 'n', /Columns 1 and 2/],
    ['a.jsonl', '{"a":{"b":1}}\n', 'b', /The fields are "a", "a.b"/],
  ])('%s holding %j has no key %s', async (name, content, key, message) => {
    expect(await failureOf(read(name, content, { keys: [key] }))).toMatchObject({
      option: 'keys',
      message: expect.stringMatching(message),
    });
  });

  test('a JSON name may hold a dot, and a row of JSON counts from 1', async () => {
    expect((await read('a.jsonl', '{"log.level":"warn"}', { keys: ['log.level'] })).values).toEqual([['warn']]);
    expect((await read('a.jsonl', '["x","y"]', { keys: ['1'] })).values).toEqual([['x']]);
  });

  test('a JSON path is found among thousands of others', async () => {
    const others = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`k${i}`, i]));
    const line = JSON.stringify({ ...others, list: Object.values(others), id: 7 });
    expect((await read('a.jsonl', line, { keys: ['id', 'list.2999'] })).values).toEqual([['7', '2999']]);
  });

  test('the hash field may lie past the last column', async () => {
    expect((await read('a.csv', 'id,n\nx,1\n', { hashField: 9 })).reading.hashField?.position).toBe(9);
  });

  test('the hash field is found like a key', async () => {
    expect((await read('a.csv', 'id,n\nx,1\n', { hashField: 'N' })).reading.hashField).toEqual({
      name: 'n',
      position: 2,
    });
  });

  test.each([
    ['a.csv', `id,k\n${'x,\n'.repeat(20_000)}x,10\nx,9\n`, { type: 'number' }],
    ['a.csv', `k,id\n${'01/02/2026,x\n'.repeat(9000)}13/02/2026,x\n`, { spelling: { dateOrder: 'dmy' } }],
    ['a.csv', `k\tid\n${'1,234\tx\n'.repeat(9000)}1,5\tx\n`, { spelling: { decimal: ',' } }],
    ['a.jsonl', `${'{"a":1}\n'.repeat(9000)}{"k":2}\n`, { type: 'number' }],
  ])('what the start of %s leaves open, later rows settle (%#)', async (name, content, key) => {
    expect((await read(name, content, { keys: ['k'] })).reading.keys).toMatchObject([key]);
  });
});

describe('logs', () => {
  test.each([
    ['', '2025-05-01T08:00:03.250+02:00', ' up'],
    ['', '2025-05-01 08:00:03,250', ' - up'],
    ['', '2025/05/01 08:00:03', ' [error] up'],
    ['', '2025-05-01 08:00:03 UTC', ' [12] LOG: up'],
    ['', '2025-05-01 08:00:03.250 CEST', ' [12] LOG: up'],
    ['', '2025-05-01 08:00:03', ' west wing up'],
    ['', '2025-05-01 08:00:03', ' ESTABLISHED'],
    ['', '2025-05-01 08:00:03', ' -5000 points'],
    ['', '2025-05-01 08:00:03', ' -12 points'],
    ['', '2025-05-01 08:00:03.250 -03', ' [12] LOG: up'],
    ['', '2025-05-01  08:00:03:250', ' up'],
    ['', '5/21/2025\u00a08:00:03PM', ' up'],
    ['[', '21/05/2025, 8:00:03\u202fPM', '] Ann: up'],
    ['', '05/21/25 08:00:03', ' INFO up'],
    ['', '01-May-2025 08:00:03.250', ' INFO [main] up'],
    ['', 'May 01, 2025 8:00:03 AM', ' org.example.Main up'],
    ['', '05/21/2025 8:00:03 PM', ' up'],
    ['[', '2025-05-01 08:00:03 -0700', '] up'],
    ['\x1b[1m\x1b[32m', '2025-05-01 08:00:03', '\x1b[0m up'],
    ['[INFO] ', '2025-05-01 08:00:03', ' up'],
    ['', 'May  1 08:00:03', ' host cron: up'],
    ['<34>', 'May 11 08:00:03', ' host up'],
    ['<34>1 ', '2025-05-01T08:00:03Z', ' host up'],
    ['[', 'Thu May 01 08:00:03.250 2025', '] [core:error] up'],
    ['::1 - ann [', '01/May/2025:08:00:03 +0200', '] "GET / HTTP/1.1" 200 5'],
  ])('the stamp in %j %j %j is found', async (before, stamp, after) => {
    const entry = `${before}${stamp}${after}\n  ${STAMP} indented\n\nCaused by: x`;
    const { records, values } = await read('a', `banner\n${entry}\n${entry}\n${entry}\n`, { format: 'log' });
    expect(records).toEqual([`banner\n${entry}`, entry, entry]);
    expect(values).toEqual([[stamp], [stamp], [stamp]]);
  });

  test('a later log has a say in the guess, however long the first is', async () => {
    const inputs = [text('Jan  2 08:00:03 host up\n'.repeat(5000)), text('Dec 30 08:00:03 host up\n'.repeat(5000))];
    expect(describeReading((await readAll(inputs)).reading)).toContain('January after December');
  });

  test('a text without stamps is not passed off as one sorted entry', async () => {
    expect((await failureOf(read('a', 'b\na\n', { format: 'log' })))?.option).toBe('format');
  });
});

test.each([
  ['a.csv', 'id,day\nx,01/02/2026\ny,03/04/2026\n', ['id text x,y', 'day date 01/02/2026,03/04/2026']],
  ['a.jsonl', '{"a":{"b":1},"c":"x"}\n', ['a.b number 1', 'c text x']],
  ['a.txt', '3 x\n1 y\n', ['0 text 3 x,1 y', '1 number 3,1', '2 text x,y']],
])('the columns of %s are previewed', async (name, content, expected) => {
  const { columns } = await previewColumns([text(content, name)], { keys: ['stale'] }, platform);
  expect(columns.map(({ field, type, samples }) => `${field} ${type} ${samples.join()}`)).toEqual(expected);
});
