import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import type { Input } from '../../../src/engine/base/job';
import type { JobOptions } from '../../../src/engine/base/options';
import { readReport } from '../../../src/engine/input/read-report';
import { runJob } from '../../../src/engine/job/run-job';
import { Folder, listFolder } from '../../../src/engine/results/folder';
import { checkContent } from '../../../src/engine/results/verify/content';
import { Reader } from '../../../src/engine/results/verify/reader';
import { checkTies } from '../../../src/engine/results/verify/ties';
import { verifyOutput } from '../../../src/engine/results/verify/verify';
import { platform } from '../platform';
import { asLines, type Sandbox, sandbox, shuffledNumbers } from './sandbox';

const RANGE_JOB = fileURLToPath(new URL('../../fixtures/hadoop/range-job/', import.meta.url));
const file = (path: string): Input => ({ kind: 'file', path });

async function sorted(files: Record<string, string | Uint8Array>, options: JobOptions = {}) {
  const box = sandbox(files);
  const inputs = Object.keys(files).map((name) => file(box.at(name)));
  const output = { kind: 'parts', dir: box.at('out') } as const;
  const report = await runJob({ inputs, output, options: { threads: 1, ...options } }, { platform });
  return { box, inputs, report, verify: (against = inputs) => verifyOutput(output.dir, against, {}, { platform }) };
}

const readerOf = (box: Sandbox) => new Reader(new Folder(listFolder(box.at('out'), platform)), { platform });

function editReport(box: Sandbox, edit: (report: ReturnType<typeof JSON.parse>) => unknown) {
  const report = JSON.parse(box.read('out/_report.json'));
  edit(report);
  box.write('out/_report.json', JSON.stringify(report));
}

const stamp = (second: number) => `2025-05-01T08:00:0${second}Z`;
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each<[string, Record<string, string | Uint8Array>, JobOptions?]>([
  ['nothing', { in: '' }],
  ['numbers with skipped words', { in: '3 x 007\n+5 y -1' }, { format: 'numbers' }],
  ['skipped words in UTF-16', { in: utf16('3 é 1\r\n2\r\n') }, { format: 'numbers' }],
  ['lines, descending, with blank ones and mixed ends', { in: 'b\n\na\r\n\nc\r\r\nd' }, { keys: ['0:text:desc'] }],
  ['lines that end in CR', { in: 'b\rc\ra\r' }],
  ['bytes that are not UTF-8', { in: Buffer.from('\xe9t\xe9\nabc\n\xff\n', 'latin1') }],
  ['a CSV with a BOM and cells of two lines', { 'a.csv': '\uFEFFid,note\r\n2,"x\r\ny"\r\n1,"a ""b"""\r\n,none\r\n' }],
  ['a CSV in UTF-16 with empty parts', { 'a.csv': utf16('id,n\n2,b\n1,a\n') }, { boundaries: ['0', '9'] }],
  ['CSVs with title rows', { 'a.csv': 'May\n\nid,n,m\n2,b,c\n4,b,c\n', 'b.csv': 'June\n\nid,n,m\n1,a,c\n3,b,c\n' }],
  ['JSON lines in gzip', { 'a.jsonl.gz': zlib.gzipSync('{"k":"b\\n"}\n\n{"k":"a"}\n{}\n') }, { keys: ['k'] }],
  ['paragraphs', { in: 'b\n1\n\n\na\n2\n\nc\n' }, { format: 'paragraphs', partitions: 2 }],
  [
    'logs with a banner',
    { a: `banner\n${stamp(3)} failed\n  at x\n`, b: `${stamp(1)} up\n${stamp(5)} down\n` },
    { format: 'log', partitions: 1 },
  ],
  [
    'a log by text, with a banner',
    { a: `z\n${stamp(1)} x\n${stamp(2)} y\n` },
    { format: 'log', keys: ['0:text'], partitions: 1 },
  ],
  [
    'unique log entries that differ by a banner',
    { a: `z\n${stamp(1)}\n${stamp(1)}\n${stamp(0)}\n` },
    { format: 'log', unique: true },
  ],
  [
    'a syslog and a log with years',
    { a: 'May  1 08:00:02 b\nMay  1 08:00:04 d\n', b: `${stamp(1)} a\n${stamp(3)} c\n` },
  ],
  ['locale keys', { in: 'mic\nmăr\nmaz\nMaz\n' }, { keys: ['0:locale'], locale: 'ro' }],
  ['unique keys, some unreadable', { in: '1 a\nx b\n01 c\nx b\n2 d\n' }, { keys: ['1:number'], unique: true }],
  ['unique records', { in: '7\n007\n7\n007\n1\n' }, { unique: true }],
  ['unique rows', { 'a.csv': 'k,v\n1,b\n1,a\n1,b\n2,a\n' }, { unique: true }],
  ['a hot key that is spread', { in: asLines([1, ...Array(20).fill(2), 3]) }, { spreadHotKeys: true }],
  ['hashed parts', { in: shuffledNumbers(50).input }, { partitioner: 'hash' }],
])('the output of %s passes, against report and inputs', async (_, files, options) => {
  const { verify, report } = await sorted(files, options);
  const { fault, records, summary } = await verify();
  expect({ fault, records }).toEqual({ fault: undefined, records: report.records.written });
  expect(summary).toContain(report.totallyOrdered ? 'in total order' : 'in order inside each part');
});

