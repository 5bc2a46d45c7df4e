// Each job costs a Spark application, so each tries several things. test/unit/spark tries their combinations.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { bytes, conf, Folder, MASTER, rows, stallingNode } from './steps.mjs';

const BOM = '\xef\xbb\xbf';
const ON_SPARK = ['--split-size', '64k', '--spark', MASTER];
const scrambled = (i, range) => (i * 7919 + 13) % range;

async function sortBothWays(folder, inputs, options) {
  await folder.succeed([...inputs, ...options, '--parts', 'spark', ...ON_SPARK]);
  return folder.assertMatches(inputs, options);
}

test('numbers by range: ties, several files, an empty part and skipped words', async (t) => {
  const word = (i) => (i % 5000 === 4999 ? `word${i}` : ['', '0', '+'][i % 3] + scrambled(i, 200));
  const folder = new Folder(t, {
    'z [1] 100%.txt': rows(30_000, (i) => `${word(i)} ${word(i + 1)}`),
    'more/empty': '',
    'more/last': '007 7 7.0',
    'more/_left out': '1',
  });
  const options = ['--format', 'numbers', '--boundaries=-5,50,100,150'];
  const report = await sortBothWays(folder, ['z [1] 100%.txt', 'more'], options);
  assert.deepEqual(report.skew.emptyParts, ['part-r-00000']);
  assert.equal(report.records.skipped, 12);
  assert.equal(report.sightings.skipped.at(-1).place.line, 30_000);
  assert.equal(folder.list('spark').filter((name) => name.startsWith('.')).length, 0);
});

test('lines, balanced and descending: a BOM, CRLF, blank lines, and bytes that are not UTF-8', async (t) => {
  const line = (i) =>
    i % 1000 === 999 ? '' : `${scrambled(i, 9000).toString(36)} \xff\xc3\0\t\r${'x'.repeat(i % 7)}.`;
  const folder = new Folder(t, { 'a.txt': bytes(`${BOM}the first line\r\n${rows(100_000, line, '\r\n')}`) });
  const options = ['--format', 'lines', '--key', '1:text:desc', '--partitions', '5'];
  await folder.succeed(['a.txt', ...options, '--parts', 'spark', '--spark', MASTER, '--split-size', '256k']);
  const { boundaries, skew } = folder.report('spark');
  assert.ok(skew.ratio < 1.1, `The largest part is ${skew.ratio} times the mean.`);
  await folder.assertMatches(['a.txt'], [...options, '--boundaries', JSON.stringify(boundaries)]);
});

test('CSV by hash: title rows, gzip, unreadable keys, and identical rows dropped', async (t) => {
  const row = (i) => `${i % 97 === 0 ? 'n/a' : scrambled(i, 300)};"caf\xe9 ""${i % 11}"";"`;
  const table = (title, count) => bytes(`${title}\nid;name\n${rows(count, row)}`);
  const folder = new Folder(t, { 'a.csv': table('January', 12_000), 'b.csv.gz': gzipSync(table('February', 9000)) });
  const options = ['--partitioner', 'hash', '--partitions', '3', '--unique', '--encoding', 'windows1252'];
  const { records } = await sortBothWays(folder, ['a.csv', 'b.csv.gz'], options);
  assert.deepEqual(records, { read: 21_001, written: 3311, skipped: 1, duplicates: 17_689, unreadableKeys: 217 });
});

test('JSON Lines by a script that prints, on a Node that is shipped with the job', async (t) => {
  const folder = new Folder(t, {
    'a.jsonl': rows(8000, (i) => JSON.stringify({ user: { id: scrambled(i, 500) }, note: `é${i % 3}`, i })),
    'by-user.mjs': `console.log('loaded'); export const getPartition = ([id], record, parts) => id % parts;`,
    'node-v20/bin/node': `#!/bin/sh\nexec '${process.execPath}' "$@"\n`,
  });
  fs.chmodSync(folder.at('node-v20/bin/node'), 0o755);
  execFileSync('tar', ['-czf', 'node.tar.gz', 'node-v20'], { cwd: folder.dir });
  const options = ['--key', 'user.id', '--key', 'note:desc', '--script', 'by-user.mjs', '--partitions', '3'];
  const shipping = ['--spark-arg=--archives=node.tar.gz#node', conf('spark.totalSort.node', 'node/node-v20/bin/node')];
  await folder.succeed(['a.jsonl', ...options, '--parts', 'spark', ...ON_SPARK, ...shipping]);
  assert.equal((await folder.assertMatches(['a.jsonl'], options)).totallyOrdered, false);
});

test('URIs that only Spark can read: guessed through the driver, and an earlier output replaced', async (t) => {
  const table = (count) => bytes(`${BOM}city\tprice\r\n${rows(count, (i) => `c${i}\t${scrambled(i, 900)},5`, '\r\n')}`);
  const folder = new Folder(t, {
    'in/a.tsv.gz': gzipSync(table(3000)),
    'in/b.tsv': table(12_000),
    'spark/part-r-00009': 'from an earlier job\n',
  });
  // Hadoop's mount table stands for HDFS: a scheme that this process cannot open.
  const mount = conf('spark.hadoop.fs.viewfs.mounttable.test.link./data', new URL(`file://${folder.dir}`).href);
  const options = ['--key', 'price', '--unique', '--boundaries', '["300", "600", "5000"]'];
  const places = ['viewfs://test/data/in', '--parts', 'viewfs://test/data/spark', '--overwrite'];
  await folder.succeed([...places, ...options, ...ON_SPARK, mount]);
  const { inputs, records, summary } = await folder.assertMatches(['in'], options);
  assert.equal(inputs[1].name, 'viewfs://test/data/in/b.tsv');
  assert.equal(records.written, 900);
  assert.match(summary, /tab, header, key `price` as number \(decimal comma\)/);
});

test('the parts still match after an executor is killed halfway through one', async (t) => {
  const text = `id,row\n${rows(60_000, (i) => `${scrambled(i, 1000)},row ${i} of many with equal keys`)}`;
  const folder = new Folder(t, { 'a.csv': text });
  const { program, stalled } = stallingNode(folder.dir);
  const options = ['--boundaries', '250,500,750'];
  const onSpark = ['--spark', MASTER, '--split-size', '512k', conf('spark.totalSort.node', program)];
  // Spark would try the dead executor's share of the shuffle for 15 s before it ran those maps again.
  const job = folder.succeed([
    'a.csv',
    ...options,
    '--parts',
    'spark',
    ...onSpark,
    conf('spark.shuffle.io.maxRetries', 0),
  ]);
  process.kill(await Promise.race([stalled(), job.then(() => assert.fail('No task stalled.'))]), 'SIGKILL');
  await job;
  await folder.assertMatches(['a.csv'], options);
});

test('a quoted line break deep in a table is refused with its line, and nothing is left', async (t) => {
  const text = `id,note\n${rows(20_000, (i) => `${i},${i === 17_000 ? '"two\nlines"' : 'one line'}`)}`;
  const folder = new Folder(t, { 'a.csv': text });
  const { code, said } = await folder.run(['a.csv', '--boundaries', '5', '--parts', 'spark', ...ON_SPARK]);
  assert.match(said, /^total-sort: .*a\.csv, line 17002: A quoted cell runs past the end of its line.*\n$/);
  assert.equal(code, 2);
  assert.deepEqual(folder.list(), ['a.csv']);
});