test('empty-partition: an empty part passes, with a note', async () => {
  const { box, verify } = await sorted({ in: '25\n3\n' }, { boundaries: ['10', '20'] });
  expect(box.parts('out')).toEqual(['3\n', '', '25\n']);
  expect(await verify()).toEqual({
    summary: expect.stringMatching(/^Verified /),
    notes: ['part-r-00001 is empty.'],
    records: 2,
    parts: 3,
  });
});

const second = (content: string) => (box: Sandbox) => box.write('out/part-r-00001', content);
const remove = (name: string) => (box: Sandbox) => fs.rmSync(box.at(`out/${name}`));

test.each<[string, (box: Sandbox) => void, RegExp]>([
  ['a swap', second('40\n60\n50\n'), /part-r-00001, line 3: Out of order: "50" comes after "60"/],
  ['an overlap', second('20\n50\n60\n'), /part-r-00001, line 1: .* after "30", which ends .*part-r-00000/],
  ['a lost record', second('40\n60\n'), /has 2 records, but the report says 3/],
  ['a changed digit', second('40\n51\n60\n'), /has the checksum/],
  ['changed line ends', second('40\r\n50\r\n60\r\n'), /has 12 bytes/],
  ['a lost part', remove('part-r-00001'), /part-r-00001 is missing/],
  ['a lost _SUCCESS', remove('_SUCCESS'), /_SUCCESS is missing/],
  ['a lost _skipped', remove('_skipped'), /_skipped is missing/],
  ['a changed _skipped', (box) => box.write('out/_skipped', ''), /in, line 2: The output lacks "x"/],
  ['a link for a part', (box) => fs.symlinkSync('../in', box.at('out/part-r-00002')), /not a regular file/],
  ['a stray part', (box) => box.write('out/part-r-00002', ''), /not in the report/],
  ['false counts', (box) => editReport(box, (report) => report.records.read++), /do not add up/],
  ['a record more in the input', (box) => fs.appendFileSync(box.at('in'), '\n30'), /in, line 1: .* lacks "30"/],
  ['a record less in the input', (box) => box.write('in', '10 20 30 x 40 60'), /00001, line 2: .* has "50" 1 time/],
])('%s is a fault, with its place', async (_, damage, message) => {
  const { box, verify } = await sorted({ in: '30 60 10\nx 50 20 40' }, { format: 'numbers', partitions: 2 });
  damage(box);
  const { fault, summary } = await verify();
  expect(fault).toBeDefined();
  expect(summary).toMatch(message);
});

test('a swap is found, on its line, wherever reading pauses', async () => {
  const width = 2 ** 17;
  const records = Array.from({ length: 20 }, (_, i) => String(i + 10).padEnd(width - 1, '.'));
  const box = sandbox();
  for (let i = 1; i < records.length; i++) {
    box.write('part-00000', asLines(records.toSpliced(i - 1, 2, records[i], records[i - 1])));
    const { fault } = await verifyOutput(box.dir, [], { format: 'lines', keys: ['0:text'] }, { platform });
    expect(fault?.place?.line).toBe(i + 1);
  }
});

test('the rows of a table without a key go by the whole row, unless another program wrote them', async () => {
  const { box, verify } = await sorted({ 'a.csv': 'id,n\n1,b\n1,a\n' }, { partitions: 1 });
  box.write('out/part-r-00000', 'id,n\n1,b\n1,a\n');
  expect((await verify()).summary).toMatch(/line 3: Out of order: "1,a" comes after "1,b"/);
  fs.rmSync(box.at('out/_report.json'));
  expect((await verify()).fault).toBeUndefined();
});

test('a part that no longer parses is a fault, not an error', async () => {
  const { box, verify } = await sorted({ 'a.csv': 'id,n\n1,"a"\n2,"b"\n' }, { partitions: 1 });
  box.write('out/part-r-00000', 'id,n\n1,"a"\n2,"b\n');
  expect((await verify()).fault?.place?.line).toBe(3);
});

test('a swap is found on its line in a part of many blocks, under a header', async () => {
  const rows = Array.from({ length: 12 }, (_, i) => `${i + 10},"${'.'.repeat(2 ** 16)}\n"`);
  const { box, verify } = await sorted({ 'a.csv': asLines(['id,note', ...rows]) }, { partitions: 1 });
  for (let i = 1; i < rows.length; i++) {
    box.write('out/part-r-00000', asLines(['id,note', ...rows.toSpliced(i - 1, 2, rows[i], rows[i - 1])]));
    expect((await verify([])).fault?.place?.line).toBe(2 + 2 * i);
  }
});

describe("a log's traces", () => {
  const log = (one: string, other: string) => `banner\n${stamp(2)} b\n${one}${stamp(1)} a\n${other}`;

  test.each([
    ['under each other’s entries', log('  at z\n', '  at x\n  at y\n')],
    ['under one entry', log('', '  at z\n  at x\n  at y\n')],
    ['in another order', log('  at y\n  at x\n', '  at z\n')],
  ])('are a fault %s', async (_, otherInput) => {
    const { box, verify } = await sorted({ in: log('  at x\n  at y\n', '  at z\n') }, { format: 'log', partitions: 1 });
    expect((await verify()).fault).toBeUndefined();
    box.write('in', otherInput);
    expect((await verify()).summary).toMatch(/line \d: The output (lacks|has) " {2}at ." in this entry/);
  });

  test('pass where a rotated file starts with the end of one', async () => {
    const files = { a: `${stamp(1)} a\n  at x\n${stamp(3)} c\n  at w\n`, b: `  at x\n${stamp(2)} b\n  at x\n  at y\n` };
    expect((await (await sorted(files, { format: 'log', partitions: 1 })).verify()).fault).toBeUndefined();
  });
});

describe('the order of equal keys', () => {
  const options: JobOptions = { keys: ['1:number'], spreadHotKeys: true, partitions: 2 };

  test.each([
    ['inside a part', '1 a\n2 c\n2 b\n2 d\n3 e\n3 f\n', /00000, line 2: .* key "2" are not in input order/],
    ['across parts', '1 a\n2 b\n2 d\n2 c\n3 e\n3 f\n', /00000, line 2: .* key "2" are not in input order/],
    ['at the very end', '1 a\n2 b\n2 c\n2 d\n3 f\n3 e\n', /00001, line 2: .* key "3" are not in input order/],
  ])('is checked %s', async (_, otherInput, message) => {
    const { box, verify } = await sorted({ in: '3 e\n2 b\n2 c\n1 a\n2 d\n3 f\n' }, options);
    expect(await verify()).toMatchObject({ summary: expect.stringMatching(/^Verified/), notes: [] });
    box.write('in', otherInput);
    expect((await verify()).summary).toMatch(message);
  });

  test('is checked in logs, past a banner', async () => {
    const { box, verify } = await sorted(
      { in: `top\n${stamp(2)} a\n${stamp(1)} b\n${stamp(2)} c\n` },
      { partitions: 1 },
    );
    expect((await verify()).fault).toBeUndefined();
    box.write('in', `top\n${stamp(2)} c\n${stamp(1)} b\n${stamp(2)} a\n`);
    expect((await verify()).summary).toMatch(/not in input order/);
  });

  test('is left with a note where it cannot be known', async () => {
    const { box, inputs, report, verify } = await sorted({ a: '1 a\n2 b\n', b: '1 c\n2 d\n' }, options);
    const { fault, notes } = await verify(inputs.toReversed());
    expect([fault, notes]).toEqual([undefined, [expect.stringContaining("the job's own files")]]);
    expect(await checkTies(inputs, report, readerOf(box), 1)).toContain('only for the first 1 key');
  });
});

describe('a unique job', () => {
  const options: JobOptions = { keys: ['1:number'], unique: true, partitions: 1 };

  test('must keep the first of each key, once', async () => {
    const { box, verify } = await sorted({ in: '1 a\n2 b\n1 c\n' }, options);
    box.write('in', '1 c\n2 b\n1 a\n');
    expect((await verify()).summary).toMatch(/lacks "1 c"|has "1 a"/);
    box.write('out/part-r-00000', '1 a\n1 c\n');
    expect((await verify([])).summary).toMatch(/line 2: The key "1" repeats/);
  });

  test('keeps each spelling of a guessed key once, though they need not be neighbours', async () => {
    const { box, verify } = await sorted({ in: '3.1 a\n3.10 b\n3.1 c\n' }, { ...options, keys: ['1'] });
    expect([box.parts('out'), (await verify()).fault]).toEqual([['3.1 a\n3.10 b\n'], undefined]);
    box.write('out/part-r-00000', '3.1 a\n3.10 b\n3.1 c\n');
    expect((await verify([])).summary).toMatch(/line 3: The key "3.1" repeats/);
  });

  test('with more keys than fit in memory is checked a share at a time', async () => {
    const { input } = shuffledNumbers(100);
    const { box, inputs, report } = await sorted({ in: input + input }, options);
    const comparison = {
      inputs,
      ofParts: report.reading,
      ofInputs: report.reading,
      unique: true,
      records: 100,
    } as const;
    await checkContent(comparison, readerOf(box), 15);
    box.write('in', `${input}100\n${input}`);
    await expect(checkContent(comparison, readerOf(box), 15)).rejects.toThrow(/lacks "100"/);
  });
});

describe('a folder without a report', () => {
  test.each(['sample', 'empty-partitions', 'empty-input'])("Hadoop's %s passes against its input", async (name) => {
    const inputs = [file(`${RANGE_JOB}${name}/input.txt`)];
    const { fault, parts } = await verifyOutput(`${RANGE_JOB}${name}/output`, inputs, {}, { platform });
    expect({ fault, parts }).toEqual({ fault: undefined, parts: 4 });
  });

  test('is read under the given options, in the order of its part numbers', async () => {
    const box = sandbox({ 'part-9-c000.txt': '10\t\n', 'part-10-c000.txt.gz': zlib.gzipSync('9\t\n') });
    expect((await verifyOutput(box.dir, [], { keys: ['1:number'] }, { platform })).summary).toMatch(/Out of order/);
    const { fault, notes } = await verifyOutput(box.dir, [], { keys: ['1:text'] }, { platform });
    expect([fault, notes[0]]).toEqual([undefined, expect.stringContaining('no _SUCCESS')]);
  });

  test('may repeat a header in each part, or have none', async () => {
    const box = sandbox({ 'in.csv': 'id,n\n2,b\n1,a\n', 'o/part-00000': 'id,n\n1,a\n', 'o/part-00001': 'id,n\n2,b\n' });
    const verify = () => verifyOutput(box.at('o'), [file(box.at('in.csv'))], {}, { platform });
    expect((await verify()).summary).toMatch(/^Verified .* 2 records/);
    box.write('o/part-00000', '1,a\n');
    box.write('o/part-00001', '2,b\n');
    expect((await verify()).summary).toMatch(/^Verified .* 2 records/);
  });

  test("is checked against Hadoop's .crc files", async () => {
    const content = shuffledNumbers(200).sorted;
    const sums = Buffer.alloc(16, 'crc\0');
    sums.writeInt32BE(512, 4);
    sums.writeUInt32BE(zlib.crc32(content.slice(0, 512)), 8);
    sums.writeUInt32BE(zlib.crc32(content.slice(512)), 12);
    const box = sandbox({ '.part-00000.crc': sums });
    const verify = async (part: string) => (
      box.write('part-00000', part),
      (await verifyOutput(box.dir, [], {}, { platform })).summary
    );
    expect(await verify(content)).toMatch(/^Verified/);
    expect(await verify(content.replace('199', '200'))).toMatch(/does not match .* byte 512/);
    expect(await verify(content.slice(0, content.indexOf('50\n')))).toMatch(/does not match .* byte 0/);
  });
});

describe('a report from elsewhere', () => {
  test('has no script run and no input read', async () => {
    const { box, verify } = await sorted({ in: '2\n1\n' });
    box.write('script.cjs', `require('fs').writeFileSync(${JSON.stringify(box.at('ran'))}, '');`);
    editReport(box, (report) => Object.assign(report.options, { partitioner: 'script', script: box.at('script.cjs') }));
    fs.rmSync(box.at('in'));
    expect([(await verify([])).fault, box.list()]).toEqual([undefined, ['out', 'script.cjs']]);
  });

  test.each<[string, (box: Sandbox) => void, RegExp]>([
    ['a path for a part', (box) => editReport(box, (report) => (report.parts[0].name = '../in')), /not named/],
    ['a later version', (box) => editReport(box, (report) => (report.version = 3)), /Update Total Sort/],
    ['a missing field', (box) => editReport(box, (report) => delete report.records.read), /records\.read is missing/],
    ['no key', (box) => editReport(box, (report) => (report.reading.keys = [])), /no key/],
    ['its end cut off', (box) => fs.truncateSync(box.at('out/_report.json'), 40), /cut off/],
  ])('with %s is refused', async (_, damage, message) => {
    const { box } = await sorted({ in: '2\n1\n' });
    damage(box);
    expect(() => readReport(box.at('out'), platform.files)).toThrow(message);
  });
});

test('a check can be cancelled', async () => {
  const { box } = await sorted({ in: '2\n1\n' });
  const verification = verifyOutput(box.at('out'), [], {}, { platform, signal: AbortSignal.abort() });
  await expect(verification).rejects.toMatchObject({ code: 'cancelled' });
});
